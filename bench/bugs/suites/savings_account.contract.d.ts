// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface SavingsAccount {
  account(args: { saver: Address }): Account | undefined;
  deposit(args: { saver: Address; amount: bigint }): void;
  open_account(args: { saver: Address; bank: number; product: number }): void;
  /** The fee is burned. */
  withdraw(args: { saver: Address; amount: bigint }): bigint;
}

export interface SavingsAccountConstructor { token: Address }

export interface Account { balance: bigint; rebate_bps: number }
