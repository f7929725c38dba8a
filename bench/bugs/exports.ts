// Whether the Rust export of each planted bug fails on the bug and passes on its fix. All are compiled as one crate.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../engine/core/errors.js";
import { exporterFor } from "../../engine/run/export.js";
import { type ExportableReplay, replayToExport } from "../../engine/run/repro/replay.js";
import { printTable, ROOT } from "../figures.js";

const FOLDER = `${ROOT}build/bug-exports`;
const WASM = `${ROOT}bench/bugs/wasm`;
const VERSIONS = ["bug", "fixed"] as const;

type Version = (typeof VERSIONS)[number];

interface Subject {
  /** A name for Rust modules. */
  readonly name: string;
  readonly contract: string;
  /** Writes the repro as it plays on that version, and gives its path. */
  readonly write: (version: Version) => string;
}

const wasmOf = (contract: string, version: Version): string => `${contract}${version === "fixed" ? "_fixed" : ""}`;

function written(folder: string, text: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "repro.squall"), text);
  return join(folder, "repro.squall");
}

/** Found by each contract's own suite. */
function proofs(): Subject[] {
  return readdirSync(`${ROOT}bench/bugs/proofs`).map((file) => {
    const contract = file.replace(".squall", "");
    const text = readFileSync(`${ROOT}bench/bugs/proofs/${file}`, "utf8").replace(
      "expect violation",
      "found violation",
    );
    const head = (version: Version): string => `suite "${wasmOf(contract, version)}" from "../../../bench/bugs/suites`;
    const name = `suite_${contract}`;
    return {
      name,
      contract,
      write: (version) => written(`${FOLDER}/${name}_${version}`, text.replace(/suite .*suites/, head(version))),
    };
  });
}

/** Found by the checks that need no model. */
function noSuiteRepros(): Subject[] {
  return readdirSync(`${ROOT}test/formats/no-suite`).flatMap((file) => {
    const [contract = ""] = file.split(".");
    if (!existsSync(`${WASM}/${contract}.wasm`)) return [];
    const name = `check_${file.replace(/.{4}\.squall$/, "").replaceAll(".", "_")}`;
    const write = (version: Version): string => {
      const folder = `${FOLDER}/${name}_${version}`;
      cpSync(`${WASM}/${wasmOf(contract, version)}.wasm`, `${folder}/${contract}.wasm`);
      return written(folder, readFileSync(`${ROOT}test/formats/no-suite/${file}`, "utf8"));
    };
    return { name, contract, write };
  });
}

/** Lets one build run on either version. */
const WASM_LOADER = `extern crate std;
fn wasm(contract: &str) -> std::vec::Vec<u8> {
    let suffix = std::env::var("WASM_SUFFIX").unwrap();
    std::fs::read(std::format!("../../bench/bugs/wasm/{contract}{suffix}.wasm")).unwrap()
}`;

/** Writes a module. Gives why there is none, if there is none. */
function exportFrom({ name, contract }: Subject, from: Version, replay: ExportableReplay): string | undefined {
  const { report, findings, warnings = [], fixed = [], problems } = replay;
  const [finding] = from === "fixed" ? fixed : [...findings, ...warnings];
  if (!report || !finding) return problems[0]?.message ?? `it is ${replay.status}`;
  const out = `${FOLDER}/${name}_from_${from}.rs`;
  try {
    const { text } = exporterFor(out)(report, finding, from === "fixed" ? "fix" : "regression");
    writeFileSync(out, text.replace(/\w+_wasm::WASM/g, `&crate::wasm("${contract}")`));
    return undefined;
  } catch (thrown) {
    return messageOf(thrown);
  }
}

/** By module, "ok", "FAILED" or "undecided". */
function outcomesOn(version: Version): Map<string | undefined, string | undefined> {
  const { stdout } = spawnSync("cargo", ["test", "--locked", "--lib", "--", "--show-output"], {
    cwd: FOLDER,
    env: { ...process.env, CARGO_TARGET_DIR: `${ROOT}test/exported/target`, WASM_SUFFIX: wasmOf("", version) },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 30,
  });
  writeFileSync(`${FOLDER}/on-${version}.txt`, stdout);
  const results = [...stdout.matchAll(/^test (\w+)::\w+ \.\.\. (\w+)$/gm)];
  const outcomes = new Map(results.map(([, name, outcome]) => [name, outcome]));
  for (const output of stdout.split(/^---- /m).slice(1))
    if (/^Undecided: /m.test(output)) outcomes.set(output.slice(0, output.indexOf(":")), "undecided");
  return outcomes;
}

export async function measureExports(only: readonly string[]): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  for (const file of ["Cargo.toml", "Cargo.lock"]) cpSync(`${ROOT}test/exported/${file}`, `${FOLDER}/${file}`);
  const subjects = [...proofs(), ...noSuiteRepros()].filter(
    ({ name }) => only.length === 0 || only.some((it) => name.includes(it)),
  );
  const replays = await replayToExport(
    subjects.flatMap(({ write }) => VERSIONS.map(write)),
    {},
  );
  const refusals = subjects.map((subject) =>
    VERSIONS.map((from) => exportFrom(subject, from, replays.shift() as ExportableReplay)),
  );
  const modules = readdirSync(FOLDER).flatMap((file) => (file.endsWith(".rs") ? `mod ${file.slice(0, -3)};` : []));
  writeFileSync(`${FOLDER}/lib.rs`, ["#![no_std]", "#![cfg(test)]", WASM_LOADER, ...modules].join("\n"));

  const outcomes = VERSIONS.map(outcomesOn);
  const rows = subjects.map(({ name }, at) => [
    name,
    ...VERSIONS.map((from, column) => {
      const [onBug, onFix] = outcomes.map((it) => it.get(`${name}_from_${from}`) ?? "not run");
      if (onBug === "FAILED" && onFix === "ok") return "right";
      return refusals[at]?.[column] ?? `${onBug ?? ""} on the bug, ${onFix ?? ""} on the fix`;
    }),
  ]);
  const totals = VERSIONS.map(
    (_, column) => `${rows.filter((row) => row[column + 1] === "right").length} of ${rows.length}`,
  );
  printTable(["Repro", "Exported with the bug", "Exported after the fix"], [...rows, ["Red, then green", ...totals]]);
}
