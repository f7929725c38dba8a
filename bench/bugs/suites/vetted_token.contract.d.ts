// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface VettedToken {
  allowance(args: { from: Address; spender: Address }): bigint;
  apply(args: { holder: Address }): void;
  approve(args: { from: Address; spender: Address; amount: bigint; expiration_ledger: number }): void;
  balance(args: { id: Address }): bigint;
  burn(args: { from: Address; amount: bigint }): void;
  burn_from(args: { spender: Address; from: Address; amount: bigint }): void;
  certify(args: { holder: Address; pass: boolean }): void;
  decimals(): number;
  declare(args: { holder: Address; sanctioned: boolean }): void;
  level(args: { holder: Address }): number;
  name(): string;
  officer(): string;
  screen(args: { holder: Address; pass: boolean }): void;
  symbol(): string;
  total_supply(): bigint;
  transfer(args: { from: Address; to: Address; amount: bigint }): void;
  transfer_from(args: { spender: Address; from: Address; to: Address; amount: bigint }): void;
}

export interface VettedTokenConstructor { officer: Address; treasury: Address; supply: bigint }
