// A `.squall` file, parsed. Every part keeps its place, for errors and for an editor.
import type { Gap } from "../core/time/gap.js";

export const REPRO_VERSION = 1;
/** A reader that passed over `setup` lines would play the steps on another state, so a file with any is of this version. */
export const SET_UP_VERSION = 2;

/** Lines and columns count from 1, and columns in UTF-16 units. */
export interface Place {
  readonly offset: number;
  readonly line: number;
  readonly column: number;
}

export interface Span {
  readonly start: Place;
  readonly end: Place;
}

export interface Problem extends Span {
  readonly message: string;
}

export interface Text extends Span {
  readonly text: string;
}

export interface FieldNode {
  readonly name: Text;
  readonly value: ValueNode;
}

export type ValueNode = Span &
  (
    | { readonly kind: "literal"; readonly value: unknown }
    /** A contract that set-up did not name also has its address. */
    | { readonly kind: "name"; readonly name: string; readonly address: string | undefined }
    | { readonly kind: "list"; readonly items: readonly ValueNode[] }
    | { readonly kind: "record"; readonly fields: readonly FieldNode[] }
    | { readonly kind: "map"; readonly pairs: readonly (readonly [ValueNode, ValueNode])[] }
  );

export interface WaitNode extends Span {
  readonly kind: "wait";
  readonly gap: Gap;
}

export interface CallNode extends Span {
  readonly kind: "call";
  readonly actor: Text;
  readonly handler: Text;
  readonly args: readonly FieldNode[];
  /** What follows `->`. */
  readonly outcome: { readonly kind: Text; readonly error: Text | undefined } | undefined;
}

/** A `setup` line, other than a wait. */
export interface SetUpNode extends Span {
  readonly kind: "setup";
  readonly verb: Text;
  readonly subject: Text;
  /** For a line that is about one of the subject's functions. */
  readonly function: Text | undefined;
  readonly args: readonly FieldNode[];
  /** What follows the arguments, such as `by [admin]`. */
  readonly clauses: readonly FieldNode[];
}

/** A `found on` or `confirmed on` line. */
export interface BasisNode extends Span {
  /** By the name of the part. */
  readonly digests: ReadonlyMap<string, string>;
}

/** An `accept` line. */
export interface AcceptNode extends Span {
  /** The name of the invariant or the handler. */
  readonly source: Text;
  readonly upTo: bigint | undefined;
  readonly reason: string;
}

/** What could be read of a file. A line with an error is left out. */
export interface Repro {
  version: number | undefined;
  suite: { readonly name: Text; readonly from: Text } | undefined;
  readonly settings: FieldNode[];
  readonly setUp: (SetUpNode | WaitNode)[];
  readonly lines: (WaitNode | CallNode)[];
  /** The sources of the violations that `found` records, and of those that `expect` demands. */
  readonly found: Text[];
  readonly expected: Text[];
  /** Those of `found` that were only warnings. */
  readonly warned: Text[];
  readonly accepted: AcceptNode[];
  foundOn: BasisNode | undefined;
  confirmedOn: BasisNode | undefined;
  readonly comments: Text[];
  readonly problems: Problem[];
}
