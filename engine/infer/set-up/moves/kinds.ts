// What kind of move an accepted one was, going by what it did.
import { referencesIn } from "../../../contract/set-up-plan.js";
import { isWhole } from "../../state/index.js";
import { USERS } from "../defaults.js";
import { scalarsIn } from "../evidence/keys.js";
import type { Attempt } from "./attempt.js";
import type { MoveRunner } from "./move-runner.js";

/**
 * creation: it made a contract from the given code.
 * deposit: an actor paid in, and was paid nothing but shares.
 * loan: an actor was paid, and has more on record for it.
 * setting: no actor's tokens moved, and no user had a part in it.
 */
export type MoveKind = "creation" | "deposit" | "loan" | "setting" | "other";

const sumOf = (value: unknown): bigint =>
  scalarsIn(value).reduce<bigint>((sum, it) => sum + (isWhole(it) ? BigInt(it) : 0n), 0n);

/** How the numbers that are filed under the actors changed, outside the tokens that moved. */
function recordChange({ effects }: Attempt, isActor: (address: unknown) => boolean): bigint {
  const tokens = effects.transfers.map(({ token }) => token);
  const total = (items: readonly (readonly [unknown, unknown])[] = []): bigint =>
    sumOf(items.filter(([key]) => scalarsIn(key).some(isActor)).map(([, value]) => value));
  return effects.writes
    .filter(({ contract }) => !tokens.includes(contract))
    .reduce((change, { before, after }) => change + total(after) - total(before), 0n);
}

/** The ledger must still hold what the move did. */
export function kindOf({ draft, roster }: MoveRunner, attempt: Attempt): MoveKind {
  const { effects, move, args, signers } = attempt;
  if (effects.created.some((it) => draft.ledger.codeAt(it))) return "creation";
  const isActor = (address: unknown): boolean => draft.book.actors.includes(roster.nameOf(address) ?? "");
  const flows = new Map<string, bigint>();
  for (const { token, from, to, amount } of effects.transfers)
    flows.set(token, (flows.get(token) ?? 0n) + (isActor(to) ? amount : 0n) - (isActor(from) ? amount : 0n));
  const isReceived = (token: string): boolean =>
    effects.transfers.some((it) => it.token === token && it.to !== undefined && !isActor(it.to));
  const pays = [...flows].some(([token, net]) => net < 0n && token !== effects.contract && isReceived(token));
  const isPaid = [...flows].some(([token, net]) => net > 0n && draft.assets.includes(roster.nameOf(token) ?? ""));
  const isOwnFunction = roster.contractNamed(move.contract) !== undefined;
  if (pays && !isPaid && isOwnFunction && recordChange(attempt, isActor) >= 0n) return "deposit";
  if (isPaid && !pays && recordChange(attempt, isActor) > 0n) return "loan";
  const people = [...signers, ...referencesIn(args).map(({ name }) => name)];
  const hasUser = USERS.some((name) => people.includes(name));
  return isOwnFunction && !hasUser && [...flows.values()].every((net) => net === 0n) ? "setting" : "other";
}

/** Whether no user had to sign, and someone did. */
export const isAdminsMove = ({ signers }: Attempt): boolean =>
  signers.length > 0 && !USERS.some((name) => signers.includes(name));

/** The contract whose authority the call needs, and which did not give it by making a call itself. */
export function onlyCallerOf({ roster }: MoveRunner, attempt: Attempt | undefined): string | undefined {
  if (attempt?.ending !== "refused") return attempt?.signers.find((name) => roster.contractNamed(name));
  const callers = attempt.call.frames.filter(({ calls }) => calls.length > 0).map(({ contract }) => contract);
  const asked = attempt.operands.signers.filter((it) => !callers.includes(it)).map((it) => roster.nameOf(it));
  return asked.find((name) => roster.contractNamed(name));
}
