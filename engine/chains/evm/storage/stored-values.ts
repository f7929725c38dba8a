// What contracts have stored, and what a call changed of it, by the names of their variables.
import { isDeepStrictEqual } from "node:util";
import type { EntryKey, StoredValue } from "../../../core/chain/call.js";
import type { ContractAbi } from "../abi/contract-abi.js";
import type { EvmTypes, StorageChange } from "../calls/call-types.js";
import type { CodeBook } from "../code-book.js";
import { bytesOf, keccakOf, wordOf } from "../hex.js";
import {
  type AccountChange,
  type AccountState,
  type CallFrame,
  type Execution,
  readSlotPath,
} from "../sandbox/replies.js";
import { SlotNames, type SlotVariable, unnamedVariable } from "./slot-names.js";

/** A variable that is not zero. */
export interface StoredVariable {
  readonly id: string;
  readonly variable: SlotVariable;
  readonly value: unknown;
}

/** A variable that a call changed, with its slot's word on each side. */
export interface VariableWrite {
  readonly id: string;
  readonly owner: string;
  readonly variable: SlotVariable;
  readonly before: string;
  readonly after: string;
}

const EMPTY_SLOT = wordOf(0n);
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

/** A lone name stands for itself. */
export const keyFrom = (parts: readonly unknown[]): unknown => (parts.length === 1 ? parts[0] : [...parts]);

const entryId = (chain: number, address: string, part: string): string => `${chain} ${address} ${part}`;

const differs = (variable: SlotVariable, left: string, right: string): boolean =>
  !isDeepStrictEqual(variable.read(left), variable.read(right));

export const isZeroIn = (word: string, variable: SlotVariable): boolean => !differs(variable, word, EMPTY_SLOT);

export function variableWritesOf(
  { address: owner, slots }: AccountChange,
  frames: readonly CallFrame[],
  chain: number,
  book: CodeBook,
): VariableWrite[] {
  const candidates = [book.boundTo(owner), ...book.ranAt(owner, frames).reverse()];
  return slots.flatMap(({ slot, path, before, after }) =>
    variablesAt(path, candidates)
      .filter((variable) => differs(variable, before, after))
      .map((variable) => ({ id: entryId(chain, owner, `${slot} ${variable.offset}`), owner, variable, before, after })),
  );
}

function storageChange(entry: EntryKey<EvmTypes>, before: unknown, after: unknown): StorageChange {
  const side = (value: unknown): StoredValue | undefined =>
    value === undefined ? undefined : { value, liveUntil: undefined, isTtlKnown: true };
  return { ...entry, valueChanged: true, restored: false, before: side(before), after: side(after) };
}

/** For each account: its code, its balance, and then its variables. */
export function storageChangesOf({ frames, changes }: Execution, chain: number, book: CodeBook): StorageChange[] {
  return changes.flatMap((change) => {
    const { address: owner, before, after } = change;
    const entryOf = (kind: "code" | "balance"): EntryKey<EvmTypes> => ({
      id: entryId(chain, owner, kind),
      kind,
      owner,
      key: kind,
    });
    const hashOf = (hash: string): Buffer | undefined => (hash === HASH_OF_NO_CODE ? undefined : bytesOf(hash));
    const found: StorageChange[] = [];
    if (before.codeHash !== after.codeHash)
      found.push(storageChange(entryOf("code"), hashOf(before.codeHash), hashOf(after.codeHash)));
    if (before.balance !== after.balance) found.push(storageChange(entryOf("balance"), before.balance, after.balance));
    for (const { id, variable, ...words } of variableWritesOf(change, frames, chain, book)) {
      const entry = { id, kind: "storage", owner, key: keyFrom(variable.key) } as const;
      found.push(storageChange(entry, variable.read(words.before), variable.read(words.after)));
    }
    return found;
  });
}

export function storedVariablesOf({ chain, address, code, slots }: AccountState, book: CodeBook): StoredVariable[] {
  const candidates = [book.boundTo(address), book.known(code)];
  return slots.flatMap(({ slot, value, path }) => {
    const variables = variablesAt(path, candidates);
    return variables
      .filter((variable) => variables.length === 1 || !isZeroIn(value, variable))
      .map((variable) => ({
        id: entryId(chain, address, `${slot} ${variable.offset}`),
        variable,
        value: variable.read(value),
      }));
  });
}
