// A second chain, on which all that set-up did to the first is done again.
import type { Stage } from "../../../core/chain/stage.js";
import { type Fields, isRecord } from "../../../core/values/plain-data.js";
import { isParticipant } from "../../../core/chain/participant.js";
import { tookEffect } from "../../../core/suite/log.js";
import type { ChainSlot } from "../calls/call-target.js";
import type { CompletedTransaction, EvmCall } from "../calls/evm-call.js";
import type { EvmChain } from "../evm-chain.js";
import type { EvmSetUp } from "../set-up.js";

type Translate = (name: string, value: unknown) => unknown;

function translated(name: string, value: unknown, translate: Translate): unknown {
  if (Array.isArray(value)) return value.map((item) => translated(name, item, translate));
  if (!isRecord(value) || isParticipant(value)) return translate(name, value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, translated(key, item, translate)]));
}

function repeatOn(far: ChainSlot, sent: CompletedTransaction, translate: Translate, chain: EvmChain): void {
  const { target, transaction, creation } = sent;
  const { mode, from, value, nonce, data } = transaction;
  const args = translated("", sent.args, translate) as Fields;
  const encode = (some: Fields): string => target.function?.inputs.encode(some, target.name) ?? "";
  // Before the arguments there is a selector, or a constructor's code.
  const withArgs = (text: string): string => text.slice(0, text.length - encode(sent.args).length) + encode(args);
  chain.send({
    mode,
    target: { ...target, chain: far },
    args,
    data: withArgs(data),
    nonce,
    options: { from, value },
    place: target.name,
    creation: creation && { ...creation, args: withArgs(creation.args) },
  });
}

/** A call that is refused there is passed over: whoever uses the chain must first see an honest call succeed on it. */
export function openFarChain(setUp: EvmSetUp, stage: Stage, chainId: number, translate: Translate): ChainSlot {
  const { chain } = setUp;
  const far = { index: chain.slots.length, chainId, blocksAhead: 0, secondsAhead: 0n };
  chain.slots.push(far);
  const writes = setUp.writes.filter((write) => write.chain === chain.first);
  const calls = [...setUp.calls] as EvmCall[];
  for (let made = 0; made <= calls.length; made++) {
    for (const { address, change } of writes.filter(({ afterCalls }) => afterCalls === made))
      setUp.write(far, address, change);
    const call = calls[made];
    if (call && tookEffect(call) && call.changedState && call.sent.target.chain === chain.first)
      stage.attempt(() => repeatOn(far, call.sent, translate, chain));
  }
  return far;
}
