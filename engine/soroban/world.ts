import type { Now } from "../core/chain.js";
import type { GapLike } from "../core/gap.js";
import type { Ghost } from "../core/ghosts.js";
import type { Participant } from "../core/participant.js";
import type { Asset, AssetOptions } from "./asset.js";
import type { Address, Contract, UntypedMethods } from "./client.js";

/** An account with a key, 10,000 XLM and no trustlines. */
export interface Actor extends Participant {
  readonly name: string;
  /** Its strkey. */
  readonly address: string;
  /** The 32 bytes of its Ed25519 key. */
  readonly publicKey: Buffer;
}

export interface ProbeOptions {
  /** Who signs the probe's calls. */
  readonly signers: readonly Address[];
  /** Time to let pass first. */
  readonly after?: GapLike;
}

/** The ledger and the ghosts. What set-up leaves in them is the start of every case. */
export interface World {
  readonly now: Now;
  actors<const Names extends readonly string[]>(...names: Names): { -readonly [Index in keyof Names]: Actor };
  /** Deploys the Stellar Asset Contract of a new asset with this code. "XLM" is the native one. */
  asset(code: string, options?: AssetOptions): Asset;
  /** The path is relative to the suite's file. The constructor's arguments go by name. */
  deploy<Methods extends object = UntypedMethods, ConstructorArgs extends object = object>(
    name: string,
    wasm: string | URL,
    args?: NoInfer<ConstructorArgs>,
  ): Contract<Methods>;
  /** Uploads code and returns its hash, for a factory or an upgrade. */
  upload(wasm: string | URL): Buffer;
  /** The address that has this name, or that `deploy` will give it. */
  address(name: string): string;
  /** A client for a contract that exists, with the methods of the code that it runs now. */
  contract<Methods extends object = UntypedMethods>(
    address: Address,
    options?: { readonly name?: string },
  ): Contract<Methods>;
  /** Model state that is saved and restored with the ledger. The name labels it among a failure's reads. */
  ghost<T>(initial: T, name?: string): Ghost<T>;
  /** Lets time pass. For set-up only. */
  advance(gap: GapLike): void;
  /** Makes calls that see each other's effects, and then rolls them all back. */
  probe<T>(options: ProbeOptions, calls: () => T): T;
}
