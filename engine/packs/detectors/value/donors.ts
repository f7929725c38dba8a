// The ways in which anyone might add to what a pool's shares are worth.
import type { FunctionForm } from "../../../contract/index.js";
import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { isAmount, scalarsOf } from "../../arguments.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import type { Attack } from "./attack.js";
import { likelyCall } from "./likely-calls.js";

export interface Donation {
  /** Such as "by a plain transfer". */
  readonly how: string;
  /** Gives so much of each token, and tells whether that worked. */
  readonly make: (attack: Attack, amount: bigint) => boolean;
}

const mayAddValue = ({ name, isView, creates }: FunctionForm): boolean =>
  !isView && !creates && !says(name, "exit", "trades", "administration", "initializer", "token's own function");

/** For the step's deposit: a transfer, a transfer and then a call that counts it in, or a call that takes a gift. */
export function donationsFor({ checked, call }: JudgedStep): Donation[] {
  const tokens = call.payments.map(({ token }) => token);
  const keeperOf = (token: string): string =>
    call.flows.find((flow) => flow.token === token && flow.change > 0n && checked.members.has(flow.holder))?.holder ??
    checked.address;
  const transfer: Donation["make"] = (attack, amount) =>
    tokens.every((token) => attack.send(token, attack.attacker, keeperOf(token), amount));

  const keepers = new Set([checked, ...tokens.flatMap((token) => checked.members.get(keeperOf(token)) ?? [])]);
  const byCalls = [...keepers].flatMap((keeper) =>
    keeper.functions
      .filter((called) => mayAddValue(called) && called.name !== call.function)
      .map((called): Donation => {
        const make: Donation["make"] = (attack, amount) => {
          const trial = likelyCall(keeper, called, { person: attack.attacker, after: call.args, tokens, amount });
          if (!trial) return false;
          if (scalarsOf(trial.args).some(isAmount)) return attack.call(trial, isPayment) !== undefined;
          return transfer(attack, amount) && attack.call(trial, changesState) !== undefined;
        };
        return { how: `through ${nameOf(keeper.contract)}.${called.name}`, make };
      }),
  );
  return [{ how: "by a plain transfer", make: transfer }, ...byCalls];
}

const isPayment = ({ payments, receipts }: ExecutedCall): boolean => payments.length > 0 && receipts.length === 0;
const changesState = ({ effects }: ExecutedCall): boolean => effects.changedState;
