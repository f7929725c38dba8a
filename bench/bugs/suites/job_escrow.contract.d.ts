// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface JobEscrow {
  answer(args: { id: number; concede: boolean }): void;
  appeal(args: { id: number; waive: boolean }): void;
  cancel(args: { id: number }): void;
  count(): number;
  decide_appeal(args: { id: number; for_worker: boolean }): void;
  deliver(args: { id: number }): void;
  job(args: { id: number }): Job | undefined;
  offer(args: { client: Address; worker: Address; amount: bigint }): number;
  respond(args: { id: number; accept: boolean }): void;
  review(args: { id: number; approve: boolean }): void;
  /** A ruling for the client takes effect only once the worker has had the chance to appeal. */
  rule(args: { id: number; for_worker: boolean }): void;
}

export interface JobEscrowConstructor { arbiter: Address; token: Address }

/** 0 is Offered. 1 is Working. 2 is Delivered. 3 is Rejected. 4 is Disputed. 5 is Ruled. 6 is Appealed. 7 is Closed. */
export type Stage = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7;

export interface Job { amount: bigint; client: string; stage: Stage; worker: string }
