// A function that only another contract may call is exercised inside that contract's calls.
import type { ChainCall, Frame } from "../chain/call.js";
import { addressOf } from "../chain/participant.js";
import type { IndirectCall } from "../suite/declarations.js";
import { type StepRecord, tookEffect } from "../suite/log.js";
import type { Suite } from "../suite/suite.js";
import { handlerTally, type Tally } from "./tally.js";

/** Only a traced call has its tree of calls, and tracing is slow. */
const LOOK_IN_ONE_CASE_OF = 4;

export const looksForIndirectCalls = ({ handlers, sequences }: Suite, index: number): boolean =>
  (index < sequences.length || index % LOOK_IN_ONE_CASE_OF === 0) && handlers.some(({ indirect }) => indirect);

/** A frame that failed was undone, with all that it called. */
function framesOf(wanted: IndirectCall, parent: Frame): Frame[] {
  if (parent.error !== undefined) return [];
  const isWanted = ({ contract, function: name, error }: Frame): boolean =>
    contract === addressOf(wanted.contract) && name === wanted.function && error === undefined;
  const own = parent.contract === addressOf(wanted.caller) ? parent.calls.filter(isWanted) : [];
  return [...own, ...parent.calls.flatMap((child) => framesOf(wanted, child))];
}

const contractsIn = (frame: Frame): string[] => [frame.contract, ...frame.calls.flatMap(contractsIn)];

/** Its contract stored or announced something, or one that it called did, as a token that pays does. */
function tookEffectIn(call: ChainCall, tree: readonly Frame[], wanted: IndirectCall): boolean {
  const hasChanged = (address: string): boolean =>
    call.storage.some(({ owner, valueChanged }) => owner === address && valueChanged) ||
    call.events.some(({ contract }) => contract === address);
  const frames = tree.flatMap((root) => framesOf(wanted, root));
  return frames.flatMap(contractsIn).some(hasChanged);
}

/** For a step that was traced. */
export function countIndirectCalls({ handlers }: Suite, record: StepRecord, tally: Tally): void {
  for (const call of record.calls.filter((it) => it.changedState && tookEffect(it))) {
    const { tree } = call;
    for (const { name, indirect } of handlers)
      if (indirect && tookEffectIn(call, tree, indirect)) handlerTally(tally, name).indirectCalls++;
  }
}
