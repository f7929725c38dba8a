// What contracts have stored, and what a call changed of it, by the names of their variables.
import { isDeepStrictEqual } from "node:util";
import type { StoredValue } from "../../../core/chain/call.js";
import type { ContractAbi } from "../abi/contract-abi.js";
import type { StorageChange } from "../calls/call-types.js";
import type { CodeBook } from "../code-book.js";
import { bytesOf, keccakOf } from "../hex.js";
import { type AccountState, type Execution, readSlotPath } from "../sandbox/replies.js";
import { SlotNames, type SlotVariable, unnamedVariable } from "./slot-names.js";

/** A variable in a slot that is not zero. */
export interface StoredVariable {
  readonly id: string;
  readonly variable: SlotVariable;
  readonly value: unknown;
}

const HASH_OF_NO_CODE = keccakOf(new Uint8Array());
const MOST_SLOTS_REMEMBERED = 10_000;

/** Working out a slot's variables takes far longer than reading them, and the same slots come up in every case. */
const layouts = new WeakMap<ContractAbi, { readonly names: SlotNames; readonly byPath: Map<string, SlotVariable[]> }>();

function variablesIn(abi: ContractAbi, path: string): SlotVariable[] {
  const { storageLayout } = abi.compiled;
  if (!storageLayout) return [];
  const layout = layouts.get(abi) ?? { names: new SlotNames(storageLayout), byPath: new Map<string, SlotVariable[]>() };
  layouts.set(abi, layout);
  if (layout.byPath.size > MOST_SLOTS_REMEMBERED) layout.byPath.clear();
  const variables = layout.byPath.get(path) ?? layout.names.variablesAt(readSlotPath(path));
  layout.byPath.set(path, variables);
  return variables;
}

/** @param candidates Behind a proxy, several contracts' code runs on one account's storage. */
function variablesAt(path: string, candidates: readonly (ContractAbi | undefined)[]): SlotVariable[] {
  for (const abi of candidates) {
    const variables = abi ? variablesIn(abi, path) : [];
    if (variables.length > 0) return variables;
  }
  return [unnamedVariable(readSlotPath(path))];
}

const keyOf = ({ key }: SlotVariable): unknown => (key.length === 1 ? key[0] : [...key]);

const entryOf = (chain: number, address: string, part: string): string => `${chain} ${address} ${part}`;

const stored = (value: unknown): StoredValue | undefined =>
  value === undefined ? undefined : { value, liveUntil: undefined, isTtlKnown: true };

export function storageChangesOf({ frames, changes }: Execution, chain: number, book: CodeBook): StorageChange[] {
  return changes.flatMap(({ address: owner, before, after, slots }) => {
    const found: StorageChange[] = [];
    const add = (kind: StorageChange["kind"], part: string, key: unknown, old: unknown, fresh: unknown): void => {
      if (isDeepStrictEqual(old, fresh)) return;
      const id = entryOf(chain, owner, part);
      found.push({
        id,
        kind,
        owner,
        key,
        valueChanged: true,
        restored: false,
        before: stored(old),
        after: stored(fresh),
      });
    };
    const hashOf = (codeHash: string): Buffer | undefined =>
      codeHash === HASH_OF_NO_CODE ? undefined : bytesOf(codeHash);
    add("code", "code", "code", hashOf(before.codeHash), hashOf(after.codeHash));
    add("balance", "balance", "balance", before.balance, after.balance);
    const codes = new Set(frames.filter(({ to }) => to === owner).map(({ code }) => book.known(code)));
    const candidates = [book.boundTo(owner), ...[...codes].reverse()];
    for (const write of slots) {
      for (const variable of variablesAt(write.path, candidates)) {
        const part = `${write.slot} ${variable.offset}`;
        add("storage", part, keyOf(variable), variable.read(write.before), variable.read(write.after));
      }
    }
    return found;
  });
}

export function storedVariablesOf({ chain, address, code, slots }: AccountState, book: CodeBook): StoredVariable[] {
  const candidates = [book.boundTo(address), book.known(code)];
  return slots.flatMap(({ slot, value, path }) =>
    variablesAt(path, candidates).map((variable) => ({
      id: entryOf(chain, address, `${slot} ${variable.offset}`),
      variable,
      value: variable.read(value),
    })),
  );
}
