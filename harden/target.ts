// What the campaign asks of each thing that reads input.

export type Outcome =
  /** @param digest What was read. It must be the same each time. */
  { readonly digest: unknown } | { readonly refusals: readonly string[] };

export interface Target {
  /** Valid inputs. Those past a profile's size are left out. */
  readonly seeds: readonly Uint8Array[];
  /** What has a meaning of its own in this kind of input. */
  readonly delimiters: readonly Uint8Array[];
  /** An input that is nested about this deep. */
  readonly nested: (depth: number) => Uint8Array;
  /** It throws where a property is broken: a crash, a failed round trip, or an oracle that disagrees. */
  readonly evaluate: (input: Buffer) => Outcome | Promise<Outcome>;
  readonly close?: () => Promise<void>;
}

/** @param isPlanted Whether to put a fault into what is under test, for the campaign to catch. */
export type MakeTarget = (isPlanted: boolean) => Target | Promise<Target>;

export const TARGETS = [
  "repro",
  "discovery",
  "codec",
  "spec",
  "instrumenter",
  "mutation",
  "snapshot",
  "test-snapshot",
  "report",
  "stored-run",
  "sandbox",
  "rpc",
  "messages",
  "dep-info",
  "rust",
  "probes",
  "model-reply",
  "solidity",
  "artifact",
  "abi-data",
  "evm-fork",
  "payload",
  "algod",
] as const;
export type TargetName = (typeof TARGETS)[number];

export const loadTarget = async (name: TargetName, isPlanted = false): Promise<Target> =>
  ((await import(`./targets/${name}.ts`)) as { target: MakeTarget }).target(isPlanted);

export const texts = (...all: readonly string[]): Buffer[] => all.map((text) => Buffer.from(text));

export const JSON_DELIMITERS = texts(
  "{",
  "}",
  "[",
  "]",
  '"',
  ",",
  ":",
  "\\",
  "null",
  "-",
  "9",
  "e9",
  "\\ud800",
  "true",
);

/** XDR's lengths, tags and edges. */
export const XDR_DELIMITERS = ["00000000", "00000001", "ffffffff", "7fffffff", "80000000", "00000010", "00000011"].map(
  (hex) => Buffer.from(hex, "hex"),
);

/** A list within a list, as the XDR of a value. */
export const nestedVec = (depth: number): Buffer =>
  Buffer.from(`${"000000100000000100000001".repeat(depth)}00000001`, "hex");

/** Gives the message of an error that the addon raised, and throws any other again. */
export function addonRefusal(thrown: unknown): Outcome {
  if ((thrown as { code?: string }).code !== "GenericFailure") throw thrown;
  return { refusals: [(thrown as Error).message] };
}
