// What `configure` takes on the EVM, besides the core's options.
import * as z from "zod";

export interface EvmLimits {
  /** For one transaction. The default is 16,777,216, as on Ethereum. */
  readonly gas: number;
  /** For one contract's deployed code. The default is 24,576, as on Ethereum. */
  readonly codeBytes: number;
}

export interface EvmOptions {
  /** The default is 31337. It must be set before anything is deployed. */
  readonly chainId?: number;
  readonly limits?: Partial<EvmLimits>;
  /**
   * Which of Solidity's `Panic` errors are findings. With "assert", the default, an overflow, a division by zero or an
   * index out of bounds is an ordinary refusal, since many contracts refuse that way. With "all" it is a panic too.
   */
  readonly solidityPanics?: "assert" | "all";
}

export const DEFAULT_CHAIN_ID = 31_337;
export const DEFAULT_LIMITS: EvmLimits = { gas: 2 ** 24, codeBytes: 24_576 };

export const chainIdSchema = z.int("expected a chain id from 1 to 2^53 - 1").min(1, "expected a chain id from 1");

export const evmOptionFields = {
  chainId: chainIdSchema.optional(),
  limits: z
    .strictObject({
      gas: z.int().min(21_000).max(1_000_000_000).optional(),
      codeBytes: z.int().min(1).max(1_000_000).optional(),
    })
    .optional(),
  solidityPanics: z.enum(["assert", "all"]).optional(),
};
