// Who sends a call, and with how much ether.
import type { Scope } from "../../../core/chain/chain.js";
import { nameOf } from "../../../core/chain/stage.js";
import { Misuse } from "../../../core/errors.js";
import { brief, suggest } from "../../../core/validate.js";
import { isRecord } from "../../../core/values/plain-data.js";
import { type Address, canonicalAddress, EXPECTED_ADDRESS, ZERO_ADDRESS } from "../address.js";
import { MAX_WORD } from "../hex.js";

export interface CallOptions {
  /**
   * The sender. By default it is the step's actor, `world.deployer` in set-up, and the zero address in a read such as
   * an invariant's. A step may send only as its actor or as one of its handler's `signers`. A view may be anyone's.
   */
  readonly from?: Address;
  /** The wei to send with it. */
  readonly value?: bigint;
}

export interface CheckedCallOptions {
  readonly from: string | undefined;
  readonly value: bigint;
}

const NO_OPTIONS: CheckedCallOptions = { from: undefined, value: 0n };
const OPTION_NAMES = ["from", "value"];

/** A wrong argument of a world's method counts against the suite as a contract's does. */
export function requireAddress(value: unknown, place: string): string {
  const address = canonicalAddress(value);
  if (address === undefined) throw new Misuse(`${place}: expected ${EXPECTED_ADDRESS}, and got ${brief(value)}`);
  return address;
}

export function requireWord(value: unknown, place: string): bigint {
  if (typeof value === "bigint" && value >= 0n && value <= MAX_WORD) return value;
  throw new Misuse(`${place}: expected a bigint from 0 to 2^256 - 1, and got ${brief(value)}`);
}

export function checkCallOptions(options: unknown, place: string, names = OPTION_NAMES): CheckedCallOptions {
  if (options === undefined) return NO_OPTIONS;
  if (!isRecord(options))
    throw new Misuse(`${place}: expected options such as { ${names.join(", ")} }, and got ${brief(options)}`);
  for (const key in options) {
    if (!names.includes(key)) throw new Misuse(`${place} has no option "${key}". ${suggest(key, names)}`);
  }
  // An option that is there and undefined is likelier a misspelt field than a wish for the default.
  return {
    from: "from" in options ? requireAddress(options.from, `${place}: from`) : undefined,
    value: "value" in options ? requireWord(options.value, `${place}: value`) : 0n,
  };
}

export function defaultSender({ signers, access }: Scope, deployer: string, place: string): string {
  if (signers) return requireAddress(signers[0], `the sender of ${place}`);
  return access === "read" ? ZERO_ADDRESS : deployer;
}

/** A report says that the actor took the step, so a step may not act as someone else unannounced. */
export function requireSigner({ signers }: Scope, from: string, place: string): void {
  if (!signers || signers.some((signer) => canonicalAddress(signer) === from)) return;
  const advice = "Add it to the handler's `signers`, or leave out a probe's `from`.";
  throw new Misuse(`${place} cannot be sent from ${nameOf(from)}, who does not sign here. ${advice}`);
}
