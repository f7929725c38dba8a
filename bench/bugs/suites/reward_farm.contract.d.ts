// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface RewardFarm {
  claim(args: { user: Address }): bigint;
  initialize(args: { admin: Address; token: Address }): void;
  notify_reward(args: { amount: bigint }): void;
  stake(args: { user: Address; amount: bigint }): void;
  total_staked(): bigint;
  unstake(args: { user: Address; amount: bigint }): void;
  /** The user's record, brought up to date. */
  user_info(args: { user: Address }): UserInfo;
}

export type RewardFarmConstructor = Record<string, never>;

export interface UserInfo { accrued: bigint; index: bigint; staked: bigint }
