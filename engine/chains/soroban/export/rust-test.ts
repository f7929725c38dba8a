// A finding as a Rust test that needs only soroban-sdk and the Wasm files.
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { Finding, ReadReport, Report, StepReport } from "../../../protocol/report.js";
import { clipped, namer, printable, roughDuration, stepText, TITLES } from "../../../wording/text.js";
import { MAINNET } from "../network.js";
import { codeOf, entryOf, Identifiers, lastingCalls, requireRebuildable } from "./operations.js";
import { type Module, RustBody } from "./rust-body.js";
import { HELPER_NAMES, helpersFor, importsFor } from "./rust-helpers.js";
import { laidOut } from "./rust-layout.js";
import { RUST_KEYWORDS, rustInteger, rustString } from "./rust-values.js";
import { networkSettingsOf } from "../reported.js";

/** Cargo reads a Wasm file's path from the crate's root. */
function crateRootOf(out: string): string {
  const folder = dirname(resolve(out));
  if (/^(tests|src)$/.test(folder.split(sep).at(-1) ?? "")) return dirname(folder);
  for (let root = folder; root !== dirname(root); root = dirname(root))
    if (existsSync(join(root, "Cargo.toml"))) return root;
  return folder;
}

function moduleSource({ name, file, isTyped, declarations }: Module, root: string): string {
  const path = relative(root, resolve(file)).split(sep).join("/");
  const item = isTyped
    ? `soroban_sdk::contractimport!(file = ${rustString(path)});`
    : `pub const WASM: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), ${rustString(`/${path}`)}));`;
  const client = [
    "",
    "// Its spec defines a name twice or not at all, which contractimport! cannot take.",
    "use soroban_sdk::*;",
    "#[allow(dead_code)]",
    '#[contractclient(name = "Client")]',
    "pub trait Methods {",
    ...[...declarations].map((declaration) => `    ${declaration}`),
    "}",
  ];
  return [
    `mod ${name} {`,
    ...[item, ...(declarations.size > 0 ? client : [])].map((line) => line && `    ${line}`),
    "}",
  ].join("\n");
}

function writeReads(body: RustBody, reads: readonly ReadReport[], title: string, show: (text: string) => string): void {
  if (reads.length > 0) body.comment(title);
  for (const { text, result, call, entry } of reads) {
    if (call) body.call(call, "read");
    else if (entry === undefined) body.comment(show(`The suite's own record: ${text} = ${clipped(result)}`));
    else {
      body.comment(show(text.replace(/^t/, "T")));
      body.say(
        `assert_eq!(last_ledger(&env, ${body.entryKey(entryOf(entry))}), Some(${rustInteger(Number(result))}));`,
      );
    }
  }
}

/** A test cannot roll a probe back, so it makes only the last one, in which the invariant ended. */
function writeLastProbe(
  body: RustBody,
  reads: readonly ReadReport[],
  start: Pick<StepReport, "ledger_sequence" | "timestamp">,
): void {
  const calls = reads.flatMap(({ call, before }) => (call?.probes && !before ? call : []));
  const last = calls.at(-1)?.probes;
  if (last) body.comment("What the invariant tried on a copy of the ledger:");
  let now = start;
  for (const call of calls.filter(
    ({ probes = [], rolled_back }) => !rolled_back && probes.every((probe, depth) => probe === last?.[depth]),
  )) {
    body.wait({
      ledgers: call.ledger_sequence - now.ledger_sequence,
      seconds: Number(call.timestamp) - Number(now.timestamp),
    });
    now = call;
    body.call(call, "step");
  }
}

