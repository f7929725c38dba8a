// The answer to a call, as sandbox/src/response.rs writes it.
import type { Authorization, AuthorizedCall, StoredValue } from "../../../core/chain/call.js";
import type { Resources, StorageChange } from "../call-types.js";
import type { RefusalKind } from "../../../core/errors.js";
import { readAddress } from "../address.js";
import { decodeBytes, decodeValue, type HostError, readHostError, sliceValue } from "../spec/decode.js";
import { noteUnknownTtl, UNKNOWN_TTL } from "../unknown-ttl.js";
import { readEntryKey } from "./ledger-key.js";
import type { XdrReader } from "./xdr.js";

export const SUCCESS = 0;
export const UNKNOWN_ENTRIES = 5;
export const TO_SIGN = 6;
export const UNMET_AUTH = 7;
const FAILURE_KINDS: readonly RefusalKind[] = ["contract_error", "unauthorized", "panic", "over_limit"];

export interface HostFailure {
  readonly kind: RefusalKind;
  readonly error: HostError;
  readonly origin: { readonly contract: string; readonly function: string } | undefined;
  readonly message: string;
  readonly missingSigner: string | undefined;
}

/** The Wasm hash of each contract that a call touched. A Stellar Asset Contract's is empty. */
export type Executables = ReadonlyMap<string, Buffer | undefined>;

/** Its values are still XDR, since their types are in the spec of the contract that emitted it. */
export interface RawEvent {
  readonly contract: string;
  readonly topics: readonly Buffer[];
  readonly data: Buffer;
}

export interface FrameHead {
  readonly contract: string;
  readonly function: string;
  readonly args: Buffer;
}

export interface RawFrame extends FrameHead {
  readonly returned: Buffer | undefined;
  readonly failure: { readonly error: HostError; readonly message: string } | undefined;
  readonly logs: readonly unknown[];
  readonly logsBefore: number;
  readonly calls: readonly RawFrame[];
}

export interface Draft {
  /** How many calls this ledger has had. */
  readonly position: number;
  /** Undefined when the call failed. */
  readonly asked:
    readonly { readonly address: string; readonly xdr: Uint8Array; readonly tree: AuthorizedCall }[] | undefined;
}

export interface Details {
  /** By which a call that succeeded can be metered. */
  readonly serial: number;
  /** As the fast path counts them, with no fee. */
  readonly resources: Resources;
  readonly events: readonly RawEvent[];
  readonly auth: readonly Authorization[];
  readonly storage: readonly StorageChange[];
  readonly tree: readonly RawFrame[];
}

export function readFailure(status: number, input: XdrReader): HostFailure {
  return {
    kind: FAILURE_KINDS[status - 1] as RefusalKind,
    error: readHostError(input),
    origin: input.optional(() => ({ contract: readAddress(input), function: input.string() })),
    message: readMessage(input),
    missingSigner: input.optional(() => readAddress(input)),
  };
}

export function readDraft(input: XdrReader): Draft {
  const readAsked = (): NonNullable<Draft["asked"]>[number] => ({
    address: readAddress(input),
    xdr: input.bytes(),
    tree: readAuthorized(input),
  });
  return { position: input.u32(), asked: input.optional(() => input.list(readAsked)) };
}

/** Whose entry was lacking, and the calls that led there. */
export function readUnmetAuth(input: XdrReader): { readonly address: string; readonly path: FrameHead[] } {
  return { address: readAddress(input), path: input.list(() => readFrameHead(input)) };
}

/** These follow the result, except in the response to a successful read. */
export function readExecutables(input: XdrReader): Executables {
  return new Map(input.list(() => [readAddress(input), input.optional(() => input.bytes())] as const));
}

/** These follow the executables, except in the response to a read. */
export function readDetails(input: XdrReader): Details {
  const serial = Number(input.integer(2, false));
  const resources = {
    instructions: Number(input.integer(2, false)),
    memoryBytes: Number(input.integer(2, false)),
    diskReadEntries: input.u32(),
    diskReadBytes: input.u32(),
    writeEntries: input.u32(),
    writeBytes: input.u32(),
    footprintEntries: input.u32(),
    eventBytes: input.u32(),
    fee: 0,
    rentFee: 0,
  };
  const effects = input.optional(() => ({
    events: input.list(() => ({
      contract: input.optional(() => readAddress(input)) ?? "",
      topics: input.list(() => sliceValue(input)),
      data: sliceValue(input),
    })),
    auth: input.list(() => ({ signer: readAddress(input), invocation: readAuthorized(input) })),
    storage: input.list(() => readChange(input)),
  }));
  return { serial, resources, events: [], auth: [], storage: [], ...effects, tree: input.list(() => readFrame(input)) };
}

function readAuthorized(input: XdrReader): AuthorizedCall {
  const call = input.bool()
    ? { contract: readAddress(input), function: input.string(), args: input.list(() => decodeValue(input)) }
    : { contract: undefined, function: "(deploy)", args: [] };
  return { ...call, calls: input.list(() => readAuthorized(input)) };
}

function readChange(input: XdrReader): StorageChange {
  const readSide = (): StoredValue => {
    const liveUntil = input.optional(() => input.u32());
    const xdr = sliceValue(input);
    return {
      isTtlKnown: liveUntil !== UNKNOWN_TTL,
      get liveUntil() {
        if (liveUntil === UNKNOWN_TTL) noteUnknownTtl("an entry that a step changed");
        return liveUntil;
      },
      get value() {
        return decodeBytes(xdr);
      },
    };
  };
  const { kind, owner, key, id } = readEntryKey(input);
  return {
    kind,
    owner,
    key,
    id,
    valueChanged: input.bool(),
    restored: input.bool(),
    before: input.optional(readSide),
    after: input.optional(readSide),
  };
}

function readFrameHead(input: XdrReader): FrameHead {
  return { contract: readAddress(input), function: input.string(), args: input.bytes() };
}

function readFrame(input: XdrReader): RawFrame {
  return {
    ...readFrameHead(input),
    returned: input.optional(() => sliceValue(input)),
    failure: input.optional(() => ({ error: readHostError(input), message: readMessage(input) })),
    logs: input.list(() => decodeValue(input)),
    logsBefore: input.u32(),
    calls: input.list(() => readFrame(input)),
  };
}

/** The interpreter's errors number its stores from the start of the process, which would differ from run to run. */
function readMessage(input: XdrReader): string {
  return input.string().replace(/GuardedEntity \{ guard_idx: StoreIdx\(\d+\), entity_idx: (\w+\(\d+\)) \}/g, "$1");
}
