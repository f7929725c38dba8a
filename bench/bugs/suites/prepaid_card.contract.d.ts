// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface PrepaidCard {
  cash_out(args: { holder: Address; value: bigint }): void;
  credit(args: { holder: Address }): bigint;
  pay(args: { payer: Address; payee: Address; value: bigint }): void;
  top_up(args: { holder: Address; value: bigint }): void;
}

export interface PrepaidCardConstructor { asset: Address }
