// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface BridgeToken {
  allowance(args: { from: Address; spender: Address }): bigint;
  approve(args: { from: Address; spender: Address; amount: bigint; expiration_ledger: number }): void;
  balance(args: { id: Address }): bigint;
  bridge_in(args: { to: Address; amount: bigint }): void;
  /** A message for this chain needs no relayer, and is delivered at once. */
  bridge_out(args: { from: Address; chain: number; recipient: Address; amount: bigint }): void;
  burn(args: { from: Address; amount: bigint }): void;
  burn_from(args: { spender: Address; from: Address; amount: bigint }): void;
  decimals(): number;
  name(): string;
  supply(): bigint;
  symbol(): string;
  transfer(args: { from: Address; to: Address; amount: bigint }): void;
  transfer_from(args: { spender: Address; from: Address; to: Address; amount: bigint }): void;
}

export interface BridgeTokenConstructor { relayer: Address }
