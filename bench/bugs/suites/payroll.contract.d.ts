// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Payroll {
  currency(): string;
  draw(args: { employee: Address }): bigint;
  owed(args: { employee: Address }): bigint;
  run_batch(args: { employer: Address; wages: readonly WageInput[] }): bigint;
}

export interface PayrollConstructor { currency: Address }

export interface WageInput { amount: bigint; employee: Address }
