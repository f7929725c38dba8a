// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface InvoiceBook {
  collect(args: { number: bigint }): bigint;
  invoice(args: { number: bigint }): Invoice | undefined;
  next_number(): bigint;
  pay(args: { payer: Address; number: bigint; amount: bigint }): void;
  raise(args: { seller: Address; face: bigint }): bigint;
}

export interface InvoiceBookConstructor { currency: Address }

/** 0 is Open. 1 is Paid. 2 is Discounted. 3 is Collected. */
export type State = 0 | 1 | 2 | 3;

export interface Invoice { face: bigint; paid: bigint; seller: string; state: State }
