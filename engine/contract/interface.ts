// What a contract says of itself, in terms that any chain's types can be put in.

interface AnyForm {
  /** As the contract's own language spells the type, for messages. */
  readonly typeName?: string;
}

export interface IntegerForm extends AnyForm {
  readonly kind: "integer";
  readonly min: bigint;
  readonly max: bigint;
  /** Whether its values are given back as numbers, and not as bigints. A call takes either. */
  readonly isNarrow: boolean;
  /** What the type itself says that it measures. */
  readonly measures?: "time" | "duration";
}

export type Form = AnyForm &
  (
    | { readonly kind: "address"; readonly takesAliases?: boolean }
    | { readonly kind: "flag" }
    /** A call takes the sample. It is a poor guess for an untyped value, whose real type only the suite's author knows. */
    | {
        readonly kind: "other";
        readonly sample: unknown;
        readonly isUntyped: boolean;
        /** What to draw from, where the sample is not the only value. */
        readonly variants?: readonly unknown[];
        /**
         * The types that an untyped value may be given, the commonest first. A call then takes plain data for it:
         * `{ [name]: value }`, or undefined for an empty one.
         */
        readonly types?: readonly NamedForm[];
      }
    | { readonly kind: "text"; readonly pattern?: RegExp }
    | IntegerForm
    /** The length is undefined unless it is fixed. */
    | { readonly kind: "bytes"; readonly length: number | undefined }
    /** A call takes a case's name or its value, which is how it is given back. */
    | { readonly kind: "enum"; readonly cases: readonly string[]; readonly values: readonly (number | string)[] }
    | { readonly kind: "optional" | "list"; readonly item: Form }
    | { readonly kind: "map"; readonly key: Form; readonly item: Form }
    | { readonly kind: "tuple"; readonly items: readonly Form[] }
    /** A type may contain itself, so its parts are worked out when they are read. */
    | { readonly kind: "record"; readonly name: string; readonly fields: readonly NamedForm[] }
    /** A value is `{ tag }`, with `values` if the case has any. */
    | { readonly kind: "union"; readonly cases: ReadonlyMap<string, readonly Form[]> }
  );

export interface NamedForm {
  readonly name: string;
  readonly form: Form;
  /** Another name that a call may give it by. */
  readonly alias?: string;
}

export interface FunctionForm {
  readonly name: string;
  readonly inputs: readonly NamedForm[];
  /** What it returns when it succeeds, if anything. */
  readonly output: Form | undefined;
  /** Whether a call of it can carry the chain's own coin. */
  readonly isPayable?: boolean;
  /** These two go by its code's call graph, which may overstate. */
  readonly isView: boolean;
  readonly callsOthers: boolean;
  /** As do these, on a chain that can tell: whether it deploys a contract, and whether it checks a signature itself. */
  readonly creates?: boolean;
  readonly verifies?: boolean;
}

export interface ContractInterface {
  readonly functions: readonly FunctionForm[];
  readonly constructorInputs: readonly NamedForm[];
  /** Every struct that it declares. */
  readonly records: readonly Extract<Form, { kind: "record" }>[];
  readonly errors: readonly string[];
  /** The literals in its code. Compiled code has no types, so some are only what a literal could be. */
  readonly constants: { readonly integers: readonly bigint[]; readonly texts: readonly string[] };
}
