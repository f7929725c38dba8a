// What a suite's file declares, as far as its text and its last run tell.
import type { ContractChoice } from "../../engine/chains/evm/artifacts/contract-path.js";
import type { Named, Site, SuiteSummary } from "../../engine/protocol/editor.js";

export interface Declaration extends Named {
  readonly kind: "suite" | "handler" | "invariant" | "check" | "watch" | "measure" | "maximize" | "sometimes";
  /** Where its name is written. The site is the whole call. */
  readonly nameSite: Site;
  /** False inside a loop or a branch. */
  readonly isCertain: boolean;
}

/** Some names, and whether there can be others. */
export interface Names {
  readonly names: readonly string[];
  readonly isComplete: boolean;
}

export interface HandlerOutline extends Declaration {
  readonly actors: Names;
  /** Worked out only when a repro asks. */
  readonly args: () => Names;
}

/** A Wasm, a .sol file or an artifact. Its name is its path as the suite spells it. */
export interface ContractFile extends Named, ContractChoice {
  readonly path: string;
  readonly isCertain: boolean;
}

export interface SuiteOutline extends Declaration {
  /** Undefined for a suite that only a run has shown. */
  readonly chain: "soroban" | "evm" | undefined;
  readonly handlers: HandlerOutline[];
  /** Checks too. */
  readonly invariants: Declaration[];
  readonly gauges: Declaration[];
  readonly cast: (Named & { readonly kind: "actor" | "contract" })[];
  readonly contractFiles: ContractFile[];
  /** The Wasm files that `world.load` is given. */
  readonly loadedWasm: string[];
  /** Each of these mocks has handlers that begin with its name, and that are not listed. */
  readonly mocks: string[];
  /** False if a pack, or other code that cannot be followed, may declare more. */
  isComplete: boolean;
  /** The same for handlers alone, since many packs declare none. */
  hasAllHandlers: boolean;
  /** The same for the names of actors and contracts. */
  hasWholeCast: boolean;
  readonly lastRun?: SuiteSummary;
}

/** @param isSeen Whether its body can be followed. */
export function emptySuite(declared: Declaration, chain: SuiteOutline["chain"], isSeen: boolean): SuiteOutline {
  const parts = { handlers: [], invariants: [], gauges: [], cast: [], contractFiles: [], loadedWasm: [], mocks: [] };
  // The EVM gives names of its own, as to the deployer.
  const hasWholeCast = isSeen && chain === "soroban";
  return { ...declared, ...parts, chain, isComplete: isSeen, hasAllHandlers: isSeen, hasWholeCast };
}

export interface FileOutline {
  readonly file: string;
  readonly suites: readonly SuiteOutline[];
  /** Whether it can have no other suites. */
  readonly isComplete: boolean;
  readonly syntaxError: { readonly message: string; readonly site: Site } | undefined;
  /** The files that it was read from, itself included. */
  readonly sources: readonly string[];
  /** Those, and every other path at which a change could change it. */
  readonly dependencies: ReadonlySet<string>;
}
