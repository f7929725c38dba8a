// Puts a test's state on a ledger, with the code of today's files in place of the test's.
import { gunzipSync, gzipSync } from "node:zlib";
import type { CodeFile } from "../../../contract/usual-names.js";
import type { Stage } from "../../../core/chain/stage.js";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { suggest } from "../../../core/validate.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { sha256 } from "../network.js";
import { loadSnapshotBytes } from "../origins/snapshot.js";
import { XdrReader, XdrWriter } from "../sandbox/xdr.js";
import type { SetUp } from "../set-up.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { decodeValue } from "../spec/decode.js";
import { inspectWasm, readWasm, STELLAR_ASSET, type Wasm } from "../wasm-file.js";
import type { World } from "../world.js";
import { testNameOf } from "./find-snapshots.js";
import { writeValue } from "./json-values.js";
import { KnownCode } from "./known-code.js";
import { CodeMatcher } from "./match-code.js";
import { LARGEST_SNAPSHOT, readState } from "./sift.js";
import { type JsonCall, readSnapshotJson, UnfitSnapshot, whyUnfit, writeSnapshotJson } from "./snapshot-json.js";
import { asStateFile, type StateFile } from "./state-file.js";
import { contractsIn } from "./stored-contracts.js";

export interface DecodedCall extends Omit<JsonCall, "args"> {
  readonly args: Fields;
}

function explaining<T>(label: string, read: () => T): T {
  try {
    return read();
  } catch (thrown) {
    throw new SuiteError(`${label} ${whyUnfit(thrown)}`);
  }
}

/** @param packed As a plan has it. */
export function unpackState(packed: Uint8Array): StateFile {
  return explaining("the state that set-up carries", () => {
    let bytes: Buffer;
    try {
      bytes = gunzipSync(packed, { maxOutputLength: LARGEST_SNAPSHOT });
    } catch (error) {
      throw new UnfitSnapshot(`is damaged: ${messageOf(error)}`);
    }
    const state = asStateFile(readSnapshotJson(bytes, true));
    if (!state) throw new UnfitSnapshot("is not one that Squall wrote");
    return state;
  });
}

export function stateAt(path: string, files: readonly CodeFile[]): ReturnType<typeof readState> {
  const matcher = new CodeMatcher(files.map((file) => new KnownCode(file)));
  return explaining(displayPath(path), () => readState({ path, test: { name: testNameOf(path) } }, matcher));
}

/** The code that a contract of the state runs. @param ofFile Gives that of one of the files, by its name. */
export function wasmIn(state: StateFile, address: string, ofFile: (code: string) => Wasm): Wasm | undefined {
  const contract = contractsIn(state).find((it) => it.address === address);
  if (contract?.hash === undefined) return contract && STELLAR_ASSET;
  const name = state.cast.code[contract.hash];
  if (name !== undefined) return ofFile(name);
  const hex = state.entries.find(({ data }) => data.contract_code?.hash === contract.hash)?.data.contract_code?.code;
  return hex ? inspectWasm(Buffer.from(hex, "hex")) : undefined;
}

/** Undefined if the contract authorised other arguments than the function's own, or takes others now. */
function decodeCall(call: JsonCall, spec: ContractSpec | undefined): DecodedCall | undefined {
  const inputs = spec?.functions.get(call.function)?.inputs;
  if (inputs?.length !== call.args.length) return undefined;
  try {
    const fields = inputs.map(({ name, type }, at): [string, unknown] => {
      const out = new XdrWriter();
      writeValue(out, call.args[at]);
      return [name, decodeValue(new XdrReader(out.finish()), type, spec)];
    });
    return { ...call, args: Object.fromEntries(fields) };
  } catch {
    // A call is only a hint, and the state is as good without it.
    return undefined;
  }
}

export interface StateSite {
  readonly setUp: SetUp;
  readonly stage: Stage;
  readonly world: World;
}

/**
 * @param label What to call it in a report.
 * @returns The calls that the test made, from which later arguments are drawn too.
 */
export function loadState(
  { setUp, stage, world }: StateSite,
  state: StateFile,
  files: readonly CodeFile[],
  label: string,
): DecodedCall[] {
  const { chain } = setUp;
  const { cast } = state;
  const pathOf = (code: string): string => {
    const path = files.find(({ name }) => name === code)?.path;
    const names = files.map(({ name }) => name);
    if (path === undefined) throw new SuiteError(`${label} needs the Wasm of ${code}. ${suggest(code, names)}`);
    return path;
  };
  const paths = new Map(Object.entries(cast.code).map(([hash, code]) => [hash, pathOf(code)]));
  let text = writeSnapshotJson(state);
  // It is taken first, so that a change to the code is not taken for another state.
  const hash = sha256(text).toString("hex");
  // A factory also stores the hash of what it will deploy.
  for (const [old, path] of paths)
    text = text.replaceAll(`"${old}"`, `"${sha256(readWasm(path).code).toString("hex")}"`);
  const bytes = Buffer.from(text);
  const told = { hash, test: cast.test, state: gzipSync(bytes).toString("base64"), notes: cast.notes };
  loadSnapshotBytes(setUp, bytes, label, told);

  for (const path of new Set(paths.values())) world.upload(path);
  for (const { address, hash: old = "" } of explaining(label, () => contractsIn(state))) {
    if (paths.has(old))
      setUp.note({ kind: "upgrade", contract: address, hash: world.wasmHash(address)?.toString("hex") ?? "" });
  }
  for (const address of [...cast.admins, ...cast.users]) chain.directory.people.add(address);
  const calls = state.calls.flatMap((call) => decodeCall(call, chain.directory.codeAt(call.contract)?.spec) ?? []);
  for (const { signer, args, ...called } of calls) {
    const call = { ...called, auth: [{ signer }], now: chain.now, storage: [], events: [] };
    stage.lastAccepted = { call, args, returned: undefined, previous: stage.lastAccepted };
  }
  return calls;
}
