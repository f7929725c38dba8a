import type { Fields } from "../../core/values/plain-data.js";
import type { SorobanChain } from "./chain.js";
import { contractAddress } from "./keys.js";
import { sha256 } from "./network.js";
import { creationHead, preimageFromAddress } from "./sandbox/request.js";
import { CONSTRUCTOR, type ContractSpec } from "./spec/contract-spec.js";
import { encodeArguments } from "./spec/encode.js";

export const NO_CONSTRUCTOR = { name: CONSTRUCTOR, doc: "", inputs: [], outputs: [] };

const preimageOf = (chain: SorobanChain, name: string): Buffer => preimageFromAddress(chain.setUpAccount, sha256(name));

/** A contract's address follows from its name. */
export const addressFor = (chain: SorobanChain, name: string): string =>
  contractAddress(chain.network, preimageOf(chain, name));

/** Deploys code that is uploaded. */
export function create(chain: SorobanChain, name: string, hash: Buffer, spec: ContractSpec, args: object): void {
  const entry = spec.functions.get(CONSTRUCTOR) ?? NO_CONSTRUCTOR;
  chain.call({ name, address: addressFor(chain, name), spec, entry }, args as Fields, (out) => {
    encodeArguments(
      out.raw(creationHead(preimageOf(chain, name), hash)),
      args,
      entry.inputs,
      spec,
      `the constructor of ${name}`,
    );
  });
}
