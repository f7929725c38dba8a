// The few read-only methods that a fork asks of an Ethereum JSON-RPC server. It can send nothing else.
import * as z from "zod";
import { RpcReader } from "../../../io/rpc-reader.js";
import { wordOf } from "../hex.js";
import type { EvmForkCache } from "./cache-file.js";

const quantity = z
  .string()
  .regex(/^0x[\da-f]{1,64}$/i)
  .transform(BigInt);
const count = quantity.transform(Number).pipe(z.int());
const code = z
  .string()
  .regex(/^0x[\da-f]*$/i)
  .refine((it) => it.length % 2 === 0);
const block = z.object({ number: count, hash: z.string(), timestamp: count });

export type BlockHead = Pick<EvmForkCache, "block" | "block_hash" | "timestamp">;

export class RpcClient extends RpcReader {
  chainId(): Promise<number> {
    return this.ask("eth_chainId", [], count, (id) => id);
  }

  latest(): Promise<BlockHead> {
    return this.ask("eth_getBlockByNumber", ["latest", false], block, ({ number, hash, timestamp }) => ({
      block: number,
      block_hash: hash,
      timestamp,
    }));
  }

  /** Undefined if the server has no such block. */
  hashOf(number: number): Promise<string | undefined> {
    return this.ask("eth_getBlockByNumber", [`0x${number.toString(16)}`, false], block.nullable(), (it) => it?.hash);
  }

  /** As the cache has it. */
  async entry(key: string, number: number): Promise<string> {
    const [address, slot] = key.split(" ");
    const at = `0x${number.toString(16)}`;
    if (slot !== undefined) return this.ask("eth_getStorageAt", [address, `0x${slot}`, at], quantity, wordOf);
    const parts = await Promise.all([
      this.ask("eth_getBalance", [address, at], quantity, wordOf),
      this.ask("eth_getTransactionCount", [address, at], quantity, wordOf),
      this.ask("eth_getCode", [address, at], code, (it) => it.slice(2).toLowerCase()),
    ]);
    return parts.join("");
  }
}
