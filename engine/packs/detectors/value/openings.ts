// The ways in which a newcomer can come by a position: by paying for one, or by being given one.
import type { FunctionForm } from "../../../contract/index.js";
import { oldestFirst } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { scalarsOf, withBaseAddresses } from "../../arguments.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";
import type { OwnCall } from "./attack.js";
import { likelyCall, repeatedBy } from "./likely-calls.js";
import { creditsOf, positionChanges } from "./positions.js";

export interface Opening {
  /** It is made anew after a wait, which may have passed its deadline. */
  readonly call: () => OwnCall;
  /** The holder whose tokens the newcomer pays with, or who gives the position. */
  readonly source: string;
  /** Those that the newcomer pays. None for a gift. */
  readonly tokens: readonly string[];
}

export const claimsIn = ({ functions }: CheckedContract): FunctionForm[] =>
  functions.filter(({ name, isView }) => !isView && says(name, "claims rewards"));

/** The call with the newcomer in each place where it may name a receiver. */
function giftsBy(checked: CheckedContract, call: OwnCall): Opening[] {
  const { people, port } = checked;
  const places = scalarsOf(call.args).filter(({ value }) => port.addresses.isAddress(value) && people.isPerson(value));
  // Where a call has no sender, the first person that it names is the one who signs.
  return places.slice(port.hasSender ? 0 : 1).map(({ changedTo }) => ({
    call: () => ({ ...call, args: changedTo(people.newcomer(0)) }),
    source: call.sender,
    tokens: [],
  }));
}

/** Once rewards have been shared out, each holder's claim in favour of the newcomer. Chance would seldom come to it. */
function claimsForAnother({ checked, call }: JudgedStep): Opening[] {
  const { members, people, port } = checked;
  const accepted = oldestFirst(port.stage.lastAccepted);
  const written = [...members.values()].filter(({ address }) => call.writes.some((it) => it.contract === address));
  return written.flatMap((member) =>
    claimsIn(member).flatMap((claim) =>
      people.all.flatMap((person) => {
        const entry = accepted.find(
          ({ call: { contract, auth } }) => contract === member.address && auth.some(({ signer }) => signer === person),
        );
        const after = entry && withBaseAddresses(entry.args, port.addresses);
        const trial = after && !people.isAdmin(person) ? likelyCall(member, claim, { person, after }) : undefined;
        return trial ? giftsBy(checked, trial) : [];
      }),
    ),
  );
}

export function openingsAt(step: JudgedStep): Opening[] {
  const { checked, call, isPrivileged } = step;
  const [sender] = call.signers;
  const [payment] = call.payments;
  if (payment && creditsOf(call, payment.holder, checked).size > 0 && !says(call.function, "trades")) {
    const tokens = call.payments.map(({ token }) => token);
    return [{ call: () => repeatedBy(checked, call, checked.people.newcomer(0)), source: payment.holder, tokens }];
  }
  const isClaim = says(call.function, "claims rewards");
  if (!isClaim && says(call.function, "shares out rewards")) return claimsForAnother(step);
  if (sender === undefined || payment || isPrivileged) return [];
  const givesUp = [...positionChanges(call, sender, checked).values()].some((change) => change < 0n);
  const trial = { contract: checked.address, function: call.function, args: call.args, sender };
  return isClaim || (givesUp && call.receipts.length === 0) ? giftsBy(checked, trial) : [];
}
