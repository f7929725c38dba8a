// What a report's calls did, read back from their XDR.
import { messageOf, SuiteError } from "../../../core/errors.js";
import type { CallReport, Report, StepReport } from "../../../protocol/report.js";
import { printable } from "../../../wording/text.js";
import { readAddress } from "../address.js";
import { sha256 } from "../network.js";
import { addon } from "../sandbox/addon.js";
import { XdrReader, XdrWriter } from "../sandbox/xdr.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { STELLAR_ASSET_SPEC } from "../spec/stellar-asset.js";
import { inspectWasm, readWasm } from "../wasm-file.js";
import { readTyped, type TypedValue } from "../spec/typed-value.js";
import { xdrOf } from "../reported.js";

export type EntryReference =
  | { readonly kind: "code"; readonly hash: string }
  | { readonly kind: "instance"; readonly owner: string }
  | { readonly kind: "persistent" | "temporary"; readonly owner: string; readonly key: TypedValue };

export type Operation =
  | { readonly kind: "invoke"; readonly args: readonly TypedValue[] }
  | {
      readonly kind: "deploy";
      readonly deployer: string;
      readonly salt: Buffer;
      readonly hash: string;
      readonly args: readonly TypedValue[];
    }
  /** The native asset has no issuer. */
  | { readonly kind: "asset"; readonly code: string; readonly issuer: string | undefined }
  | { readonly kind: "extend"; readonly entry: EntryReference; readonly ledgers: number };

const INVOKE_CONTRACT = 0;
const FROM_ADDRESS = 0;
const CONTRACT_CODE = 7;

/** A report is a file, so its XDR may be anything. */
function readRecorded<T>(base64: string, read: (input: XdrReader) => T): T {
  try {
    return read(new XdrReader(Buffer.from(base64, "base64")));
  } catch (error) {
    throw new SuiteError(
      `the report is damaged: the XDR "${base64.slice(0, 24)}…" cannot be read (${messageOf(error)})`,
      null,
    );
  }
}

export const entryOf = (ledgerKey: string): EntryReference => readRecorded(ledgerKey, readEntry);

function readEntry(input: XdrReader): EntryReference {
  if (input.u32() === CONTRACT_CODE) return { kind: "code", hash: input.raw(32).toString("hex") };
  const owner = readAddress(input);
  const key = readTyped(input);
  return key.kind === "other"
    ? { kind: "instance", owner }
    : { kind: input.bool() ? "persistent" : "temporary", owner, key };
}

export function operationOf(call: CallReport): Operation {
  const { operation, args } = call;
  const xdr = xdrOf(call);
  if (operation === "extend_ttl") return { kind: "extend", entry: entryOf(xdr.request), ledgers: Number(args.ledgers) };
  return readRecorded(xdr.request, readOperation);
}

function readOperation(input: XdrReader): Operation {
  const readArgs = (): TypedValue[] => input.list(() => readTyped(input));
  if (input.u32() === INVOKE_CONTRACT) {
    readAddress(input);
    input.string();
    return { kind: "invoke", args: readArgs() };
  }
  if (input.u32() === FROM_ADDRESS) {
    const deployer = readAddress(input);
    const salt = input.raw(32);
    // The kind of executable, which for a deployer's contract is Wasm.
    input.u32();
    const hash = input.raw(32);
    return { kind: "deploy", deployer, salt, hash: hash.toString("hex"), args: readArgs() };
  }
  const length = [0, 4, 12][input.u32()];
  if (!length) return { kind: "asset", code: "XLM", issuer: undefined };
  const code = input.raw(length).toString().replaceAll("\0", "");
  return { kind: "asset", code, issuer: addon().addressToStrkey(new XdrWriter().u32(0).raw(input.raw(36)).finish()) };
}

export function resultOf(call: CallReport): TypedValue | undefined {
  const { result } = xdrOf(call);
  return result === undefined ? undefined : readRecorded(result, readTyped);
}

