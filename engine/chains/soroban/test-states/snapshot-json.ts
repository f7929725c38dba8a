// The file that a Rust test leaves, in either of its layouts. The sandbox checks its entries when it is loaded.
import { parse, stringify } from "lossless-json";
import * as z from "zod";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { isRecord } from "../../../core/values/plain-data.js";
import { clipped } from "../../../wording/text.js";
import type { JsonItem, JsonValue } from "./json-values.js";

/** A reason may quote a damaged file. */
const LONGEST_REASON = 1000;

/** Says what is wrong with a snapshot, in words that follow "it". */
export class UnfitSnapshot extends Error {
  constructor(reason: string) {
    super(clipped(reason, LONGEST_REASON));
  }
}

/** Why a snapshot is of no use, in words that follow "it". Any other error is thrown on. */
export function whyUnfit(thrown: unknown): string {
  if (!(thrown instanceof UnfitSnapshot || thrown instanceof SuiteError)) throw thrown;
  return thrown.message.replace(/^it /, "");
}

export interface JsonInstance {
  readonly executable: "stellar_asset" | { readonly wasm: string };
  readonly storage: readonly JsonItem[] | null;
}

export interface JsonContractData {
  readonly contract: string;
  readonly key: JsonValue;
  readonly durability: "persistent" | "temporary";
  readonly val: JsonValue;
}

export interface JsonEntryData {
  readonly contract_data?: JsonContractData;
  readonly contract_code?: { readonly hash: string; readonly code: string };
}

export interface JsonEntry {
  readonly data: JsonEntryData;
  readonly liveUntil: number | null;
  /** Through SDK 23 each entry has its key beside it. */
  readonly key?: unknown;
}

/** A call that needed someone's authority. The test's other calls leave no record. */
export interface JsonCall {
  readonly signer: string;
  readonly contract: string;
  readonly function: string;
  /** Those that were authorised, which a contract may choose to be others than it was called with. */
  readonly args: readonly JsonValue[];
  /** False for one that a contract made. */
  readonly isRoot: boolean;
}

const ledgerSchema = z.looseObject({
  sequence_number: z.uint32(),
  timestamp: z.union([z.number(), z.bigint()]),
  network_id: z.string(),
  ledger_entries: z.array(z.unknown()),
});

export interface SnapshotJson {
  /** With the ledger's number, time and settings. */
  readonly head: {
    readonly sequence_number: number;
    readonly timestamp: number | bigint;
    readonly network_id: string;
    readonly [setting: string]: unknown;
  };
  readonly entries: readonly JsonEntry[];
  readonly calls: readonly JsonCall[];
  /** The file's other parts. */
  readonly rest: Readonly<Record<string, unknown>>;
}

interface JsonInvocation {
  readonly function: { readonly contract_fn?: { contract_address: string; function_name: string; args: JsonValue[] } };
  readonly sub_invocations: readonly JsonInvocation[];
}

function entryOf(item: unknown, at: number): JsonEntry {
  const { entry, live_until } = isRecord(item) ? item : {};
  const [key, pair = [entry, live_until]] = Array.isArray(item) ? (item as unknown[]) : [];
  const [body, liveUntil] = Array.isArray(pair) ? (pair as unknown[]) : [];
  if (!isRecord(body) || !isRecord(body.data)) throw new UnfitSnapshot(`has no entry at ledger_entries[${at}]`);
  return { data: body.data, liveUntil: typeof liveUntil === "number" ? liveUntil : null, key };
}

function callsIn(signer: string, invocation: JsonInvocation, isRoot: boolean): JsonCall[] {
  const made = invocation.function.contract_fn;
  const own = made ? [{ signer, contract: made.contract_address, function: made.function_name, args: made.args }] : [];
  const inner = invocation.sub_invocations.flatMap((it) => callsIn(signer, it, false));
  return [...own.map((it) => ({ ...it, args: [...it.args], isRoot })), ...inner];
}

const exactNumber = (digits: string): number | bigint =>
  Number.isSafeInteger(Number(digits)) || !/^-?\d+$/.test(digits) ? Number(digits) : BigInt(digits);

/** Whatever in a damaged file makes its reader throw is the file's fault. */
export function blamingTheFile<T>(read: () => T): T {
  try {
    return read();
  } catch (thrown) {
    if (!(thrown instanceof TypeError || thrown instanceof RangeError || thrown instanceof SyntaxError)) throw thrown;
    throw new UnfitSnapshot(`is damaged: ${clipped(messageOf(thrown), 200)}`);
  }
}

/** @param isExact Without it, numbers past 2^53 are rounded, and reading is ten times as quick. */
export function readSnapshotJson(bytes: Uint8Array, isExact: boolean): SnapshotJson {
  return blamingTheFile(() => {
    const text = new TextDecoder().decode(bytes);
    const file: unknown = isExact ? parse(text, null, exactNumber) : JSON.parse(text);
    const { ledger = file, auth = [], ...rest } = isRecord(file) ? file : {};
    const { data, error } = ledgerSchema.safeParse(ledger);
    if (!data)
      throw new UnfitSnapshot(`is not a ledger snapshot: it has no ${error.issues[0]?.path.join() || "ledger"}`);
    const { ledger_entries: items, ...head } = data;
    const signed = (auth as [string, JsonInvocation][][]).flat();
    return {
      head,
      entries: items.map(entryOf),
      calls: signed.flatMap(([signer, invocation]) => callsIn(signer, invocation, true)),
      rest: ledger === file ? {} : rest,
    };
  });
}

/** In the layout that it was read in, so that the SDK which wrote it can read it. */
export function writeSnapshotJson({ head, entries, calls, rest }: SnapshotJson): string {
  const hasKeys = entries.some(({ key }) => key !== undefined);
  const items = entries.map(({ data, liveUntil, key }) => {
    const entry = { last_modified_ledger_seq: 0, data, ext: "v0" };
    if (!hasKeys) return { entry, live_until: liveUntil };
    const { contract, key: name, durability } = data.contract_data ?? {};
    return [key ?? { contract_data: { contract, key: name, durability } }, [entry, liveUntil]];
  });
  const auth = calls.map(({ signer, contract, function: name, args }) => {
    const called = { contract_fn: { contract_address: contract, function_name: name, args } };
    return [[signer, { function: called, sub_invocations: [] }]];
  });
  return stringify({ ...rest, auth, ledger: { ...head, ledger_entries: items } }) ?? "";
}
