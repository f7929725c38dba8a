// Sends a scenario's requests, and then reads the ledger.
import { Concern, Inconclusive } from "../../../core/index.js";
import type { Payment } from "./adapter.js";
import { type Endpoint, transactionOf } from "./facilitator.js";
import { type Asked, concernsOf, isTaken, movementOf, movementText } from "./judge.js";
import { honest, type Request, type Rig, type RequestRounds, type ScenarioSubject, tamperingText } from "./scenario.js";
import { Patience, PATIENCE_MILLISECONDS } from "./patience.js";

/** The facilitator gave something other than a yes or a no. */
export class Unclear extends Inconclusive {}

/** The facilitator would not take a payment that has no flaw. */
export class Refused extends Inconclusive {
  constructor(
    readonly endpoint: Endpoint,
    readonly reason: string,
    advice: string,
  ) {
    super(`/${endpoint} refused an honest payment (${reason}). ${advice}`);
  }
}

/** Waits a while for the ledger to show a transaction for the payment, as a pending reply need not name one. */
export async function awaitSettlement({ chain }: Rig, payment: Payment): Promise<void> {
  await new Patience().awaiting(async () => (await chain.balances(payment)).fees !== 0n || undefined);
}

async function ask(rig: Rig, subject: ScenarioSubject, request: Request): Promise<Asked> {
  const { chain, facilitator, context } = rig;
  const { endpoint, tamperings = [] } = request;
  const sent = tamperings.reduce((payment, tampering) => chain.tamper(payment, tampering), subject.payment);
  const flaw =
    subject.flaw ?? (tamperings.length > 0 ? `with ${tamperings.map(tamperingText).join(", and ")}` : undefined);
  const earlierGaps = chain.gaps?.length ?? 0;
  const answer = await facilitator.ask(endpoint, sent.request);
  const gap = chain.gaps?.[earlierGaps];
  if (answer.kind === "refused" && gap !== undefined)
    return { endpoint, flaw, answer: { kind: "unclear", reason: `/${endpoint} refused, and ${gap}` } };
  if (answer.kind === "pending") await awaitSettlement(rig, subject.payment);
  const transaction = transactionOf(answer);
  if (endpoint === "verify" || answer.kind === "refused" || transaction === "") return { endpoint, flaw, answer };
  const confirmation = await chain.confirm(transaction, subject.payment);
  const link = chain.explorerLink(transaction);
  if (link !== undefined) context.note("the transaction", link);
  return { endpoint, flaw, answer, confirmation };
}

/**
 * Throws what is wrong, or why nothing can be said.
 * @param needsSuccess Whether each endpoint must have taken the payment once, if it has no flaw.
 */
export async function play(
  rig: Rig,
  subject: ScenarioSubject,
  rounds: RequestRounds,
  needsSuccess: boolean,
): Promise<true> {
  const { chain, context } = rig;
  const subjects = [subject, ...(rounds.flat().some(({ isAnother }) => isAnother) ? [await honest(rig)] : [])];
  const files = await Promise.all(
    subjects.map(async (it) => ({
      subject: it,
      before: it.before ?? (await chain.balances(it.payment)),
      asked: [] as Asked[],
    })),
  );
  const unclear = (): string | undefined =>
    files.flatMap(({ asked }) => asked.flatMap(({ answer }) => (answer.kind === "unclear" ? answer.reason : [])))[0];
  for (const round of rounds) {
    const send = async (request: Request): Promise<void> => {
      const file = files[request.isAnother ? 1 : 0] as (typeof files)[number];
      file.asked.push(await ask(rig, file.subject, request));
    };
    if (unclear() === undefined) await Promise.all(round.map(send));
  }
  const concerns = [];
  const taken: Asked[] = [];
  let unsettled: string | undefined;
  for (const file of files) {
    const balances = await chain.balances(file.subject.payment);
    const movement = movementOf(file.before, balances);
    context.note(file.subject === subject ? "the ledger" : "the other payment", movementText(movement));
    const found = [...concernsOf(file.subject, file.asked, movement)];
    concerns.push(...found.filter((it) => !file.subject.excused?.includes(it.subject)));
    taken.push(...file.asked.filter((it) => isTaken(it, movement)));
    // To take it for a refusal would pass a facilitator that sends it later.
    if (!movement.hasMoved && movement.fees === 0n && file.asked.some(({ answer }) => answer.kind === "pending"))
      unsettled = `/settle reported a payment as pending, and no transaction came within ${PATIENCE_MILLISECONDS / 1000} s`;
    if ((unclear() ?? unsettled) === undefined) rig.audited.push({ payment: file.subject.payment, balances });
    await chain.restore?.(file.subject.payment);
  }
  const violation = concerns.find(({ isWarning }) => !isWarning);
  const reason = unclear() ?? unsettled;
  if (violation) throw violation;
  if (reason !== undefined) throw new Unclear(reason);
  const sound =
    needsSuccess && !subject.isOptional ? (files[0]?.asked.filter(({ flaw }) => flaw === undefined) ?? []) : [];
  for (const { endpoint, answer } of sound) {
    if (answer.kind === "accepted" || sound.some((it) => it.endpoint === endpoint && taken.includes(it))) continue;
    const why = answer.kind === "pending" ? "it was pending, and then its transaction failed" : answer.reason;
    throw new Refused(endpoint, why, rig.advice);
  }
  if (concerns[0]) throw concerns[0];
  return true;
}

/** An honest payment to measure another against. A warning about it must not end the check before that other is tried. */
export async function playOrdinary(rig: Rig, rounds: RequestRounds): Promise<Payment> {
  const subject = await honest(rig);
  await play(rig, subject, rounds, true).catch((thrown: unknown) => {
    if (!(thrown instanceof Concern && thrown.isWarning)) throw thrown;
  });
  return subject.payment;
}
