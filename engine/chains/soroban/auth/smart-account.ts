import * as z from "zod";
import type { AuthorizedCall } from "../../../core/chain/call.js";
import { Misuse, SuiteError } from "../../../core/errors.js";
import {
  addressOf,
  asParticipant,
  identityOf,
  isParticipant,
  type Participant,
} from "../../../core/chain/participant.js";
import { declaredName } from "../../../core/suite/suite-builder.js";
import { brief, validate } from "../../../core/validate.js";
import type { Contract } from "../client.js";
import { addon } from "../sandbox/addon.js";
import { scval } from "../sandbox/scval.js";
import type { SetUp } from "../set-up.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { typeName } from "../spec/type-names.js";
import { type Account, type Actor, isActor } from "./actor.js";
import { signatureTypeOf } from "./custom-account.js";
import { contextsOf } from "./invocation.js";
import type { Signer } from "./keyring.js";
import { assertionOf } from "./passkey.js";
import { formatOf } from "./smart-account-format.js";
import {
  chooseRule,
  type ContextRule,
  isPasskey,
  isSignerOf,
  readRules,
  type RuleReader,
  type RuleSigner,
} from "./smart-account-rules.js";
import { type AccountActor, viaFactory } from "./via.js";

export interface ViaOptions {
  /**
   * The context rule to sign under: its id, its name, or a function that gives the id for each call that is being
   * authorised. By default it is the newest rule that has these keys and covers the call.
   */
  readonly rule?: number | string | ((context: AuthorizedCall) => number);
  /** The default joins the names of the account, the keys and the rule: `wallet.agent`. */
  readonly name?: string;
}

/** An OpenZeppelin smart account. It stands for its address, and signs only through `via`. */
export interface SmartAccount extends Account {
  /** The account as these actors sign for it, each as the Delegated, Ed25519 or passkey signer that its rules list. */
  via(actors: readonly Participant[] | Participant, options?: ViaOptions): AccountActor;
  /** Its context rules now. */
  rules(): ContextRule[];
  /** Those of a rule's signers that are this actor's address or keys. */
  signersOf(rule: ContextRule, actor: Participant): RuleSigner[];
}

const ruleId = z.int().min(0).max(0xffff_ffff);
const keysOption = z.array(z.custom<Participant>(isParticipant, "expected an actor"));
const viaOptions = z.strictObject({
  rule: z
    .union(
      [ruleId, z.string(), z.custom<(context: AuthorizedCall) => number>((rule) => typeof rule === "function")],
      "expected a rule's id or name, or a function",
    )
    .optional(),
  name: declaredName.optional(),
});

const signersOf: SmartAccount["signersOf"] = (rule, actor) =>
  rule.signers.filter((signer) => isSignerOf(signer, actor));

function signerToXdr({ tag, values: [address, key] }: RuleSigner): Buffer {
  return scval.vec([scval.symbol(tag), scval.address(address), ...(key ? [scval.bytes(key)] : [])]);
}

function signExternally(actor: Actor, key: Buffer, digest: Buffer): Buffer {
  return isPasskey(key) ? assertionOf(actor.name, digest) : actor.sign(digest);
}

export function createSmartAccount(setUp: SetUp, client: Contract, spec: ContractSpec): SmartAccount {
  const { chain } = setUp;
  const identity = identityOf(client);
  const type = signatureTypeOf(identity.name, spec);
  const format = formatOf(spec, type);
  if (!format) {
    const found = `the __check_auth of ${identity.name} takes ${typeName(type)}`;
    throw new SuiteError(
      `world.account expected an OpenZeppelin smart account, but ${found}. Say how it signs with world.account(contract, { sign }).`,
    );
  }
  const missing = ["get_context_rule", "get_context_rules_count"].find((name) => !spec.functions.has(name));
  if (missing) {
    throw new SuiteError(
      `world.account reads an OpenZeppelin account's rules, and ${identity.name} does not export ${missing}. Say how it signs with world.account(contract, { sign }).`,
    );
  }
  const rules = (): ContextRule[] => chain.reading(() => readRules(client as unknown as Contract<RuleReader>));

  const createSigner = (keys: readonly Participant[], rule: ViaOptions["rule"]): Signer => {
    const atFirst = rules();
    const idFor = (context: AuthorizedCall, present: readonly ContextRule[]): number => {
      if (rule === undefined) return chooseRule(present, context, keys, chain.now.ledger)?.id ?? 0;
      const id =
        typeof rule === "string"
          ? [...atFirst, ...present].findLast(({ name }) => name === rule)?.id
          : typeof rule === "number"
            ? rule
            : rule(context);
      if (ruleId.safeParse(id).success) return id as number;
      throw new Misuse(
        `${identity.name}.via: ${typeof rule === "string" ? `there is no rule "${rule}"` : `\`rule\` returned ${brief(id)}, which is no rule's id`}`,
      );
    };
    return ({ payload, invocation, delegate }) => {
      const present = rules();
      const ids = contextsOf(invocation).map((context) => idFor(context, present));
      const chosen = present.filter(({ id }) => ids.includes(id));
      const ruleIds = scval.vec(ids.map(scval.u32));
      const { digest, value } = format.challenge(identity.address, payload, ruleIds);
      const signatures = new Map<string, readonly [Buffer, Buffer]>();
      for (const key of keys) {
        // A key that is on no rule still signs, in the form that it once had: refusing it is the account's job.
        const forms = [chosen, present, atFirst]
          .map((some) => some.flatMap((it) => signersOf(it, key)))
          .find((found) => found.length > 0);
        for (const signer of forms ?? [{ tag: "Delegated", values: [addressOf(key)] } as const]) {
          const xdr = signerToXdr(signer);
          if (signatures.has(xdr.toString("hex"))) continue;
          if (signer.tag === "Delegated") delegate(key, [value]);
          const signature =
            signer.tag === "External" && isActor(key) ? signExternally(key, signer.values[1], digest) : Buffer.of();
          signatures.set(xdr.toString("hex"), [xdr, scval.bytes(signature)]);
        }
      }
      return addon().canonicalValue(format.wrap(scval.map([...signatures.values()]), ruleIds));
    };
  };

  const actorFor = viaFactory(setUp, identity);
  const via: SmartAccount["via"] = (actors, options = {}) => {
    const keys = validate(keysOption, [actors].flat(), `${identity.name}.via`);
    const { rule, name } = validate(viaOptions, options, `${identity.name}.via`);
    return actorFor({ keys, name, traits: [rule], createSigner: () => createSigner(keys, rule) });
  };
  return asParticipant({ ...identity, via, rules, signersOf }, identity);
}
