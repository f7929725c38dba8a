// What a contract says of itself, in terms that any chain's types can be put in.

export type Form =
  | { readonly kind: "address" | "flag" | "other" }
  | { readonly kind: "text"; readonly pattern?: RegExp }
  | { readonly kind: "integer"; readonly min: bigint; readonly max: bigint }
  /** The length is undefined unless it is fixed. */
  | { readonly kind: "bytes"; readonly length: number | undefined }
  | { readonly kind: "enum"; readonly cases: readonly string[] }
  | { readonly kind: "optional" | "list"; readonly item: Form }
  | { readonly kind: "map"; readonly key: Form; readonly item: Form }
  | { readonly kind: "tuple"; readonly items: readonly Form[] }
  /** A type may contain itself, so its parts are worked out when they are read. */
  | { readonly kind: "record"; readonly name: string; readonly fields: readonly NamedForm[] }
  | { readonly kind: "union"; readonly cases: ReadonlyMap<string, readonly Form[]> };

export interface NamedForm {
  readonly name: string;
  readonly form: Form;
}

export interface FunctionForm {
  readonly name: string;
  readonly inputs: readonly NamedForm[];
  /** These two go by its code's call graph, which may overstate. */
  readonly isView: boolean;
  readonly callsOthers: boolean;
}

export interface ContractInterface {
  readonly functions: readonly FunctionForm[];
  /** Every struct that it declares. */
  readonly records: readonly Extract<Form, { kind: "record" }>[];
  readonly errors: readonly string[];
  /** The literals in its code. Compiled code has no types, so some are only what a literal could be. */
  readonly constants: { readonly integers: readonly bigint[]; readonly texts: readonly string[] };
}
