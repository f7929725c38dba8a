// Wallets, exchanges and indexers know of a token only what it announces.
import type { Effects } from "../../../contract/index.js";
import { nameOf, spell } from "../../../core/index.js";
import { scalarsOf } from "../../arguments.js";
import { takeStep } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { finding, type RuleResult, type StepRule, warning } from "../framework/detector.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";
import { type Announcement, announcementOf, eventsNamed, isAnnounced } from "./announcements.js";
import { hasItems, standardCall } from "./operation.js";

const announcementText = ({ name, parties, numbers }: Announcement): string =>
  `${name} event with ${[...parties.map(nameOf), ...numbers].join(", ")}`;

const leavesUnannounced =
  (step: JudgedStep, due: Announcement): ExploitPlan =>
  (script) => {
    takeStep(step)(script);
    const { name, parties, numbers } = due;
    script.actions.push({
      kind: "unannounced",
      claim: `it emits no ${announcementText(due)}`,
      contract: step.checked.address,
      name,
      parties: [...parties],
      numbers: numbers.map(String),
    });
    script.works &&= !isAnnounced(due, step.call.effects);
  };

/** A contract without the standards' approvals, which have a last ledger, does not claim to follow one. */
const hasWholeInterface = ({ asToken: { functions } }: CheckedContract): boolean =>
  functions.transferFrom !== undefined && functions.approve?.inputs.length === 4;

/** SEP-41 has had events for a mint and a clawback since its edition 0.3, and muxed addresses since 0.4. */
const mustAnnounceSupply = (checked: CheckedContract): boolean =>
  hasItems(checked) ||
  (checked.asToken.functions.transfer?.inputs.some(({ form }) => form.kind === "address" && form.takesAliases) ??
    false);

/** Whether an earlier call had its standard event, or a transfer or an approval would now. */
function announcesAnything({ checked, call, history, afterwards }: JudgedStep): boolean {
  const names = ["transfer", "approve", "burn"];
  const [holder = checked.address] = call.signers;
  const other = checked.people.newcomer(0);
  const trials = [
    standardCall(checked, "transfer", holder, other, 1n),
    standardCall(checked, "approve", holder, other, 1n, checked.port.now.ledger),
  ].filter((trial) => trial !== undefined);
  const hasEvent = (effects: Effects | undefined): boolean =>
    effects !== undefined && names.some((name) => eventsNamed(name, effects).length > 0);
  return (
    history.calls.some(({ effects }) => hasEvent(effects)) ||
    afterwards(() => trials.some((trial) => hasEvent(checked.try(trial).effects)))
  );
}

function judgeSilence(due: Announcement, step: JudgedStep): RuleResult {
  const { checked, call } = step;
  const isOfSupply = due.name === "mint" || due.name === "clawback";
  if (!hasWholeInterface(checked) || (isOfSupply && !mustAnnounceSupply(checked))) return undefined;
  const plan = leavesUnannounced(step, due);
  if (announcesAnything(step))
    return finding(`${call.function} emitted no ${announcementText(due)}, which its standard asks for.`, plan);
  // A token that emits nothing has one fault, and not one for each function.
  if (call.function !== checked.asToken.functions.transfer?.name) return undefined;
  return warning(
    `${nameOf(checked.contract)} announces neither transfers nor approvals, so no wallet will show them.`,
    plan,
  );
}

/** An exchange credits a deposit by the id of the muxed address that it was sent to. */
function judgeMuxedId(due: Announcement, step: JudgedStep): RuleResult {
  const { checked, call } = step;
  const id = scalarsOf(call.effects.args)
    .map(({ value }) => checked.port.addresses.aliasIdOf?.(value))
    .find((it) => it !== undefined);
  if (id === undefined || due.name !== "transfer") return true;
  const withId = { ...due, numbers: [...due.numbers, id] };
  if (isAnnounced(withId, call.effects)) return true;
  const message = `${call.function} to a muxed address left its id, ${id}, out of the event, so the receiver cannot tell whom to credit.`;
  return warning(message, leavesUnannounced(step, withId));
}

/** The layouts are those of the SEPs, in which a call names who acts. */
const dueIn = (step: JudgedStep): Announcement | undefined =>
  step.checked.port.hasSender ? undefined : announcementOf(step);

export const operationsAreAnnounced: StepRule = (step) => {
  const { checked, call } = step;
  const due = dueIn(step);
  if (!due) return undefined;
  if (isAnnounced(due, call.effects)) return judgeMuxedId(due, step);
  const [emitted] = eventsNamed(due.name, call.effects);
  if (!emitted) return judgeSilence(due, step);
  const { isAddress } = checked.port.addresses;
  const parts = emitted.map((part) => (isAddress(part) ? nameOf(part) : spell(part)));
  return {
    isCertain: hasWholeInterface(checked),
    message: `${call.function} should emit a ${announcementText(due)}. Its event has ${parts.join(", ")}.`,
    plans: [leavesUnannounced(step, due)],
  };
};

export function eventSuspicions(step: JudgedStep): Suspicion[] {
  const due = dueIn(step);
  if (!due) return [];
  return [{ claim: `${step.call.function} emits no ${announcementText(due)}.`, plan: leavesUnannounced(step, due) }];
}
