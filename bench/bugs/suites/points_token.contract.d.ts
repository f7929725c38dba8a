// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface PointsToken {
  allowance(args: { from: Address; spender: Address }): bigint;
  approve(args: { from: Address; spender: Address; amount: bigint; expiration_ledger: number }): void;
  balance(args: { id: Address }): bigint;
  burn(args: { from: Address; amount: bigint }): void;
  burn_from(args: { spender: Address; from: Address; amount: bigint }): void;
  decimals(): number;
  mint(args: { to: Address; amount: bigint }): void;
  name(): string;
  symbol(): string;
  total_supply(): bigint;
  transfer(args: { from: Address; to: Address; amount: bigint }): void;
  transfer_from(args: { spender: Address; from: Address; to: Address; amount: bigint }): void;
}

export interface PointsTokenConstructor { admin: Address }
