// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Emitter {
  cancel_swap_backstop(): void;
  distribute(): bigint;
  drop(args: { list: readonly (readonly [Address, bigint])[] }): void;
  get_backstop(): string;
  get_last_distro(args: { backstop_id: Address }): bigint;
  get_queued_swap(): Swap | undefined;
  initialize(args: { blnd_token: Address; backstop: Address; backstop_token: Address }): void;
  queue_swap_backstop(args: { new_backstop: Address; new_backstop_token: Address }): void;
  swap_backstop(): void;
}

export type EmitterConstructor = Record<string, never>;

export interface Swap { new_backstop: string; new_backstop_token: string; unlock_time: bigint }
