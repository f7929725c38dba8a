import * as z from "zod";
import type { AuthorizedCall } from "../../../core/chain/call.js";
import { Misuse, Refusal, SuiteError } from "../../../core/errors.js";
import { asParticipant, type Identity } from "../../../core/chain/participant.js";
import { declaredName } from "../../../core/suite/suite-builder.js";
import { rejectPromise } from "../../../core/synchronous.js";
import { brief } from "../../../core/validate.js";
import type { Address } from "../client.js";
import { addon } from "../sandbox/addon.js";
import { XdrWriter } from "../sandbox/xdr.js";
import type { SetUp } from "../set-up.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { encodeValue, Val } from "../spec/encode.js";
import type { Type } from "../spec/entries.js";
import type { Account } from "./actor.js";
import { contextsOf } from "./invocation.js";
import type { Signer } from "./keyring.js";
import { viaFactory } from "./via.js";

export interface SignRequest {
  /** The 32 bytes that `__check_auth` will get. */
  readonly payload: Buffer;
  /** The calls that are being authorised, as `__check_auth` will list them. The first is the root of their tree. */
  readonly contexts: readonly AuthorizedCall[];
  /** Has another actor sign too, for an account whose `__check_auth` calls `require_auth_for_args` with these. */
  readonly delegate: (signer: Address, args: readonly Val[]) => void;
}

export interface AccountOptions {
  /** Returns the signature that `__check_auth` takes, spelled as any argument. It may read the ledger and ghosts. */
  readonly sign: (request: SignRequest) => unknown;
  /** A second way to sign for one contract needs a name of its own. */
  readonly name?: string;
}

export const accountOptions = z.strictObject({
  sign: z.custom<AccountOptions["sign"]>((sign) => typeof sign === "function", "expected a function"),
  name: declaredName.optional(),
});

export function signatureTypeOf(name: string, spec: ContractSpec): Type {
  const type = spec.functions.get("__check_auth")?.inputs[1]?.type;
  if (type) return type;
  const functions = spec.callable.map((entry) => entry.name).join(", ");
  throw new SuiteError(
    `world.account expected a custom account, which exports __check_auth. ${name} has only: ${functions}`,
  );
}

export function createCustomAccount(
  setUp: SetUp,
  identity: Identity,
  spec: ContractSpec,
  options: AccountOptions,
): Account {
  const type = signatureTypeOf(identity.name, spec);
  const place = `\`sign\` of ${options.name ?? identity.name}`;
  const xdrOf = (arg: unknown): Uint8Array => {
    if (arg instanceof Val) return arg.xdr;
    throw new Misuse(
      `${place}: delegate takes values made with encode(contract, typeName, value), and got ${brief(arg)}`,
    );
  };
  const signer: Signer = ({ payload, invocation, delegate }) => {
    const request: SignRequest = {
      payload,
      contexts: contextsOf(invocation),
      delegate: (other, args) => {
        delegate(other, args.map(xdrOf));
      },
    };
    let signature: unknown;
    try {
      signature = rejectPromise(options.sign(request), place);
    } catch (thrown) {
      // It must not pass for a refusal of the call that was to be signed.
      throw thrown instanceof Refusal ? new Misuse(`${place} made a call that failed: ${thrown.message}`) : thrown;
    }
    const out = new XdrWriter();
    encodeValue(out, signature, signature instanceof Val ? "val" : type, spec, place);
    return addon().canonicalValue(out.finish());
  };
  if (options.name !== undefined) {
    return viaFactory(setUp, identity)({ keys: [], name: options.name, traits: [], createSigner: () => signer });
  }
  const account = asParticipant({ ...identity }, identity);
  setUp.chain.keyring.add(account, signer);
  return account;
}
