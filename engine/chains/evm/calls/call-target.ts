import type { AbiFunction, ContractAbi } from "../abi/contract-abi.js";

/** One of a world's chains. All their clocks advance together, so each keeps its distance from the first one's. */
export interface ChainSlot {
  /** Its place in the world, from 0. */
  readonly index: number;
  chainId: number;
  blocksAhead: number;
  secondsAhead: bigint;
}

/** What a transaction is sent to. Plain ether or raw data goes to no function. */
export interface CallTarget {
  readonly chain: ChainSlot;
  readonly name: string;
  readonly address: string;
  readonly abi: ContractAbi | undefined;
  readonly function: AbiFunction | undefined;
}
