// How a suite that Squall writes begins from a test's state.
import { gunzipSync } from "node:zlib";
import type { TypesFile } from "../../../contract/scaffolder.js";
import { asComment, asKey, bracketed, quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";
import { fileOf, type SuiteSubject } from "./suite-contracts.js";
import { stemOfPlan } from "../../../contract/set-up-plan.js";

/** A suite that is kept has the state in a file beside it, since a test's own snapshots are seldom committed. */
export const stateFileOf = ({ files, plan }: SuiteSubject): TypesFile | undefined =>
  plan.state && {
    name: `${stemOfPlan(plan, files[0]?.name ?? "")}.state.json`,
    source: `${gunzipSync(plan.state.snapshot).toString()}\n`,
  };

export function stateSource(subject: SuiteSubject, spelling: Spelling): string[] {
  const { plan, state } = subject;
  const file = spelling.types.size > 0 ? stateFileOf(subject) : undefined;
  const packed = Buffer.from(plan.state?.snapshot ?? []).toString("base64");
  const source = file ? quote(`./${file.name}`) : `Buffer.from(${quote(packed)}, "base64")`;
  const codes = [...new Set(Object.values(state?.cast.code ?? {}))];
  const wasm = codes.map((code) => `${asKey(code)}: ${spelling.path(fileOf(subject, code).path)}`);
  return [
    asComment(`Each case begins from what the test ${plan.state?.test} left.`),
    ...bracketed(`world.load(${source}, { wasm: {`, wasm, "} });"),
  ];
}
