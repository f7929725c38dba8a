// The keys that stand for a suite's accounts on a network. Those that derive from names are everyone's, so none is used.
import { Keypair, StrKey } from "@stellar/stellar-sdk/base";
import { SuiteError } from "../../../core/errors.js";
import type { Report } from "../../../protocol/report.js";

export const PAYER_VARIABLE = "SQUALL_SECRET_KEY";

export interface NetworkKey {
  readonly name: string;
  readonly key: Keypair;
  /** The environment variable that gave it. Without one it is fresh, and is forgotten at the end. */
  readonly variable: string | undefined;
}

/** By the sandbox's address. The first pays for every transaction. */
export function keysFor({ setup, addresses }: Report, environment: NodeJS.ProcessEnv): Map<string, NetworkKey> {
  const accounts = setup.actions.flatMap((action) => (action.kind === "account" ? action.strkey : []));
  const keys = accounts.map((account, at): [string, NetworkKey] => {
    const name = at === 0 ? "the payer" : (addresses[account] ?? account);
    const variable = at === 0 ? PAYER_VARIABLE : `${PAYER_VARIABLE}_${name.toUpperCase().replace(/[^A-Z\d]+/g, "_")}`;
    const secret = environment[variable]?.trim();
    if (!secret) return [account, { name, key: Keypair.random(), variable: undefined }];
    if (!StrKey.isValidEd25519SecretSeed(secret))
      throw new SuiteError(`${variable} is not a secret key, which starts with S`, null);
    return [account, { name, key: Keypair.fromSecret(secret), variable }];
  });
  for (const [, one] of keys) {
    const [, namesake] = keys.find(([, other]) => other !== one && other.key.publicKey() === one.key.publicKey()) ?? [];
    if (namesake)
      throw new SuiteError(
        `${one.name} and ${namesake.name} need keys of their own, and both have that of ${one.variable ?? ""}`,
        null,
      );
  }
  return new Map(keys);
}
