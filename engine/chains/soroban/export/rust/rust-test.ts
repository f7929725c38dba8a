// A finding as a Rust test that needs only soroban-sdk.
import type { Exported, ExportGoal } from "../../../../contract/chain-tools.js";
import type { Finding, Report } from "../../../../protocol/report.js";
import { clipped, namer, printable, TITLES } from "../../../../wording/text.js";
import { codeOf, requireRebuildable } from "../operations.js";
import { RustCalls } from "./calls.js";
import { hasConstants } from "./condition.js";
import { ContractCode } from "./contract-code.js";
import { writeBug, writeFix } from "./exact.js";
import { helpersFor, importsFor } from "./helpers/helpers.js";
import { INDENT, laidOut } from "./layout.js";
import { runningNotes, wasmNote } from "./notes.js";
import { hasOwnLimits, requireWritable, whyOnlyOnWasm } from "./obstacles.js";
import { writeRegression } from "./regression.js";
import { RustScript } from "./script.js";
import { writeSetUp } from "./set-up.js";
import { siteOf, type TestSite } from "./site.js";
import { rustString } from "./values.js";

interface WrittenTest {
  /** The test's own statements, where the script is a function that they call. */
  readonly checks?: readonly string[];
  readonly signature?: string;
  readonly notes: readonly string[];
}

type GoalWriter = (calls: RustCalls, report: Report, finding: Finding, site: TestSite) => WrittenTest;

const MOST_READS_SHOWN = 8;

const PURPOSES: Readonly<Record<ExportGoal, string>> = {
  regression: "It fails while the bug is there, and passes once it is fixed.",
  fix: "The bug is fixed, so it passes. It asserts what the fixed code does.",
  bug: "It asserts what happened, so it passes while the bug is there.",
};

const titleOf = ({ suite }: Report, { violation }: Finding): string =>
  `Suite "${suite}": ${TITLES[violation.kind]} "${violation.source}"`;

/** Rust skips the white space after a backslash that ends a line. */
const CONTINUATION = `\\\n${INDENT.repeat(2)}`;

/** As a string literal of several lines. */
const paragraph = (text: string): string =>
  `"${text
    .split("\n")
    .map((line) =>
      rustString(line)
        .slice(1, -1)
        .replace(/^ /, "\\x20")
        .replace(/(.{80,104}? )(?=\S.{12})/g, `$1${CONTINUATION}`),
    )
    .join(`\\n${CONTINUATION}`)}"`;

/** A suite's invariant often says no more than that it returned false. */
const readLines = ({ reads }: Finding): string[] =>
  reads
    .slice(-MOST_READS_SHOWN)
    .map(({ text, result, before }) => `  ${clipped(text)} = ${clipped(result)}${before ? " before the step" : ""}`);

const regression: GoalWriter = (calls, report, finding, site) => {
  const limit = writeRegression(calls, report, finding);
  const { violation, exploits, rests_on } = finding;
  const what = exploits?.[0]?.claim ?? [violation.message, rests_on, ...readLines(finding)].filter(Boolean).join("\n");
  const reminder =
    site.own && site.likelier === undefined ? undefined : wasmNote(calls.code, { ...site, whyWasm: undefined });
  const message = [`${titleOf(report, finding)}:`, ...what.split("\n").map(namer(report.addresses)), reminder];
  return {
    checks: [`let bug = ${paragraph(message.filter(Boolean).join("\n"))};`, "assert_gone(show_the_bug(), bug);"],
    signature: "fn show_the_bug() -> Shown",
    notes: limit ? [limit] : [],
  };
};

const fix: GoalWriter = (calls, report, finding) => {
  const claims = writeFix(calls, report, finding);
  const notes = ["It was made from the fixed code. To see that it guards against the bug, undo the fix once."];
  if (claims.length === 0) return { notes };
  const tries = claims.map((claim, at) => `assert_gone(play(${at + 1}), ${rustString(claim)});`);
  return { checks: [...tries, "play(0).unwrap();"], signature: "fn play(exploit: u32) -> Shown", notes };
};

const bug: GoalWriter = (calls, report, finding) => {
  const { kind } = finding.violation;
  writeBug(calls, report, finding);
  const notes = [
    kind === "invariant" &&
      !finding.reads.some(({ call, entry }) => call ?? entry) &&
      "The invariant read nothing from a contract, so the test asserts only the calls and may still pass after a fix.",
    hasOwnLimits(report) &&
      "The suite set its own limits, and the test runs under mainnet's. It fails if a step went over only the suite's.",
    kind === "handler_error" && "The error is in the suite's own code, so the test has only the calls that led to it.",
  ];
  return { notes: notes.filter((note) => note !== false) };
};

const WRITERS: Readonly<Record<ExportGoal, GoalWriter>> = { regression, fix, bug };

function testNameOf({ suite }: Report, { violation: { kind, source } }: Finding, goal: ExportGoal): string {
  if (goal === "bug") return `${suite} ${kind === "invariant" ? "breaks" : TITLES[kind]} ${source}`;
  return kind === "invariant" ? `${source} holds` : `${source} ends as it should`;
}

function functionsOf({ lines }: RustScript, name: string, { checks, signature }: WrittenTest): string[] {
  const test = (body: readonly string[]): string => ["#[test]", `fn ${name}() {`, ...body, "}"].join("\n");
  if (!checks) return [test(lines)];
  return [
    test(checks.flatMap((check) => laidOut(check, INDENT))),
    [`${signature ?? ""} {`, ...lines, `${INDENT}Ok(())`, "}"].join("\n"),
  ];
}

export function rustTest(report: Report, finding: Finding, out: string, goal: ExportGoal): Exported {
  requireRebuildable(report, "a Rust test", true);
  const site = siteOf(report, finding, out, (hash) => whyOnlyOnWasm(report, finding, hash));
  requireWritable(report, finding, goal, site.sdk);
  const script = new RustScript(report.addresses);
  const name = script.identifiers.claim(testNameOf(report, finding, goal), 64);
  const code = new ContractCode(report, codeOf(report, goal !== "bug"), site, script);
  const calls = new RustCalls(script, code, site.own);
  const state = writeSetUp(calls, report, finding, site, out, goal === "regression" && hasConstants(finding));
  const written = WRITERS[goal](calls, report, finding, site);

  const own = functionsOf(script, name, written);
  const functions = [...own, ...helpersFor(own.join("\n"), site.sdk), ...script.constants].join("\n\n");
  const header = [
    `//! ${printable(`${titleOf(report, finding)}.`)}`,
    "//!",
    `//! Written by \`squall export\`. ${PURPOSES[goal]}`,
    `//! It needs soroban-sdk ${site.sdk} with the feature "testutils". Wasm paths are from the root of the crate.`,
    "#![allow(unused_parens, unused_variables, clippy::all, clippy::pedantic, clippy::restriction)]",
    "",
    "extern crate std;",
    "",
    "use soroban_sdk::testutils::{EnvTestConfig, Ledger as _};",
    `use soroban_sdk::{${importsFor(functions).join(", ")}};`,
  ];
  const notes = [PURPOSES[goal], ...runningNotes(site, out), wasmNote(code, site) ?? [], ...written.notes].flat();
  return {
    text: `${[header.join("\n"), ...code.sources, functions].join("\n\n")}\n`,
    notes,
    ...(state && { companions: [state] }),
    ...(site.module?.addition && { addition: site.module.addition }),
  };
}
