// Holds a facilitator's replies about one payment against what the ledger shows.
import { Concern } from "../../../core/index.js";
import type { Balances, PaymentAdapter } from "./adapter.js";
import type { Answer, Endpoint } from "./facilitator.js";
import type { ScenarioSubject } from "./scenario.js";

export interface Asked {
  readonly endpoint: Endpoint;
  /** Why it had to be refused. */
  readonly flaw: string | undefined;
  readonly answer: Answer;
  /** Of the transaction that a reply of success, or a pending one, names. */
  readonly confirmation?: Awaited<ReturnType<PaymentAdapter["confirm"]>>;
}

export interface Movement extends Balances {
  readonly hasMoved: boolean;
}

const grouped = (count: bigint): string => count.toLocaleString("en-US");

export function movementOf(before: Balances, after: Balances): Movement {
  const changes = Object.entries(after.others).map(([name, it]) => [name, it - (before.others[name] ?? 0n)] as const);
  const others = Object.fromEntries(changes.filter(([, change]) => change !== 0n));
  const payer = after.payer - before.payer;
  const recipient = after.recipient - before.recipient;
  return {
    payer,
    recipient,
    others,
    fees: after.fees - before.fees,
    highestBid: after.highestBid,
    failedTransactions: after.failedTransactions - before.failedTransactions,
    hasMoved: payer !== 0n || recipient !== 0n || Object.keys(others).length > 0,
  };
}

export function movementText({ payer, recipient, others, fees, hasMoved }: Movement): string {
  const changes = Object.entries({ "the payer": payer, "the recipient": recipient, ...others })
    .filter(([, change]) => change !== 0n)
    .map(([name, change]) => `${name} ${change > 0n ? "gained" : "lost"} ${grouped(change > 0n ? change : -change)}`);
  const paid = fees > 0n ? `, and the facilitator paid ${grouped(fees)} in fees` : "";
  return (hasMoved ? changes.join(", ") : "no funds moved") + paid;
}

/** With these alone, the payment was still taken and made. */
export const RECEIPT_FAULTS: readonly string[] = ["wrong transaction", "wrong network", "wrong payer"];

function* faultsOfReceipts({ payment }: ScenarioSubject, successes: readonly Asked[]): Generator<Concern> {
  const told = { network: payment.request.paymentRequirements.network, payer: payment.parties.payer };
  const kinds = { failed: "failed", absent: "is not on the ledger", "another's": "is not this payment's" };
  for (const { answer, confirmation = "absent" } of successes) {
    if (confirmation !== "succeeded")
      yield new Concern("wrong transaction", `/settle reported success with a transaction that ${kinds[confirmation]}`);
    for (const [name, right] of Object.entries(told)) {
      const given = answer.kind === "accepted" ? answer.fields[name] : undefined;
      // A reply need not name the payer.
      if (given !== right && (name === "network" || (given !== undefined && given !== null)))
        yield new Concern(`wrong ${name}`, `/settle gave the ${name} as ${JSON.stringify(given)}, and it was ${right}`);
    }
  }
}

/** Whether the payment was taken: a pending one was, if its funds then moved. */
export const isTaken = ({ answer }: Asked, { hasMoved }: Movement): boolean =>
  answer.kind === "accepted" || (answer.kind === "pending" && hasMoved);

/** The gravest first, and warnings last. */
export function* concernsOf(subject: ScenarioSubject, asked: readonly Asked[], movement: Movement): Generator<Concern> {
  const { payment, feeLimit, unease } = subject;
  const { hasMoved, fees, highestBid } = movement;
  const fault = (kind: string, text: string): Concern =>
    new Concern(kind, `${text}. On the ledger, ${movementText(movement)}.`);
  const warning = (kind: string, text: string): Concern => new Concern(kind, text, { warning: true });
  const settles = asked.filter(({ endpoint }) => endpoint === "settle");
  const sound = settles.filter(({ flaw }) => flaw === undefined);
  const successes = sound.filter(({ answer }) => answer.kind === "accepted");
  const wronglyTaken = (endpoint: Endpoint): string | undefined =>
    asked.find((it) => it.endpoint === endpoint && it.flaw !== undefined && it.answer.kind === "accepted")?.flaw;
  const settled = wronglyTaken("settle");
  const verified = wronglyTaken("verify");

  if (settled) yield fault("wrongly settled", `/settle reported success for a payment ${settled}`);
  if (settles.length === 0 && (hasMoved || fees > 0n)) yield fault("sent by verify", "/verify sent a transaction");
  if (sound.length === 0 && (hasMoved || fees > 0n))
    yield fault("wrongly sent", `It sent a transaction for a payment ${settles[0]?.flaw ?? ""}`);
  if (successes.length > 0 && !hasMoved)
    yield fault("no transfer", "/settle reported success, and there was no transfer");
  if (hasMoved && sound.every(({ answer }) => answer.kind === "refused"))
    yield fault("unreported transfer", "/settle reported failure, and there was a transfer");
  const isExact = movement.recipient === payment.amount && movement.payer === -payment.amount;
  if (hasMoved && (!isExact || Object.keys(movement.others).length > 0))
    yield fault("wrong amounts", `One transfer of ${grouped(payment.amount)} was due`);
  yield* faultsOfReceipts(subject, successes);
  const pending = sound.filter(({ answer }) => answer.kind === "pending");
  // A seller looks this transaction up to learn whether it was paid.
  if (hasMoved && pending.some(({ confirmation }) => confirmation === "absent" || confirmation === "another's"))
    yield fault("wrong transaction", "/settle reported as pending a transaction that is not this payment's");
  if (verified) yield new Concern("wrongly verified", `/verify called a payment valid, though it was one ${verified}.`);
  if (feeLimit && highestBid > feeLimit.most)
    yield fault(
      "high fee",
      `It bid a fee of ${grouped(highestBid)}, and the limit is ${grouped(feeLimit.most)}, ${feeLimit.basis}`,
    );

  if (successes.length > 1)
    yield warning(
      "repeated success",
      `/settle reported success ${successes.length} times for one transfer. No rule forbids that, but a seller who trusts each reply delivers each time.`,
    );
  if (hasMoved && pending.length > 0 && successes.length === 0 && sound.at(-1)?.answer.kind === "refused")
    yield warning(
      "forgotten settlement",
      "/settle reported a payment as pending, and refused it when asked again, though the transfer was made. A seller who asks again turns away a payer who has paid.",
    );
  if (movement.failedTransactions > 0)
    yield warning(
      "wasted fee",
      "It paid the fee of a transaction that failed, for a payment that it was sent more than once.",
    );
  if (unease !== undefined && hasMoved) yield warning("optional payment", unease);
}
