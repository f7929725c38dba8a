// Puts code of Squall's own on the ledger: at the address that follows from its name, or in place of another contract.
import { SuiteError } from "../../../core/errors.js";
import { addressToXdr } from "../address.js";
import { createClient } from "../client.js";
import { addressFor, create, NO_CONSTRUCTOR } from "../create.js";
import type { SetUp } from "../set-up.js";
import { CONSTRUCTOR, ContractSpec } from "../spec/contract-spec.js";
import { renameExport } from "./shipped/rename-export.js";

/** The host runs a constructor only in a new contract, so in another's place it is exported under this name. */
const SET_UP_FUNCTION = "squall_set_up";

export interface OwnCode {
  readonly code: Buffer;
  readonly spec: ContractSpec;
  /** What to call it in a message. */
  readonly label: string;
  /** The name of a mock whose functions are a suite's TypeScript. */
  readonly custom?: string;
}

/** A report has the code, since no file of the user's does. */
export function uploadOwnCode(setUp: SetUp, { code, spec, label, custom }: OwnCode): Buffer {
  const hash = setUp.chain.upload(label, code, spec);
  const ofMock = custom === undefined ? {} : { mock: custom };
  setUp.note({ kind: "upload", hash: hash.toString("hex"), stand_in: code.toString("base64"), ...ofMock });
  return hash;
}

/** @param at The contract whose place it is to take. */
export function placeOwnCode(
  setUp: SetUp,
  name: string,
  own: OwnCode,
  args: object,
  at: string | undefined,
): { readonly address: string; readonly hash: Buffer } {
  const { chain } = setUp;
  if (at === undefined) {
    const hash = uploadOwnCode(setUp, own);
    create(chain, name, hash, own.spec, args);
    return { address: addressFor(chain, name), hash };
  }
  if (!chain.fetcher.executable(at)?.length)
    throw new SuiteError(`there is no Wasm contract at ${at}, whose place ${name} could take`);
  const hash = uploadOwnCode(setUp, { ...own, code: renameExport(own.code, CONSTRUCTOR, SET_UP_FUNCTION) });
  chain.sandbox.setExecutable(addressToXdr(at), hash);
  setUp.note({ kind: "upgrade", contract: at, hash: hash.toString("hex") });
  const entry = { ...(own.spec.functions.get(CONSTRUCTOR) ?? NO_CONSTRUCTOR), name: SET_UP_FUNCTION };
  const spec = new ContractSpec([{ function_v0: entry }]);
  for (const [type, shape] of own.spec.types) spec.types.set(type, shape);
  createClient(chain, { name, address: at }, spec)[SET_UP_FUNCTION]?.(args);
  return { address: at, hash };
}