export interface Code {
  readonly file: string;
  readonly spec: ContractSpec;
}

/**
 * By the hash that it had in the finding.
 * @param mayDiffer Whether a later build will do, as it will for a test that is to pass on one.
 */
export function codeOf({ wasm }: Report, mayDiffer = false): Map<string, Code> {
  return new Map(
    wasm.map(({ file, hash }) => {
      const { code, spec } = readWasm(file);
      if (mayDiffer || sha256(code).toString("hex") === hash) return [hash, { file, spec }];
      throw new SuiteError(
        `${file} has changed since this finding was made. Export its .squall file, or run the suite again.`,
        null,
      );
    }),
  );
}

/** A stand-in's code has no file, so the report holds it. */
export function standInOf({ setup }: Report, hash: string): Buffer | undefined {
  const upload = setup.actions.find((action) => action.kind === "upload" && action.hash === hash);
  return upload?.kind === "upload" && upload.stand_in ? Buffer.from(upload.stand_in, "base64") : undefined;
}

/** By hash, that of every stand-in and mock. */
export const carriedCodeOf = ({ setup }: Report): [string, Code][] =>
  setup.actions.flatMap((action): [string, Code][] => {
    if (action.kind !== "upload" || !action.stand_in) return [];
    const { spec } = readRecorded(action.stand_in, ({ buffer }) => inspectWasm(buffer));
    return [[action.hash, { file: "a stand-in or a mock", spec }]];
  });

/**
 * For whatever must make the starting state again outside Squall.
 * @param what Such as "a Rust test".
 * @param writesLedger Whether it can put entries in the ledger, and so load a test's state or swap code.
 */
export function requireRebuildable({ setup }: Report, what: string, writesLedger = false): void {
  const origin = setup.origins?.find(({ state }) => !writesLedger || state === undefined);
  const kinds = setup.actions.map(({ kind }) => kind);
  const [mock] = setup.actions.flatMap((action) => (action.kind === "upload" ? (action.mock ?? []) : []));
  const obstacle = [
    origin && `begins from a ${origin.kind}`,
    kinds.includes("twin") && "compares two ledgers",
    kinds.includes("upgrade") && !writesLedger && "swaps a contract's code with world.upgrade",
    mock !== undefined && `runs the mock ${printable(JSON.stringify(mock))} in TypeScript`,
  ].find(Boolean);
  if (obstacle)
    throw new SuiteError(`this suite ${obstacle}, which ${what} cannot. A .squall or .ts export can.`, null);
}

/** Undefined for code that a contract uploaded. */
export const specOf = (call: CallReport, code: ReadonlyMap<string, Code>): ContractSpec | undefined =>
  call.wasm === undefined ? STELLAR_ASSET_SPEC : code.get(call.wasm)?.spec;

/**
 * A step's calls, but for those that a refusal undid, with that refusal: nothing outside Squall can undo a call.
 * @param isLast Whether nothing comes after the step, so that it need not be undone.
 */
export function lastingCalls({ calls }: StepReport, isLast: boolean): CallReport[] {
  return calls.filter(
    (call, at) => isLast || !(call.rolled_back || (call.outcome.kind !== "success" && calls[at - 1]?.rolled_back)),
  );
}

/** Gives each name an identifier of its own, in lower case. */
export class Identifiers {
  private readonly taken: Set<string>;

  constructor(reserved: string) {
    this.taken = new Set(reserved.split(/\s+/));
  }

  claim(name: string, longest = 48): string {
    const base = (name.toLowerCase().match(/[a-z0-9]+/g) ?? ["unnamed"])
      .join("_")
      .slice(0, longest)
      .replace(/^\d/, "n$&");
    let identifier = base;
    for (let count = 2; this.taken.has(identifier); count++) identifier = `${base}_${count}`;
    this.taken.add(identifier);
    return identifier;
  }
}
