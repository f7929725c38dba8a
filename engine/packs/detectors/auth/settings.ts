// What set-up or an admin decides should not be open to everyone.
import { isInitializerName, isStrkey, nameOf } from "../../../chains/soroban/index.js";
import { type Edit, slotText } from "../observing/edits.js";
import { finding, type Remark, type Rule, warning } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { isSame, isWhole, mapScalars, type Scalar } from "../observing/values.js";
import { says } from "../../../infer/words/says.js";

/** One that no step has used, so that finding it in storage is no coincidence. */
function freshFor({ value }: Scalar, { subject }: Situation): unknown {
  if (isStrkey(value)) return subject.newcomer(1);
  if (isWhole(value)) return typeof value === "bigint" ? value + (value > 1n ? -1n : 1n) : value + (value > 1 ? -1 : 1);
  if (typeof value === "string") return `${value.slice(0, 30)}q`;
  if (value instanceof Uint8Array) return value.map((byte) => byte ^ 0x55);
  return typeof value === "boolean" ? !value : value;
}

/** Where the argument ends up, if a newcomer who follows this call with one of their own can put what they like there. */
function freelyChosen(scalar: Scalar, situation: Situation): Edit | undefined {
  const { subject, move, afterwards } = situation;
  const holds = (edit: Edit, value: unknown): boolean =>
    isSame(edit.after, value) || (isStrkey(value) && edit.path.includes(value));
  const places = move.edits.filter((edit) => holds(edit, scalar.value));
  if (places.length === 0) return undefined;
  // One who names themselves to a place is followed by a newcomer who does the same.
  const isSelf = move.signers.includes(scalar.value as string);
  const caller = subject.newcomer(isSelf ? 1 : 0);
  const fresh = freshFor(scalar, situation);
  const args = mapScalars(scalar.changedTo(fresh), (it) => (move.signers.includes(it as string) ? caller : it));
  const formsOf = (): string[] | undefined =>
    subject
      .tryAs([caller], move.function, args)
      ?.edits.filter((edit) => holds(edit, fresh))
      .map(({ form }) => form);
  // Following the call shows that a number is set and not added to. A place that is taken once cannot be followed.
  const followed = afterwards(formsOf) ?? (isWhole(scalar.value) ? undefined : situation.instead(formsOf)) ?? [];
  const chosen = places.filter((edit) => followed.includes(edit.form));
  return chosen.find((edit) => subject.admins.includes(edit.before as string)) ?? chosen[0];
}

function judgeChoice(scalar: Scalar, edit: Edit, { subject, move, past }: Situation): Remark | undefined {
  const isUnsigned = move.signers.length === 0;
  const isSetter = says(move.function, "setter");
  const isOwn = subject.holdersOf(edit).some((holder) => move.signers.includes(holder));
  const original = subject.settings.get(edit.path);
  const who = isUnsigned ? "with nobody's signature" : "with no signature but their own";
  const what = `${move.function} lets anyone choose what is stored in ${slotText(edit)}, through \`${scalar.name}\` and ${who}.`;
  if (subject.admins.includes(original as string) && isStrkey(edit.after) && edit.after !== edit.before)
    return finding(`${what} Set-up had put ${nameOf(original as string)} there.`);
  if (isOwn) return undefined;
  if (original && (isUnsigned || isSetter) && isSame(edit.after, scalar.value))
    return finding(`${what} Set-up had decided that.`);
  const isSetting = isUnsigned || subject.isPooled(edit) ? isSetter : says(move.function, "gives power");
  // To choose whose record is brought up to date is not to choose what it holds. A pair mints for what was sent to it.
  const isOnlyAKey = !isSame(edit.after, scalar.value);
  if (isOnlyAKey && (!isSetting || (past.wasDonatedTo && move.function.startsWith("mint")))) return undefined;
  // A contract that never stored an admin may have meant to have none.
  const hasStoredAdmin = [...subject.settings].some(([path, value]) =>
    subject.admins.some((it) => value === it || path.includes(it)),
  );
  // Many lists are open to all, so adding to one shows little unless it gives a power.
  const isGuarded = says(move.function, "gives power") || !says(move.function, "adds");
  if (isSetting && hasStoredAdmin && isGuarded) return finding(`${what} The contract has an admin, who was not asked.`);
  return isUnsigned || isSetting ? warning(what) : undefined;
}

export const settingsNeedAnAdmin: Rule = (situation) => {
  const { subject, move, isPrivileged } = situation;
  // What is paid for is bought, like the lead in an auction.
  if (isPrivileged || move.payments.length > 0 || isInitializerName(move.function)) return isPrivileged || undefined;
  if (move.call.events.some(({ topics }) => topics[0] === "executable_update"))
    return finding(`${move.function} replaced the contract's code, and no admin had to sign.`);
  if (
    says(move.function, "stops the contract") &&
    subject.admins.length > 0 &&
    move.edits.length > 0 &&
    move.edits.every((it) => subject.isPooled(it))
  )
    return finding(`${move.function} changed the contract for everyone, and no admin had to sign.`);
  const mayMatter = (edit: Edit): boolean =>
    move.signers.length === 0 ||
    says(move.function, "setter") ||
    says(move.function, "gives power") ||
    subject.admins.includes(edit.before as string);
  const remarks = (move.edits.some(mayMatter) ? move.scalars : []).flatMap((scalar) => {
    const edit = freelyChosen(scalar, situation);
    return (edit && judgeChoice(scalar, edit, situation)) ?? [];
  });
  return remarks.find(({ isCertain }) => isCertain) ?? remarks[0] ?? true;
};

export const initializesOnce: Rule = ({ subject, move, past, isPrivileged }) => {
  if (!subject.functions.some(({ name }) => isInitializerName(name))) return undefined;
  const wasCalled =
    past.moves.some((it) => it.function === move.function) || move.edits.some(({ path }) => subject.settings.has(path));
  if (!isInitializerName(move.function) || !wasCalled || move.edits.length === 0) return true;
  const message = `${move.function} worked a second time, and changed ${move.edits.slice(0, 3).map(slotText).join(", ")}.`;
  return isPrivileged ? warning(`${message} An admin had to sign.`) : finding(`${message} No admin had to sign.`);
};
