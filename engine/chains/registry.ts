// What the runner may know of the chains before a suite has chosen one. It is the only way from run/ to a chain.
import type { ChainOptions } from "../contract/overrides.js";
import { networkOptionFields, type NetworkOptions } from "./soroban/network.js";

/** The chains' own options that a run, or a repro's `with` line, may override. */
export type ChainFlags = Pick<NetworkOptions, "auth" | "credentials" | "ttl">;

export const chainFlagFields = {
  auth: networkOptionFields.auth,
  credentials: networkOptionFields.credentials,
  ttl: networkOptionFields.ttl,
};

/** Gathers the chains' options under `chain`, which only a driver looks into. */
export function withChainApart<Flags extends ChainFlags>(
  flags: Flags,
): Omit<Flags, keyof ChainFlags> & { chain: ChainOptions } {
  const { auth, credentials, ttl, ...rest } = flags;
  return { ...rest, chain: { auth, credentials, ttl } };
}
