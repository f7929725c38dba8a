// How the runner opens a chain for a suite. Each chain has one driver.
import type * as z from "zod";
import type { Scope } from "../core/chain/chain.js";
import type { Stage } from "../core/chain/stage.js";
import type { Tracer } from "../core/chain/tracer.js";
import type { ForkLink } from "../protocol/fork.js";
import type { Report } from "../protocol/report.js";
import type { ErrorTexts, SuiteTypes } from "../protocol/suite-types.js";
import type { Explainer } from "./explainer.js";
import type { MutatedCode, Mutator } from "./mutator.js";
import type { ChainOptions } from "./overrides.js";

export interface ChainDriver<Opened extends OpenChain = OpenChain> {
  /** The name that reports and the registry have for it. */
  readonly id: string;
  /** What `configure` takes besides the core's options. */
  readonly optionFields: z.ZodRawShape;
  /** Whether the budget pack knows its resources. */
  readonly hasBudgets: boolean;
  /** Why no call is ever `unauthorized`, on a chain that cannot tell that from any other refusal. */
  readonly whyNeverUnauthorized?: string;
  /** Makes a chain with nothing on it. */
  open(site: SuiteSite): Opened;
}

/** Where a suite is, and what its run asks of the chain. */
export interface SuiteSite {
  readonly suite: string;
  /** What the suite's paths are relative to. */
  readonly folder: string;
  /** They win over what the suite configures. A driver refuses any that it does not have. */
  readonly overrides: ChainOptions;
  /** False turns off every cache. The results must be the same. */
  readonly shortcuts: boolean;
  /** One that set-up is to run on. */
  readonly mutant?: MutatedCode | undefined;
  /** For fetching a network's state through the parent process. */
  readonly link: ForkLink | undefined;
  /** Runs work that must not count towards the suite's timeout, such as a compile. */
  readonly excusing: <T>(work: () => T) => T;
}

/** The parts of a report that come from the chain. */
export interface Provenance extends Pick<Report, "chain" | "addresses" | "wasm" | "setup"> {
  readonly settings: Omit<Report["settings"], "steps" | "advance" | "panics">;
  /** A hash of the starting state, by which workers are seen to agree. */
  readonly fingerprint: string;
}

/** A function that a suite can call. */
export interface CallableFunction {
  readonly name: string;
  readonly inputs: readonly string[];
  readonly isView: boolean;
}

export interface ChainUsage {
  readonly sandbox: "native" | "portable";
  readonly readCache: { readonly hits: number; readonly misses: number };
}

/** One suite's chain, from the start of its set-up. */
export interface OpenChain {
  readonly stage: Stage;
  /** The terms on which the suite's body makes its calls. */
  readonly setUpScope: Scope;
  /** What the suite's body is given besides the declarations: at least its `world`. */
  readonly context: { readonly world: object };
  /** It is open, so that set-up is traced. Without one the search is not guided. */
  readonly tracer: Tracer | undefined;
  /** Only a chain whose code Squall can build has one. */
  readonly explainer?: Explainer;
  /** Only a chain whose code Squall can mutate has one. */
  readonly mutator?: Mutator;
  /** Takes what one call of `configure` gave, once `optionFields` has checked it. */
  configure(options: ChainOptions): void;
  /** Runs within set-up, after the suite's body. */
  finishSetUp(): void;
  provenance(): Provenance;
  /** Those of every contract that set-up has met. */
  functions(): CallableFunction[];
  /** For the type check: what set-up showed of the contracts. */
  types(): SuiteTypes;
  /** For the type check: the names that events may have although no contract declares them. */
  undeclaredEventNames(): string[];
  /** For the type check, on a chain whose `types` has `hasErrorTexts`. */
  errorTexts?(compared: readonly string[]): ErrorTexts;
  usage(): ChainUsage;
  /** The whole state as plain data, if a server can begin from it. */
  image?(): unknown;
}
