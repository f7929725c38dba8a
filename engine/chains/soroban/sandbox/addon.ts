// The sandbox, as sandbox/src/addon defines it.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Resources } from "../call-types.js";
import { SuiteError } from "../../../core/errors.js";
import { packagePath } from "../../../package/info.js";
import type { ResourceLimits, TtlSettings } from "../network.js";
import { loadPortable } from "./portable.js";

export interface RawEntry {
  readonly key: Buffer;
  readonly entry?: Buffer;
  readonly liveUntil?: number;
}

export interface RawTrace {
  /** Pairs of an export's id and a block. */
  readonly blocks: Uint32Array;
  /** Pairs of an export's id and a guard, if any was taken. */
  readonly guards?: Uint32Array;
  /** Pairs of a site and its kind, for each pair of `operands`. */
  readonly comparisons: Uint32Array;
  readonly operands: BigInt64Array;
  /** Pairs of numbers that the host was asked to compare, in decimal. */
  readonly objects: readonly string[];
}

export interface NativeSnapshot {
  head(): {
    readonly protocol: number;
    readonly ledger: number;
    readonly timestamp: bigint;
    readonly networkId: Buffer;
    readonly ttl: TtlSettings;
    readonly entries: number;
    readonly unknownTtls: number;
  };
}

export interface PreflightOptions {
  readonly operation: Buffer;
  readonly source: string;
  readonly footprint: Buffer;
  readonly authMode: "enforce" | "record" | "record_allow_nonroot";
  readonly addressV2: boolean;
  readonly instructionLeeway: number;
  readonly seed: Buffer;
}

export interface NativeSandbox {
  configure(networkId: Uint8Array, ttl: TtlSettings, limits: ResourceLimits): void;
  setTime(sequence: number, timestamp: number): void;
  /** Gives the length of the response, which it wrote after the request, or the response if it did not fit. */
  invoke(tape: Buffer, start: number, end: number): number | Buffer;
  /** The same call through the host's own simulation, as JSON. It changes nothing. */
  simulate(request: Uint8Array): string;
  /** What a call of this sequence cost, by the host's own simulation. */
  meter(
    request: Uint8Array,
    serial: number,
  ): Pick<Resources, "instructions" | "memoryBytes" | "fee" | "rentFee"> | null;
  forgetCalls(): void;
  openJournal(): void;
  pauseJournal(isPaused: boolean): void;
  /** Gives the length of the calls' fingerprints, which it wrote there, or themselves if they did not fit. */
  closeJournal(room: Uint32Array): number | Uint32Array;
  /** Runs a call of the journal again, with probes. It changes nothing. */
  trace(call: number): RawTrace;
  /** What it returns there, or null if it fails. */
  tracedResult(call: number): Buffer | null;
  /** Watches may nest, and see calls whether or not the journal does. */
  beginWatch(): void;
  /** Runs the last call since `beginWatch` again, with probes, and gives its operands. It changes nothing. */
  endWatch(): Buffer;
  /** The blocks, guards and lines of a Wasm, as JSON. */
  chart(hash: Uint8Array): string;
  /** Gives a serial for the present state, as a call that is committed has for the state before it. */
  rememberState(): number;
  /** Has a serial outlive `forgetCalls`. */
  keepState(serial: number): void;
  /** As `keepState`, until `dropHeldStates`. */
  holdState(serial: number): void;
  dropHeldStates(): void;
  /** What `explain` runs in place of the code with this hash. Empty bytes take it away. */
  setSecondBuild(hash: Uint8Array, forLogs: boolean, wasm: Uint8Array): void;
  /** These two run a call again on copies, and give null if those show nothing or end otherwise. */
  trapSite(request: Uint8Array, serial: number, isInHost: boolean): number | null;
  explain(request: Uint8Array, serial: number, forLogs: boolean): Buffer | null;
  /** Goes back to the original code, and begins a new set of substitutes. */
  clearSubstitutes(): void;
  /** Wasm to run in place of the code with this hash. It must be added before the set is first used. */
  addSubstitute(hash: Uint8Array, wasm: Uint8Array): void;
  /** Goes between the substitutes and the originals. Each side keeps its own cache of reads. */
  useSubstitutes(areUsed: boolean): void;
  save(): number;
  restore(depth: number): void;
  release(depth: number): void;
  createAccount(account: string, balance: bigint, flags: number): void;
  openTrustline(account: string, asset: Uint8Array, flags: number): void;
  setSigners(account: string, weights: readonly (readonly [string, number])[], threshold: number): void;
  /** Gives the entry's former last ledger, or null if it is not live. */
  extendTtl(key: Uint8Array, liveUntil: number): number | null;
  lifetimes(owner: Uint8Array | undefined, mostLoaded: number | undefined): Buffer;
  load(snapshot: NativeSnapshot): void;
  /** From now on an entry that has been neither written nor supplied is unknown, and not just absent. */
  makePartial(): void;
  supply(entry: RawEntry, isListed: boolean): void;
  /** Takes the settings that the ledger's entries hold, and gives them all. */
  adoptSettings(): { readonly ttl: TtlSettings; readonly limits: ResourceLimits };
  /** Writes the settings as entries. */
  publishSettings(): void;
  /** Null if it is unknown. */
  read(key: Uint8Array): RawEntry | null;
  write(entry: RawEntry): void;
  entries(withLoaded: boolean): RawEntry[];
  executable(address: Uint8Array): Buffer | null;
  /** The first unknown key on the way from a contract's address to its code. */
  unknownOfContract(address: Uint8Array): Buffer | null;
  setExecutable(address: Uint8Array, hash: Uint8Array): void;
  /** Starts the twin as a copy of the ledger. */
  split(): void;
  /** Makes the twin the ledger, and the ledger the twin. */
  swap(): void;
  /** These two give JSON, as sandbox/src/transaction writes it. Neither changes anything. */
  preflight(options: PreflightOptions): string;
  apply(operation: Uint8Array, source: string, data: Uint8Array, seed: Uint8Array): string;
  /** The fee for what a transaction declares, and the refundable fee for its events. */
  resourceFee(data: Uint8Array, bytes: number, eventBytes: number): [number, number];
  code(hash: Uint8Array): Buffer | null;
  readCounts(): { hits: number; misses: number };
}

