// Several reports, over several crates, as one result for each contract.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Attribution } from "../../client/tests/contracts/attribution.js";
import { ratesOf } from "../../client/tests/contracts/rates.js";
import { summariseContract } from "../../client/tests/contracts/summary.js";
import { verdictOn } from "../../client/tests/contracts/verdict.js";
import type { ContractEntry, ContractSummary, SavedContract } from "../../engine/protocol/editor.js";
import type { Report } from "../../engine/protocol/report.js";

/** Each one's manifest is its name in capitals. */
const CRATES = ["factory", "pair", "idle"].map(
  (library) => ({ library, file: library.toUpperCase() }) as ContractEntry,
);

/** Its `skim` is not in its text. */
const PAIR = { file: "PAIR", functions: [{ name: "swap" }] } as unknown as SavedContract;

const NO_FILES = { anchor: () => undefined };

const handler = (name: string, calls: number, success: number) => ({
  name,
  calls,
  outcomes: { success },
  refusals: [{ reason: "Empty", count: calls - success }],
});

const finding = (subject: string, warning?: true) => ({
  violation: { kind: "invariant", source: "check", subject, warning, message: "Wrong." },
  log: { steps: [] },
});

function report({ test: began, findings = [], doubts = [], ...rest }: Record<string, any> = {}) {
  const whole = {
    contracts: [
      { name: "factory", file: "target/factory.wasm", main: true },
      { name: "pair", file: "target/pair.wasm" },
      { name: "pair_2", file: "target/pair.wasm" },
    ],
    outcome: { status: findings.length > 0 ? "violated" : doubts.length > 0 ? "inconclusive" : "held" },
    suite: began ? `factory from ${began}` : "factory",
    addresses: {},
    handlers: [],
    warnings: [],
    findings: findings.map((it: object) => ({ ...it, test: began })),
    doubts,
    ...rest,
  };
  return new Attribution(whole as unknown as Report, CRATES);
}

const states = (reports: Attribution[], isWhole = true) =>
  CRATES.map(({ file }) => verdictOn(file, reports, isWhole).state).join(" ");

test("a contract passes only if it was deployed and every report of its group held", () => {
  assert.equal(states([report(), report({ test: "swaps" })]), "passed passed errored");
  assert.equal(states([report()], false), "errored errored errored");
  assert.equal(states([report({ warnings: [finding("pair.swap", true)] })]), "passed errored errored");
  assert.equal(states([report(), report({ findings: [finding("pair_2.swap")] })]), "errored failed errored");
  assert.equal(states([report({ findings: [finding("USDC.transfer")] })]), "failed errored errored");
  const doubtful = [report(), report({ test: "swaps", doubts: [{ message: "swap never worked" }] })];
  assert.deepEqual(verdictOn("FACTORY", doubtful, true).reasons, [
    "factory from swaps is inconclusive: swap never worked",
  ]);
});

test("what several reports found is one finding, which says the test that it began from", () => {
  const reports = [
    report({ findings: [finding("pair.swap")] }),
    report({ test: "swaps", findings: [finding("pair_2.swap"), finding("pair.skim")] }),
  ];
  const run = { contract: PAIR, code: {}, reports, verdict: verdictOn("PAIR", reports, true), isWhole: true };
  assert.deepEqual(
    summariseContract(run, NO_FILES, undefined).findings.map(({ message }) => message),
    [
      'invariant "check": Wrong.',
      'invariant "check" in pair.skim: Wrong.\nIt began from the state that the test swaps left.',
    ],
  );
});

test("a function's calls are added up over the reports, and over the contracts that run its code", () => {
  const reports = [
    report({ handlers: [handler("swap", 5, 5), handler("pair.swap", 10, 0), handler("USDC.transfer", 9, 9)] }),
    report({ handlers: [handler("pair.swap", 10, 4), handler("pair_2.swap", 10, 3)] }),
  ];
  assert.deepEqual(ratesOf("PAIR", reports), [{ name: "swap", calls: 30, successes: 7, remark: "most often Empty" }]);
  assert.deepEqual(ratesOf("FACTORY", reports), [{ name: "swap", calls: 5, successes: 5, remark: undefined }]);
});

test("a finding is forgotten only by a whole run that held, or that was of other code", () => {
  function after(earlier: ContractSummary | undefined, digest: string, given: object, isWhole = true) {
    const reports = [report(given)];
    const verdict = verdictOn("PAIR", reports, isWhole);
    const run = { contract: PAIR, code: { PAIR: digest }, reports, verdict, isWhole };
    return summariseContract(run, NO_FILES, earlier);
  }
  const failing = { findings: [finding("pair.swap")] };
  const doubtful = { doubts: [{ message: "Not all were exercised." }] };
  const first = after(undefined, "old", failing);
  const later = [
    after(first, "old", failing),
    after(first, "old", doubtful),
    after(first, "new", {}, false),
    after(first, "new", doubtful),
    after(first, "old", {}),
  ];
  assert.deepEqual(
    later.map(({ findings }) => findings.length),
    [1, 1, 1, 0, 0],
  );
});