function writeSteps(body: RustBody, report: Report, { log, failing_step, violation, reads }: Finding): void {
  const show = namer(report.addresses);
  const plain = reads.filter(({ call }) => !call?.probes);
  for (const step of log.steps) {
    const isFailing = step.index === failing_step;
    body.say("");
    body.wait(step.gap, roughDuration(step.gap.seconds));
    if (isFailing)
      writeReads(
        body,
        plain.filter(({ before }) => before),
        "What the invariant read before the step:",
        show,
      );
    body.comment(`Step ${step.index}: ${show(stepText(step))}`);
    if (isFailing) body.comment(`THIS IS THE VIOLATING STEP. ${violation.message.split("\n").map(show).join("\n")}`);
    const calls = lastingCalls(step, isFailing && reads.length === 0);
    for (const call of calls) body.call(call, "step");
    if (calls.length < step.calls.length)
      body.comment(
        `Calls that were rolled back are left out${step.outcome.message ? `: ${show(step.outcome.message)}` : "."}`,
      );
  }
  const later = plain.filter(({ before }) => !before || failing_step === null);
  if (later.length > 0) body.say("");
  writeReads(body, later, "What the invariant read:", show);
  writeLastProbe(
    body,
    reads,
    log.steps.at(-1) ?? reads.find(({ call }) => call && !call.probes)?.call ?? endOfSetUp(report),
  );
}

function endOfSetUp({ setup }: Report): Pick<StepReport, "ledger_sequence" | "timestamp"> {
  const gaps = setup.actions.flatMap((action) => (action.kind === "advance" ? action.gap : []));
  return {
    ledger_sequence: gaps.reduce((total, gap) => total + gap.ledgers, setup.ledger_sequence),
    timestamp: gaps.reduce((total, gap) => total + gap.seconds, Number(setup.timestamp)),
  };
}

export function rustTest(report: Report, finding: Finding, out: string): { text: string; notes: string[] } {
  const { setup, settings, suite } = report;
  const { kind, source } = finding.violation;
  requireRebuildable(report, "a Rust test");
  const body = new RustBody(report, codeOf(report));
  const { ttl } = networkSettingsOf(report);
  const ttls = [ttl.min_persistent, ttl.min_temporary, ttl.max].map(rustInteger).join(", ");
  body.say(
    `let env = new_env(${rustInteger(setup.ledger_sequence)}, ${rustInteger(BigInt(setup.timestamp))}, [${ttls}]);`,
  );
  for (const [at, action] of setup.actions.entries()) body.setUp(action, setup.actions[at + 1]);
  writeSteps(body, report, finding);

  const name = new Identifiers(`${RUST_KEYWORDS} ${HELPER_NAMES}`).claim(
    `${suite} ${kind === "invariant" ? "breaks" : TITLES[kind]} ${source}`,
  );
  const test = ["#[test]", `fn ${name}() {`, ...body.lines.flatMap((line) => laidOut(line, "    ")), "}"].join("\n");
  const functions = [test, ...helpersFor(test), ...body.constants].join("\n\n");
  const root = crateRootOf(out);
  const header = [
    `//! ${printable(`Suite "${suite}": ${TITLES[kind]} "${source}".`)}`,
    "//!",
    "//! Written by `squall export`. It asserts what happened, so it passes while the bug is there.",
    '//! It needs soroban-sdk 28 with the feature "testutils". Wasm paths are from the root of the crate.',
    "#![allow(unused_variables)]",
    "",
    "extern crate std;",
    "",
    "use soroban_sdk::testutils::{EnvTestConfig, Ledger as _};",
    `use soroban_sdk::{${importsFor(functions).join(", ")}};`,
  ];
  const text = `${[header.join("\n"), ...[...body.modules.values()].map((module) => moduleSource(module, root)), functions].join("\n\n")}\n`;
  const notes = [
    `Run it with cargo test, from a crate in ${relative(".", root) || "this folder"} that has soroban-sdk 28 with the feature "testutils".`,
  ];
  if (kind === "invariant" && !finding.reads.some(({ call, entry }) => call ?? entry))
    notes.push(
      "The invariant read nothing from a contract, so the test asserts only the calls and may still pass after a fix.",
    );
  const mainnet = Object.values(MAINNET.limits);
  if (Object.values(settings.limits).some((limit, at) => limit !== mainnet[at]))
    notes.push(
      "The suite set its own limits, and the test runs under mainnet's. It fails if a step went over only the suite's.",
    );
  if (kind === "handler_error")
    notes.push("The error is in the suite's own code, so the test has only the calls that led to it.");
  return { text, notes };
}
