// Who must sign a function, going by whose authority its trial calls used.
import type { FunctionForm } from "../../../contract/interface.js";
import type { FunctionUsage } from "../../../contract/set-up-plan.js";
import { addressOf, isParticipant } from "../../../core/chain/participant.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { callerOf } from "../address-parameters.js";

/** One call, and whose signatures it asked for. One that was refused may have asked for more, had it gone on. */
export interface SignedCall {
  readonly args: Fields;
  readonly signers: ReadonlySet<unknown>;
}

export const addressIn = (value: unknown): unknown => (isParticipant(value) ? addressOf(value) : value);

/**
 * @param admins Each one's address, by its name.
 * @param checksSignatures Whether its code can ask for a signature at all.
 */
export function signersOf(
  { inputs }: FunctionForm,
  calls: readonly SignedCall[],
  admins: ReadonlyMap<string, string>,
  checksSignatures: boolean,
): Pick<FunctionUsage, "signingParameters" | "signingAdmins"> {
  const signed = calls.filter(({ signers }) => signers.size > 0);
  if (signed.length === 0) {
    // If it never got far enough to ask, its likeliest caller is the best guess.
    const caller = checksSignatures && calls.length === 0 ? callerOf(inputs) : undefined;
    return { signingParameters: caller ? [caller.name] : [], signingAdmins: [] };
  }
  const alwaysSigned = inputs
    .map(({ name }) => name)
    .filter((name) => signed.every(({ args, signers }) => signers.has(addressIn(args[name]))));
  const wereAlwaysEqual = (left: string, right: string): boolean =>
    signed.every(({ args }) => addressIn(args[left]) === addressIn(args[right]));
  // Of two that always had the same address, only one need be the signer.
  const signingParameters = alwaysSigned.filter(
    (name, at) => !alwaysSigned.slice(0, at).some((earlier) => wereAlwaysEqual(earlier, name)),
  );
  const mostlySignsUnnamed = (address: string): boolean => {
    const unnamed = signed.filter(
      ({ args, signers }) => signers.has(address) && !signingParameters.some((it) => addressIn(args[it]) === address),
    );
    return unnamed.length > signed.length / 2;
  };
  const signingAdmins = [...admins].filter(([, address]) => mostlySignsUnnamed(address)).map(([name]) => name);
  return { signingParameters, signingAdmins };
}
