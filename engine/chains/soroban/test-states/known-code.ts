// A file of Wasm, as something to hold a test's contracts against.
import type { CodeFile } from "../../../contract/usual-names.js";
import { sha256 } from "../network.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { wasmConstants } from "../wasm-constants.js";
import { readWasm } from "../wasm-file.js";
import { sectionsOf } from "../wasm-sections.js";

const DATA_SECTION = 11;

/** Its functions and the types that they and its storage use, without their docs and errors. */
export function signatureOf({ functions, types }: ContractSpec): string {
  const byName = ([left]: readonly [string, unknown], [right]: readonly [string, unknown]): number =>
    left < right ? -1 : 1;
  const shapes = [...types].filter(([, { kind }]) => kind !== "error_enum");
  return JSON.stringify([[...functions].sort(byName), shapes.sort(byName)], (key, value: unknown) => {
    if (key === "doc") return undefined;
    return value instanceof Map ? [...value] : value;
  });
}

export class KnownCode {
  readonly name: string;
  readonly hash: string;
  readonly spec: ContractSpec;
  readonly signature: string;
  readonly size: number;
  private readonly data: Buffer;
  private readonly answers: Map<string, boolean>;

  constructor({ name, path }: CodeFile) {
    const { code, spec } = readWasm(path);
    this.name = name;
    const { bodyStart = 0, end = 0 } = sectionsOf(code).find(({ id }) => id === DATA_SECTION) ?? {};
    this.data = code.subarray(bodyStart, end);
    this.size = code.length;
    this.hash = sha256(code).toString("hex");
    this.spec = spec;
    this.signature = signatureOf(spec);
    this.answers = new Map(wasmConstants(code).texts.map((text) => [text, true]));
  }

  /** Whether it can make this symbol. A short one is a number in its code, and a long one is among its data. */
  readonly knows = (symbol: string): boolean => {
    const answer = this.answers.get(symbol) ?? this.data.includes(symbol);
    this.answers.set(symbol, answer);
    return answer;
  };
}
