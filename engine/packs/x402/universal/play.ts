// Sends a scenario's requests, and then reads the ledger.
import { Inconclusive } from "../../../core/index.js";
import { type Asked, concernsOf, movementOf, movementText } from "./judge.js";
import { honest, type Request, type Rig, type Rounds, type Subject, tamperingText } from "./scenario.js";

/** The facilitator gave something other than a yes or a no. */
export class Unclear extends Inconclusive {}

async function ask({ chain, facilitator, context }: Rig, subject: Subject, request: Request): Promise<Asked> {
  const { endpoint, tamperings = [] } = request;
  const sent = tamperings.reduce((payment, tampering) => chain.tamper(payment, tampering), subject.payment);
  const flaw =
    subject.flaw ?? (tamperings.length > 0 ? `with ${tamperings.map(tamperingText).join(", and ")}` : undefined);
  const answer = await facilitator.ask(endpoint, sent.request);
  const transaction = answer.kind === "accepted" && endpoint === "settle" ? answer.fields.transaction : undefined;
  if (typeof transaction !== "string") return { endpoint, flaw, answer };
  const [confirmation, link] = [await chain.confirm(transaction, subject.payment), chain.explorerLink(transaction)];
  if (link !== undefined) context.note("the transaction", link);
  return { endpoint, flaw, answer, confirmation };
}

/**
 * Throws what is wrong, or why nothing can be said.
 * @param needsSuccess Whether each endpoint must have taken the payment once, if it has no flaw.
 */
export async function play(rig: Rig, subject: Subject, rounds: Rounds, needsSuccess: boolean): Promise<true> {
  const { chain, context } = rig;
  const subjects = [subject, ...(rounds.flat().some(({ isAnother }) => isAnother) ? [await honest(rig)] : [])];
  const files = await Promise.all(
    subjects.map(async (it) => ({ subject: it, before: await chain.balances(it.payment), asked: [] as Asked[] })),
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
  for (const file of files) {
    const balances = await chain.balances(file.subject.payment);
    const movement = movementOf(file.before, balances);
    context.note(file.subject === subject ? "the ledger" : "the other payment", movementText(movement));
    concerns.push(...concernsOf(file.subject, file.asked, movement));
    if (unclear() === undefined) rig.audited.push({ payment: file.subject.payment, balances });
  }
  const [violation, reason] = [concerns.find(({ isWarning }) => !isWarning), unclear()];
  if (violation) throw violation;
  if (reason !== undefined) throw new Unclear(reason);
  const sound =
    needsSuccess && !subject.isOptional ? (files[0]?.asked.filter(({ flaw }) => flaw === undefined) ?? []) : [];
  for (const { endpoint, answer } of sound) {
    if (answer.kind === "refused" && !sound.some((it) => it.endpoint === endpoint && it.answer.kind === "accepted"))
      throw new Inconclusive(`/${endpoint} refused an honest payment (${answer.reason}). ${rig.advice}`);
  }
  if (concerns[0]) throw concerns[0];
  return true;
}