export interface Addon {
  readonly NativeSandbox: new (shortcuts: boolean) => NativeSandbox;
  readonly NativeSnapshot: new (json: Uint8Array) => NativeSnapshot;
  /** Fails unless the entry is the one that the key names, with a TTL if it needs one. */
  checkEntry(entry: RawEntry): void;
  protocol(): number;
  inspectWasm(code: Uint8Array): string;
  wasmConstants(code: Uint8Array): string;
  /** These two give JSON, as mutants/listing.ts and mutants/lines.ts read it. */
  wasmListing(code: Uint8Array, findsGuards: boolean): string;
  wasmFrames(code: Uint8Array, offsets: readonly number[]): string;
  addressToStrkey(xdr: Uint8Array): string;
  strkeyToAddress(strkey: string): Buffer | null;
  checkAuthEntry(xdr: Uint8Array): void;
  canonicalValue(xdr: Uint8Array): Buffer;
}

export type Backend = "native" | "portable";

let loaded: { readonly addon: Addon; readonly backend: Backend } | undefined;

function load(): NonNullable<typeof loaded> {
  const chosen = process.env.SQUALL_SANDBOX;
  const require = createRequire(import.meta.url);
  if (chosen && chosen !== "portable") {
    if (!chosen.endsWith(".node"))
      throw new SuiteError(`SQUALL_SANDBOX is "${chosen}". It takes "portable", or the path of an addon.`, null);
    return { addon: require(resolve(chosen)) as Addon, backend: "native" };
  }
  try {
    const native = packagePath(`dist/native/sandbox-${process.platform}-${process.arch}.node`);
    if (!chosen) return { addon: require(native) as Addon, backend: "native" };
  } catch {
    // There is none for this platform, or it wants another C library.
  }
  const portable = packagePath("dist/native/sandbox.wasm");
  if (existsSync(portable)) return { addon: loadPortable(portable), backend: "portable" };
  throw new SuiteError(`the sandbox is not built. Run \`npm run build\` in ${packagePath("")}`, null);
}

export const addon = (): Addon => (loaded ??= load()).addon;

export const backend = (): Backend => (loaded ??= load()).backend;
