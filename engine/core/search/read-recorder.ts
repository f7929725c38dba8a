import type { ReadReport } from "../../protocol/report.js";
import type { ChainCall } from "../chain/call.js";
import { describeCall } from "../verdict/evidence.js";
import type { Breach } from "../verdict/judgement.js";
import type { Playthrough, ReadListener } from "./playthrough.js";
import { spell } from "../values/spell.js";
import type { Stage } from "../chain/stage.js";
import type { Invariant } from "../suite/suite.js";

/** Checks an invariant, and lists in order the calls that it made and the ghosts that it read. */
export function checkAndListReads(
  play: Playthrough,
  invariant: Invariant,
  stage: Stage,
): { readonly result: Breach | string; readonly reads: ReadReport[] } {
  const reads: ReadReport[] = [];
  const calls: ChainCall[] = [];
  let described = 0;
  let before = false;
  const add = (read: ReadReport): void => {
    // A repeated read says nothing new, but a probe's repeated call does.
    const isSame = (it: ReadReport): boolean =>
      it.text === read.text && it.result === read.result && it.before === read.before;
    if (read.call?.resources || !reads.some(isSame)) reads.push(read);
  };
  const catchUp = (): void => {
    for (const call of calls.slice(described)) {
      const report = describeCall(call);
      add({ text: report.text, result: call.error?.message ?? spell(call.value), before, call: report });
    }
    described = calls.length;
  };
  const listener: ReadListener = {
    calls,
    before(read) {
      const outer = before;
      catchUp();
      before = true;
      try {
        return read();
      } finally {
        catchUp();
        before = outer;
      }
    },
  };
  stage.ghosts.observer = ({ name, value }) => {
    catchUp();
    add({ text: name, result: spell(value), before });
  };
  stage.chain.readWitness = () => {
    const listedBefore = before;
    return ({ text, value, entry }) => {
      catchUp();
      add({ text, result: spell(value), before: listedBefore, entry });
    };
  };
  try {
    const result = play.check(invariant, listener);
    catchUp();
    return { result, reads };
  } finally {
    stage.ghosts.observer = undefined;
    stage.chain.readWitness = undefined;
  }
}
