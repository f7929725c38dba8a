// Deploys an artifact, with the libraries that it needs.
import { createHash } from "node:crypto";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import type { Fields } from "../../core/values/plain-data.js";
import { type Artifact, type Hex, linkedCode } from "./artifacts/artifact.js";
import type { ChainSlot } from "./calls/call-target.js";
import type { EvmChain } from "./evm-chain.js";

export interface ContractCreation {
  readonly name: string;
  readonly slot: ChainSlot;
  readonly nonce: number;
  readonly from: string;
  readonly value: bigint;
  readonly isLibrary?: boolean;
}

/**
 * The nonce with which a contract of this name is deployed. With a count, adding a line to set-up would move every
 * later contract, and break the repros that hold the address of what one of them made.
 */
export function nonceFor(name: string): number {
  return createHash("sha256").update(name).digest().readUIntBE(0, 6);
}

/** Deploys it the first time that the chain needs it. */
function libraryAddress(chain: EvmChain, slot: ChainSlot, library: Artifact): Hex {
  const from = chain.deployer.address;
  const nonce = nonceFor(`library ${library.hash} on ${slot.index}`);
  const address = chain.sandbox.createdAddress(from, nonce);
  if (!chain.sandbox.account(slot.index, address).hasCode)
    create(chain, { name: library.name, slot, nonce, from, value: 0n, isLibrary: true }, library, {});
  return address as Hex;
}

export function create(chain: EvmChain, creation: ContractCreation, artifact: Artifact, args: object): void {
  const { name, slot, nonce, from, value, isLibrary } = creation;
  const abi = chain.codeBook.add(artifact);
  const place = `${name}.constructor`;
  if (artifact.creationCode === "0x")
    throw new SuiteError(`${artifact.name} has no code to deploy: it is an interface or an abstract contract`);
  const address = chain.sandbox.createdAddress(from, nonce);
  const target = { chain: slot, name, address, abi, function: abi.constructorFunction };
  const encoded = target.function.inputs.encode(args, place);
  chain.send({
    mode: "deploy",
    target,
    args: args as Fields,
    data: linkedCode(artifact, (library) => libraryAddress(chain, slot, library)).slice(2) + encoded,
    nonce,
    options: { from, value },
    place,
    creation: isLibrary
      ? undefined
      : { file: displayPath(artifact.files[0] ?? ""), name: artifact.name, args: encoded },
  });
}
