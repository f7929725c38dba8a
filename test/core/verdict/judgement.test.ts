// From a step's ending to a violation, and when two violations are the same.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { ChainCall } from "../../../engine/core/chain/call.js";
import type { CallError } from "../../../engine/core/errors.js";
import {
  type Ending,
  invariantBreach,
  isSameViolation,
  judgeOutcome,
  outcomeOf,
} from "../../../engine/core/verdict/judgement.js";
import type { Outcome } from "../../../engine/core/suite/log.js";
import type { Settings } from "../../../engine/core/suite/settings.js";
import type { Handler, Invariant } from "../../../engine/core/suite/suite.js";
import { Concern, type Expectation, type Finding, Refusal } from "../../../engine/index.js";

const errorOf = (kind: CallError["kind"], rest: Partial<CallError> = {}): CallError => ({
  kind,
  contract: "lab",
  function: "f",
  code: undefined,
  name: "Nope",
  message: "it failed",
  ...rest,
});

test("a step's outcome follows from its calls and from how its handler ended", () => {
  const read = { didWork: false };
  const wrote = { didWork: true };
  const [refused, trapped, spent] = (["contract_error", "panic", "over_limit"] as const).map((kind) => ({
    error: errorOf(kind),
  }));
  const returned = { returned: 1 };
  const rows: [Outcome["kind"], Ending, ...Partial<ChainCall>[]][] = [
    ["no_call", returned],
    ["success", returned, read],
    ["success", returned, refused, wrote],
    ["no_call", returned, { ...wrote, rolledBack: true }],
    ["contract_error", returned, read, refused],
    ["panic", returned, trapped, refused, wrote],
    ["over_limit", returned, spent, wrote],
    ["handler_error", { thrown: new Error() }, wrote],
    ["unauthorized", { thrown: new Refusal(errorOf("unauthorized")) }, wrote],
  ];
  for (const [kind, ending, ...calls] of rows)
    assert.equal(outcomeOf(ending, calls as ChainCall[], "violation").kind, kind);
  const rejecting = (call: Partial<ChainCall>) => outcomeOf(returned, [call as ChainCall], "reject").kind;
  assert.deepEqual([rejecting(trapped), rejecting(spent)], ["contract_error", "over_limit"]);
});

const judged = (outcome: Outcome, expect?: Expectation, overLimit = "violation", name = "h") =>
  judgeOutcome({ name, expect } as Handler, outcome, { overLimit } as Settings);
const failed = (kind: CallError["kind"], rest?: Partial<CallError>): Outcome => ({ kind, error: errorOf(kind, rest) });

test("every outcome is judged against every expectation", () => {
  const outcomes: Outcome[] = [
    { kind: "success", value: 1 },
    { kind: "no_call" },
    failed("contract_error", { name: "Other|Nope" }),
    failed("unauthorized", { name: "Unsigned" }),
    failed("panic"),
    failed("over_limit"),
    { kind: "handler_error", thrown: new Error("oops") },
  ];
  const row = (expect?: Expectation, overLimit?: string) =>
    outcomes.map((it) => judged(it, expect, overLimit)?.violation.kind.replace("_outcome", "") ?? "-").join(" ");
  assert.equal(row(), "- - - - panic over_limit handler_error");
  assert.equal(row(undefined, "reject"), "- - - - panic - handler_error");
  assert.equal(row("success", "reject"), `- ${"unexpected ".repeat(5)}handler_error`);
  assert.equal(row("refused"), "unexpected unexpected - - unexpected unexpected handler_error");
  assert.equal(row({ error: "Nope" }), `unexpected unexpected - ${"unexpected ".repeat(3)}handler_error`);
});

test("violations that differ have different identities, so that none hides another", () => {
  const broke = (name: string, thrown: unknown) => invariantBreach({ name } as Invariant, { thrown });
  const traps = [{}, { function: "g" }, { contract: "other" }].map((it) => failed("panic", it));
  const breaches = [
    ...traps.flatMap((trap) => [judged(trap), judged(trap, "success")]),
    judged(traps[0], undefined, "violation", "other"),
    judged(failed("over_limit")),
    judged(failed("contract_error"), "success"),
    judged({ kind: "handler_error", thrown: 1 }),
    broke("h", new Error()),
    broke("other", new Error()),
    broke("h", new Concern("f", "")),
    broke("h", new Concern("g", "")),
    broke("h", new Concern("f", "", { warning: true })),
  ];
  assert.equal(new Set(breaches.map((it) => it?.identity ?? assert.fail())).size, breaches.length);
  for (const kind of ["over_limit", "contract_error"] as const) {
    const expect = kind === "over_limit" ? undefined : "success";
    assert.equal(judged(failed(kind), expect)?.identity, judged(failed(kind, { function: "g" }), expect)?.identity);
  }
});

test("two findings are the same only in kind, source, subject and the place of a trap", () => {
  const trap = (contract: string, name: string) => ({
    kind: "panic",
    source: "h",
    detail: { contract, function: name },
  });
  const findings = [
    trap("lab", "f"),
    trap("lab", "g"),
    trap("other", "f"),
    { kind: "over_limit", source: "h" },
    { kind: "invariant", source: "h" },
    { kind: "invariant", source: "h", subject: "f" },
    { kind: "invariant", source: "other" },
  ].map((violation) => ({ violation }) as Finding);
  for (const left of findings)
    for (const right of findings) assert.equal(isSameViolation(left, structuredClone(right)), left === right);
});
