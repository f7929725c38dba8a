// The context rules of an OpenZeppelin smart account, and which of them a signer would choose.
import type { AuthorizedCall } from "../../../core/chain/call.js";
import { Refusal, SuiteError } from "../../../core/errors.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { nameOf } from "../../../core/chain/stage.js";
import type { Contract } from "../client.js";
import { isActor } from "./actor.js";

export type RuleSigner =
  | { readonly tag: "Delegated"; readonly values: readonly [address: string] }
  | { readonly tag: "External"; readonly values: readonly [verifier: string, key: Buffer] };

/** As the account's `get_context_rule` returns it. Versions before 0.7 have no ids for signers and policies. */
export interface ContextRule {
  readonly id: number;
  readonly name: string;
  readonly context_type: { readonly tag: string; readonly values?: readonly unknown[] };
  readonly signers: readonly RuleSigner[];
  readonly signer_ids?: readonly number[];
  readonly policies: readonly string[];
  readonly policy_ids?: readonly number[];
  readonly valid_until: number | undefined;
}

export interface RuleReader {
  get_context_rules_count(): number;
  get_context_rule(args: { context_rule_id: number }): ContextRule;
}

const PASSKEY_BYTES = 65;
/** Ids are never used again, so those of removed rules must be stepped over. */
const LARGEST_RULE_ID = 100_000;

export function readRules(account: Contract<RuleReader>): ContextRule[] {
  const rules = [] as ContextRule[];
  const count = account.get_context_rules_count();
  for (let id = 0; rules.length < count; id++) {
    if (id > LARGEST_RULE_ID)
      throw new SuiteError(`${nameOf(account)} counts ${count} rules, and gives only ${rules.length}`);
    try {
      rules.push(account.get_context_rule({ context_rule_id: id }));
    } catch (thrown) {
      if (!(thrown instanceof Refusal) || thrown.error.kind !== "contract_error") throw thrown;
    }
  }
  return rules;
}

export const isPasskey = (key: Buffer): boolean => key.length >= PASSKEY_BYTES;

/** Whether this is the actor's address, its Ed25519 key, or its passkey with or without a credential id. */
export function isSignerOf(signer: RuleSigner, actor: Participant): boolean {
  if (signer.tag === "Delegated") return signer.values[0] === addressOf(actor);
  const [, key] = signer.values;
  return (
    isActor(actor) &&
    (isPasskey(key) ? actor.passkey.equals(key.subarray(0, PASSKEY_BYTES)) : actor.publicKey.equals(key))
  );
}

function covers({ context_type: { tag, values } }: ContextRule, { contract }: AuthorizedCall): boolean {
  return tag === "Default" || (contract === undefined ? tag !== "CallContract" : values?.[0] === contract);
}

/** The newest of the rules that suit best. One that will refuse is still chosen, so that the account says why. */
export function chooseRule(
  rules: readonly ContextRule[],
  context: AuthorizedCall,
  keys: readonly Participant[],
  ledger: number,
): ContextRule | undefined {
  const merit = (rule: ContextRule): number => {
    const held = rule.signers.filter((signer) => keys.some((key) => isSignerOf(signer, key))).length;
    const isEnough = rule.policies.length > 0 || held === rule.signers.length;
    const virtues = [
      held > 0,
      covers(rule, context),
      (rule.valid_until ?? ledger) >= ledger,
      isEnough,
      rule.context_type.tag !== "Default",
    ];
    return virtues.reduce((total, virtue) => total * 2 + Number(virtue), 0);
  };
  const merits = rules.map(merit);
  return rules[merits.lastIndexOf(Math.max(...merits))];
}
