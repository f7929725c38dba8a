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

/** A file's suites, one of them, or one invariant or check of that. A contract is its manifest and its package's name. */
export interface TestSelection {
  readonly file: string;
  readonly suite?: string;
  readonly invariant?: string;
  /** What `--focus` is to be given. */
  readonly focus?: string;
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

/** A crate that builds a contract, which is fuzzed with no suite. */
export interface ContractEntry extends Named {
  /** Its manifest. */
  readonly file: string;
  /** The name of its Wasm. */
  readonly library: string;
  /** The folder of its Cargo workspace. */
  readonly root: string;
  /** Whether it is there only for other crates' tests. */
  readonly isDouble: boolean;
  /** The sources and manifests of it, and of the contracts that it last ran with. */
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
  readonly contracts: readonly ContractEntry[];
  readonly repros: readonly ReproEntry[];
  readonly removed: readonly string[];
  /** The files whose results are out of date, as they or their inputs were edited. */
  readonly outdated: readonly string[];
}

export interface ViolationSummary extends Pick<Violation, "kind" | "source" | "warning"> {
  readonly message: string;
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
  /** Of those files as they were when it ran. A summary that was stored earlier may lack them. */
  readonly digests?: Readonly<Record<string, string>>;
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

/** A contract as it is on disk when a run begins. */
export interface SavedContract {
  /** Its manifest. */
  readonly file: string;
  /** It changes with the code that its Wasm is built from. */
  readonly digest: string;
  readonly functions: readonly Named[];
  /** Stands for any function that is not in its text. */
  readonly fallback: Site;
}

/** The digests of the contracts that ran together, by their manifests. */
export type CodeDigests = Readonly<Record<string, string>>;

/** A function, by its contract's manifest and its name. It is found again by these after edits. */
export interface FunctionAddress {
  readonly file: string;
  readonly function: string | undefined;
}

export interface ContractFindingSummary extends Pick<Violation, "source" | "warning"> {
  readonly function: string | undefined;
  /** Whether the function was found in the text. If so, the finding goes when the function does. */
  readonly isInText: boolean;
  readonly message: string;
  readonly code: CodeDigests;
  /** The line of its trap, and then those that led there. */
  readonly trap: readonly { readonly text: string; readonly anchor: Anchor }[];
  readonly steps: readonly { readonly text: string; readonly called: FunctionAddress | undefined }[];
}

export interface FunctionRate {
  readonly name: string;
  readonly calls: number;
  readonly successes: number;
  /** Why so few succeeded, if few did. */
  readonly remark: string | undefined;
}

/** What the last run of a contract showed, over all of its reports. */
export interface ContractSummary {
  /** Its manifest. */
  readonly file: string;
  readonly code: CodeDigests;
  readonly rates: readonly FunctionRate[];
  readonly findings: readonly ContractFindingSummary[];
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
  "squall/contractRan": { input: ContractSummary; output: null };
  /** Those of one Cargo workspace. */
  "squall/savedContracts": { input: { root: string }; output: SavedContract[] };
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
  "squall.mutate": [targets: readonly TestSelection[]];
  "squall.replaySeed": [targets: readonly TestSelection[]];
  "squall.replay": [file: string];
  "squall.debug": [file: string];
  "squall.confirm": [file: string];
  "squall.showPanel": [];
}
