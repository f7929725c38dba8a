// The native sandbox, as sandbox/src/addon.rs defines it.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import type { Resources } from "../../core/call.js";
import { SuiteError } from "../../core/errors.js";
import { packagePath } from "../../package/info.js";
import type { ResourceLimits, TtlSettings } from "../network.js";

export interface StoredEntry {
  readonly key: Buffer;
  readonly entry?: Buffer;
  readonly liveUntil?: number;
}

export interface NativeSandbox {
  configure(ttl: TtlSettings, limits: ResourceLimits): void;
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
  save(): number;
  restore(depth: number): void;
  release(depth: number): void;
  createAccount(account: string, balance: bigint, flags: number): void;
  openTrustline(account: string, asset: Uint8Array, flags: number): void;
  setSigners(account: string, weights: readonly (readonly [string, number])[], threshold: number): void;
  /** Gives the entry's former last ledger, or null if it is not live. */
  extendTtl(key: Uint8Array, liveUntil: number): number | null;
  lifetimes(): Buffer;
  supply(entry: StoredEntry): void;
  entries(): StoredEntry[];
  executable(address: Uint8Array): Buffer | null;
  code(hash: Uint8Array): Buffer | null;
  readCounts(): { hits: number; misses: number };
}

interface Addon {
  readonly NativeSandbox: new (options: { networkId: Buffer; partial: boolean; shortcuts: boolean }) => NativeSandbox;
  protocol(): number;
  inspectWasm(code: Uint8Array): string;
  addressToStrkey(xdr: Uint8Array): string;
  strkeyToAddress(strkey: string): Buffer | null;
  checkAuthEntry(xdr: Uint8Array): void;
  canonicalValue(xdr: Uint8Array): Buffer;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  if (loaded) return loaded;
  const platform = `${process.platform}-${process.arch}`;
  const file = packagePath(`dist/native/sandbox-${platform}.node`);
  if (!existsSync(file)) {
    throw new SuiteError(`the sandbox is not built for ${platform}. Run \`npm run build\` in ${packagePath("")}`, null);
  }
  return (loaded = createRequire(import.meta.url)(file) as Addon);
}
