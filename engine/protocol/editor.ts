// Every message between the extension and its language server, beyond the protocol's own. Paths here are absolute.
import type { SourceLocation, Violation } from "./report.js";

/** Zero-based, as in the Language Server Protocol. */
export interface Range {
  readonly start: { readonly line: number; readonly character: number };
  readonly end: { readonly line: number; readonly character: number };
}

export interface Site {
  readonly file: string;
  readonly range: Range;
}

/** A line with the text that it had during a run, by which it is found again after edits. */
export interface Anchor extends SourceLocation {
  readonly text: string;
}

/** A file's suites, one of them, or one invariant or check of that. */
export interface TestSelection {
  readonly file: string;
  readonly suite?: string;
  readonly invariant?: string;
}

export interface Named {
  readonly name: string;
  readonly site: Site;
}

export interface SuiteFileEntry {
  readonly file: string;
  /** Why what is listed may be incomplete. */
  readonly problem: string | undefined;
  readonly suites: readonly (Named & { readonly invariants: readonly Named[] })[];
  /** The helper files and Wasm files that it is seen to use. */
  readonly inputs: readonly string[];
}

export interface ReproEntry {
  readonly file: string;
  readonly suite: { readonly file: string; readonly name: string } | undefined;
  /** The violations that it records or expects. */
  readonly about: readonly string[];
}

/** What has changed since the last such message. */
export interface CatalogueChange {
  readonly suiteFiles: readonly SuiteFileEntry[];
  readonly repros: readonly ReproEntry[];
  readonly removed: readonly string[];
  /** The files whose results are out of date, as they or their inputs were edited. */
  readonly outdated: readonly string[];
}

export interface ViolationSummary extends Pick<Violation, "kind" | "source" | "warning"> {
  readonly message: string;
  readonly anchor: Anchor | undefined;
  readonly steps: readonly { readonly text: string; readonly anchor: Anchor | undefined }[];
}

/** What the last run of a suite showed. */
export interface SuiteSummary {
  readonly file: string;
  readonly suite: string;
  readonly anchor: Anchor | undefined;
  /** Of the actors and contracts. */
  readonly names: readonly string[];
  /** Those that a step has been seen to be taken by. */
  readonly actors: readonly string[];
  readonly wasm: readonly string[];
  readonly handlers: readonly {
    readonly name: string;
    readonly anchor: Anchor | undefined;
    readonly calls: number;
    readonly successes: number;
    readonly expect: string | undefined;
    /** Why it made the run inconclusive. */
    readonly doubt: string | undefined;
    /** As far as a step has shown them. */
    readonly args: readonly string[];
  }[];
  readonly invariants: readonly { readonly name: string; readonly anchor: Anchor | undefined }[];
  readonly violations: readonly ViolationSummary[];
  /** Those that name a line of the suite, other than a handler's own. A summary that was stored earlier may lack them. */
  readonly doubts?: readonly { readonly kind: string; readonly message: string; readonly anchor: Anchor }[];
}

export interface ReplaySummary {
  readonly file: string;
  /** The text that was replayed. */
  readonly source: string;
  /** For each call in turn. */
  readonly outcomes: readonly { readonly label: string; readonly detail: string | undefined }[];
  readonly problems: readonly { readonly line: number; readonly column: number; readonly message: string }[];
  /** Why it is not taken for fixed, though its violation is gone. */
  readonly unconfirmed?: ReplaySummary["problems"][number];
}

export interface ServerOptions {
  /** Where the server writes the declarations that the TypeScript plugin hands to suites. */
  readonly typesFolder?: string;
}

export interface ToServer {
  "squall/suiteRan": { input: SuiteSummary; output: null };
  "squall/replayed": { input: ReplaySummary; output: null };
  /** Answers once all that it has been told of is in a `squall/catalogue`. */
  "squall/settle": { input: { rescan: boolean }; output: null };
  /** The likeliest functions, in Rust or Solidity, for a contract call. `code` is the file that was deployed. */
  "squall/contractFunction": {
    input: { root: string; code: string | undefined; name: string; parameters: readonly string[] };
    output: Site[];
  };
  /** A warning for each Wasm that is older than its source. */
  "squall/staleWasm": { input: { root: string; wasm: readonly string[] }; output: string[] };
}

export interface FromServer {
  "squall/catalogue": CatalogueChange;
}

/** The extension's commands that lenses invoke, and their arguments. */
export interface LensCommands {
  "squall.fuzz": [targets: readonly TestSelection[]];
  "squall.replaySeed": [targets: readonly TestSelection[]];
  "squall.replay": [file: string];
  "squall.debug": [file: string];
  "squall.confirm": [file: string];
  "squall.showPanel": [];
}
