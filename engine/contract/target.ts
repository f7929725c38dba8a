// What is to be run. Every path is absolute.
import type { SetupPlan } from "./set-up-plan.js";
import type { Workspace } from "./workspace.js";

/** Arguments for the intents pack to try first, by function and then by path. */
export type Hints = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

/** A file that declares suites. */
export interface SuiteTarget {
  readonly kind: "suite";
  readonly file: string;
}

/** Files of code, for which Squall writes the suite. */
export interface ContractsTarget {
  readonly kind: "contracts";
  /** It names the suite. */
  readonly file: string;
  readonly others: readonly string[];
  /** The pack to apply, in place of the checks that need no model. */
  readonly pack?: "intents";
  /** With that pack, in place of those saved beside the file. */
  readonly hints?: Hints;
  /** Which of a Solidity file's contracts is meant. */
  readonly contract?: string;
  /** Where the files were built. Cases then also begin from what its tests left. */
  readonly workspace?: Workspace;
  /** The snapshot of one test, in place of all of the workspace's. With false, cases begin from no test. */
  readonly snapshot?: string | false;
  /** Without one, it is learned. */
  readonly plan?: SetupPlan;
}

/** Contracts in a snapshot of a ledger or on a fork, for which Squall writes the suite. */
export interface SnapshotTarget {
  readonly kind: "snapshot";
  readonly file: string;
  /** Whether the file is a fork's cache. A target is stored and shown, so it never holds the server's URL. */
  readonly isFork?: boolean;
  /** The first names the suite. The rest are called too. */
  readonly contracts: readonly string[];
  /** Files with code that the snapshot lacks. On the EVM, the contract's source or ABI. */
  readonly others: readonly string[];
  /** These three are for the EVM, and are as for files of code. */
  readonly pack?: "intents";
  readonly hints?: Hints;
  readonly contract?: string;
  /** New code to compare the first contract's with. */
  readonly upgrade?: string;
  readonly plan?: SetupPlan;
}

export type GeneratedTarget = ContractsTarget | SnapshotTarget;

export type Target = SuiteTarget | GeneratedTarget;

export type PlannedTarget = GeneratedTarget & { readonly plan: SetupPlan };

/** One that a worker can load. */
export type ReadyTarget = SuiteTarget | PlannedTarget;

export const isReady = (target: Target): target is ReadyTarget => target.kind === "suite" || target.plan !== undefined;
