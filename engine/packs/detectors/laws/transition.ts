// A contract's numbers on the running chain, as a law reads them.
import { EVERY_ENTRY, isHolding, type Quantity } from "../../../contract/index.js";
import { bindingIn, type NumberChange, type Transition } from "../../../infer/laws/index.js";
import { changesIn, isWhole, scalarSlots, type SlotChange } from "../../../infer/state/index.js";
import { Token } from "../../../infer/tokens/index.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";

const wholeOrNone = (value: unknown): bigint | undefined => (isWhole(value) ? BigInt(value) : undefined);

const changesByCall = new WeakMap<ExecutedCall, SlotChange[]>();

/** With those in tokens, since a share may be one. */
export function numbersChangedBy(call: ExecutedCall, { port, contracts, tokens }: CheckedContract): SlotChange[] {
  let changes = changesByCall.get(call);
  if (!changes) {
    const inTokens = call.effects.writes.filter(({ contract }) => contracts.has(contract) && tokens.has(contract));
    const all = [...call.changes, ...inTokens.flatMap((write) => changesIn(write, port.addresses.isAddress))];
    changes = all.filter(({ before, after }) => isWhole(before) || isWhole(after));
    changesByCall.set(call, changes);
  }
  return changes;
}

/** As they are now, by binding. */
export function valuesOf({ port, tokens }: CheckedContract, quantity: Quantity<string>): Map<string, bigint> {
  const address = isHolding(quantity) ? quantity.token : quantity[0];
  const contract = port.contractAt(address);
  if (!contract) return new Map();
  if (isHolding(quantity))
    return new Map([["", (tokens.get(address) ?? new Token(port, contract)).balanceOf(quantity.holder)]]);
  const items = port.entriesOf(contract, EVERY_ENTRY).flatMap((entry) => entry.items);
  return new Map(
    scalarSlots(items, port.addresses.isAddress).flatMap((slot) => {
      const binding = isWhole(slot.value) ? bindingIn(quantity, address, slot) : undefined;
      return binding === undefined ? [] : [[binding, wholeOrNone(slot.value) ?? 0n] as const];
    }),
  );
}

export function transitionOf({ checked, call, before }: JudgedStep): Transition {
  function changesOf(quantity: Quantity<string>): NumberChange[] {
    if (!isHolding(quantity)) {
      return numbersChangedBy(call, checked).flatMap(({ slot, write, before, after }) => {
        const binding = bindingIn(quantity, write.contract, slot);
        return binding === undefined ? [] : { binding, before: wholeOrNone(before), after: wholeOrNone(after) };
      });
    }
    if (!call.effects.reached.includes(quantity.token)) return [];
    const held = (): bigint | undefined => valuesOf(checked, quantity).get("");
    return [{ binding: "", before: before(held), after: held() }];
  }
  return { now: checked.port.now, changesOf, valuesOf: (quantity) => valuesOf(checked, quantity) };
}
