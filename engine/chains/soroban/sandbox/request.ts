// One call, as sandbox/src/request.rs reads it.
import { addressToXdr } from "../address.js";
import { XdrWriter } from "./xdr.js";

export interface Terms {
  readonly commit: boolean;
  readonly trace: boolean;
  /** The account that submits the transaction, and so signs it. */
  readonly source: string;
  /** Undefined when everyone signs. */
  readonly signers: readonly string[] | undefined;
  /** A draft says what its signers must sign. A provisional call is dropped if it asks them for more. */
  readonly auth: "recorded" | "draft" | { readonly entries: readonly Uint8Array[]; readonly provisional: boolean };
}

/** Writes a HostFunction. */
export type HostFunction = (out: XdrWriter) => void;

const INVOKE_CONTRACT = 0;
const UPLOAD_WASM = 2;
const CREATE_CONTRACT_V2 = 3;
const RECORDED = 0;
const DRAFT = 1;
const PROVISIONAL = 2;
const ENFORCED = 3;
const FROM_ADDRESS = 0;
const FROM_ASSET = 1;
const EXECUTABLE_WASM = 0;
const EXECUTABLE_STELLAR_ASSET = 1;

/** A HostFunction completes the request. */
export function writeTerms(out: XdrWriter, { commit, trace, source, signers, auth }: Terms): void {
  out
    .bool(commit)
    .bool(trace)
    .raw(addressToXdr(source))
    .bool(signers !== undefined);
  if (signers) {
    out.u32(signers.length);
    for (const signer of signers) out.raw(addressToXdr(signer));
  }
  if (typeof auth === "string") out.u32(auth === "draft" ? DRAFT : RECORDED);
  else {
    out.u32(auth.provisional ? PROVISIONAL : ENFORCED).u32(auth.entries.length);
    for (const entry of auth.entries) out.raw(entry);
  }
}

/** What starts a call of one function. Its arguments follow, as a list of values. */
export function invocationHead(contract: string, functionName: string): Buffer {
  return new XdrWriter().u32(INVOKE_CONTRACT).raw(addressToXdr(contract)).string(functionName).finish();
}

export function upload(code: Uint8Array): HostFunction {
  return (out) => out.u32(UPLOAD_WASM).bytes(code);
}

export function preimageFromAddress(deployer: string, salt: Uint8Array): Buffer {
  return new XdrWriter().u32(FROM_ADDRESS).raw(addressToXdr(deployer)).raw(salt).finish();
}

export function preimageFromAsset(asset: Uint8Array): Buffer {
  return new XdrWriter().u32(FROM_ASSET).raw(asset).finish();
}

/** What starts a deployment, of a Stellar Asset Contract if there is no hash. The constructor's arguments follow. */
export function creationHead(preimage: Uint8Array, wasmHash?: Uint8Array): Buffer {
  const out = new XdrWriter().u32(CREATE_CONTRACT_V2).raw(preimage);
  return (wasmHash ? out.u32(EXECUTABLE_WASM).raw(wasmHash) : out.u32(EXECUTABLE_STELLAR_ASSET)).finish();
}
