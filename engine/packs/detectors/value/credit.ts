// What someone pays in should stay theirs.
import { meaningOf, nameOf } from "../../../chains/soroban/index.js";
import { cashOut, exitsOf } from "../observing/exits.js";
import type { Move } from "../observing/move.js";
import { finding, type Rule } from "../observing/pack.js";
import { callText, isAmount } from "../observing/values.js";

/** One token of seven decimals. Less than that may round away. */
const WORTH_SOMETHING = 10_000_000n;

export const paymentsAreCredited: Rule = ({ subject, move, past, isPrivileged, instead }) => {
  const [payment] = move.payments;
  const amount = move.scalars.filter(isAmount).find(({ value }) => value === -(payment?.change ?? 0n));
  // One who can name the least that they will take has agreed to what they got.
  if (!payment || !amount || move.scalars.some(({ name }) => meaningOf(name, "number") === "floor")) return undefined;
  const credits = ({ receipts, edits, call }: Move): boolean =>
    receipts.length > 0 ||
    edits.some((it) => !subject.isPooled(it) && it.change !== 0n) ||
    // Its shares may be a token of their own.
    call.storage.some(
      ({ owner, valueChanged, kind }) =>
        valueChanged &&
        kind !== "trustline" &&
        kind !== "account" &&
        owner !== subject.address &&
        !subject.tokens.has(owner ?? ""),
    );
  if (amount.value < WORTH_SOMETHING || credits(move)) return true;
  const isCreditedForMore = instead(() => {
    const all = subject.balanceOf(payment.token, payment.holder);
    return [amount.value * 1000n, all].some(
      (more) => more > amount.value && subject.tryAs(move.signers, move.function, amount.changedTo(more), credits),
    );
  });
  if (!isCreditedForMore) return true;
  const message = `${nameOf(payment.holder)} paid ${subject.amountText(payment)} into ${move.function} and was credited with nothing, though a larger payment is credited.`;
  return { message, isCertain: !isPrivileged && !past.wasHelped };
};

export const depositsOutliveTheirEntries: Rule = ({ subject, move, past, afterwards }) => {
  const records = move.edits.filter((it) => !subject.isPooled(it));
  const [payment] = move.payments;
  if (!payment || records.length === 0) return undefined;
  if (records.some(({ entry }) => entry.kind !== "temporary")) return true;
  const { world } = subject;
  const exits = exitsOf(subject, past.moves);
  const lapse = Math.max(...records.map(({ entry }) => entry.after?.liveUntil ?? 0)) + 1 - world.now.ledger;
  const longest = world.settings.ttl.max - 1;
  const claimants = [...new Set([payment.holder, ...records.flatMap((it) => subject.holdersOf(it))])];
  const exitAfter = (wait: number): string | undefined =>
    afterwards(() => claimants.flatMap((person) => cashOut(subject, person, move, exits)).map(callText)[0], wait);
  if (lapse > 0 && lapse <= longest) {
    for (const wait of [lapse, longest]) {
      const exit = afterwards(() => {
        for (const entry of world.entries({ loaded: 0 }))
          if (records.some((it) => it.entry.id === entry.id)) world.extendTtl(entry, wait);
        return exitAfter(wait);
      });
      if (exit === undefined || exitAfter(wait) !== undefined) continue;
      const lost = `${subject.amountText(payment)} that ${nameOf(payment.holder)} paid into ${move.function}`;
      return finding(
        `Only a temporary entry records the ${lost}. It lapses in ${lapse.toLocaleString("en-US")} ledgers, and then no call pays it out. Had someone extended the entry, ${exit} would.`,
      );
    }
  }
  return true;
};
