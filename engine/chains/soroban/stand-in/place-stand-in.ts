import { placeOwnCode } from "../mock/place-code.js";
import type { SetUp } from "../set-up.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { type Answers, standInCode } from "./stand-in.js";

/** @param at The contract whose place it is to take. */
export function placeStandIn(setUp: SetUp, name: string, answers: Answers, at: string | undefined): ContractSpec {
  const { code, spec, args, isIdle } = standInCode(answers);
  const { hash } = placeOwnCode(setUp, name, { code, spec, label: name }, args, at);
  if (isIdle) setUp.chain.directory.idleCode.add(hash.toString("hex"));
  return spec;
}
