// Who gains and who loses by an exploit. It goes by the plan's token flows alone, so a rule has nothing to add.
import { type Impact, isGreaterImpact } from "../../../contract/index.js";
import type { Call, LoggedStep, Observation } from "../../../core/index.js";
import { type Flow, netted } from "../../../infer/tokens/index.js";
import { addressesIn } from "../../arguments.js";
import { describeFlows } from "../exploits/meter.js";
import { type ExploitPlan, type Loan, type PlayedPlan, playPlan, type ScriptCall } from "../exploits/script.js";
import type { CheckedContract } from "../model/checked-contract.js";
import { stateChangingCalls } from "../model/judged-step.js";
import { flowsSinceSetUp, outlayOf } from "./outlay.js";
import { inWholeTokens, whetherItPays } from "./worth.js";

const MOST_ROUNDS = 10;

/** What came before an exploit. */
interface Prelude {
  readonly steps: readonly LoggedStep[];
  readonly flows: readonly Flow[];
  /** The actors who have no part in the last step. */
  readonly bystanders: readonly string[];
}

const hasOnly = (flows: readonly Flow[], holder: string, isOfSign: (change: bigint) => boolean): boolean =>
  flows.every((flow) => flow.holder !== holder || isOfSign(flow.change));

/** Those whom the calls pay, and whoever signs a call that pays them: to send tokens to a friend is no gain. */
function attackersOf({ people, port }: CheckedContract, all: readonly ScriptCall[], { bystanders }: Prelude): string[] {
  // An exploit may have others take out what is theirs, to show that too little is left.
  const calls = all.filter(({ parties }) => parties.length === 0 || parties.some((it) => !bystanders.includes(it)));
  const net = netted(calls.flatMap(({ flows }) => flows));
  const paid = net
    .filter(({ holder, change }) => change > 0n && (people.isPerson(holder) || port.mockAt?.(holder) === "borrower"))
    .map(({ holder }) => holder);
  // A victim is often paid something too, such as too few shares.
  const paidForNothing = paid.filter((holder) => hasOnly(net, holder, (change) => change > 0n));
  const payees = paidForNothing.length > 0 ? paidForNothing : paid;
  const paying = calls.filter(({ flows }) =>
    flows.some(({ holder, change }) => change > 0n && payees.includes(holder)),
  );
  // A loan's fee is a cost of the attack.
  const borrowers = net.filter(({ holder }) => payees.length > 0 && port.mockAt?.(holder) === "borrower");
  return [
    ...new Set([...payees, ...paying.flatMap(({ parties }) => parties), ...borrowers.map(({ holder }) => holder)]),
  ];
}

/** Undefined on a chain whose calls have no fee in stroops. */
function feeOf(calls: readonly Call[]): number | undefined {
  const fees = calls.flatMap(({ error, resources }) => (error ? [] : (resources?.fee ?? [])));
  return fees.length > 0 ? fees.reduce((total, fee) => total + fee) : undefined;
}

function impactOfCalls(
  checked: CheckedContract,
  calls: readonly ScriptCall[],
  prelude: Prelude,
  hasFee: boolean,
): Impact {
  const attackers = attackersOf(checked, calls, prelude);
  // Whoever is refused cannot get back what they paid in.
  const refused = calls.filter(({ call }) => call.error).flatMap(({ parties }) => parties);
  const outlay = outlayOf(checked, [...attackers, ...refused], prelude.flows);
  const flows = netted([...calls.flatMap((call) => call.flows), ...outlay]);
  const gain = netted(
    flows.filter(({ holder }) => attackers.includes(holder)).map((flow) => ({ ...flow, holder: "" })),
  );
  const gained = gain.filter(({ change }) => change > 0n);
  // To pay what one has signed for is no loss, unless something then goes wrong.
  const isAmiss = gained.length > 0 || calls.some(({ fallsShort }) => fallsShort);
  const excused = [...attackers, ...(isAmiss ? [] : calls.flatMap(({ parties }) => parties))];
  const losses = flows.filter(
    ({ holder }) => !excused.includes(holder) && hasOnly(flows, holder, (change) => change < 0n),
  );
  const sizes = [...gained, ...losses].map((amount) => inWholeTokens(checked, amount));

  const isTheirs = ({ actor }: LoggedStep): boolean => attackers.includes(checked.port.addresses.baseOf(actor));
  const ownCalls = calls.filter(({ parties }) => parties.length === 0 || parties.some((it) => attackers.includes(it)));
  const paidFor = [...prelude.steps.filter(isTheirs).flatMap(stateChangingCalls), ...ownCalls.map(({ call }) => call)];
  const fee = hasFee && attackers.length > 0 ? feeOf(paidFor) : undefined;
  return {
    flows: describeFlows(flows),
    attackers,
    gain: gain.map(({ token, change }) => ({ token, change: String(change) })),
    size: Math.max(0, ...sizes),
    fee,
    ...whetherItPays(checked, gain, fee),
  };
}

/** The next round borrows the same tokens again. */
function repay(checked: CheckedContract, loans: readonly Loan[]): void {
  for (const { token, from, to, amount } of loans.toReversed()) {
    const held = checked.balanceOf(token, to);
    checked.tokens.get(token)?.transfer(to, from, held < amount ? held : amount);
  }
}

/** Plays an exploit again after its first round, for as long as it works and gains more. */
function repeated(checked: CheckedContract, plan: ExploitPlan, first: PlayedPlan, prelude: Prelude): Impact {
  let { calls, loans } = first;
  let best = impactOfCalls(checked, calls, prelude, false);
  let rounds = 1;
  for (; rounds < MOST_ROUNDS && best.pays !== "no"; rounds++) {
    repay(checked, loans);
    const next = playPlan(checked, plan);
    if (!next?.works) break;
    const impact = impactOfCalls(checked, [...calls, ...next.calls], prelude, false);
    if (!isGreaterImpact(impact, best)) break;
    best = impact;
    calls = [...calls, ...next.calls];
    loans = next.loans;
  }
  const enlarged = rounds > 1 ? { amounts: [], rounds, could_go_on: rounds === MOST_ROUNDS } : undefined;
  return { ...impactOfCalls(checked, calls, prelude, true), enlarged };
}

/** That of the first of these plans that works. A flood has none, as its rounds are not played. */
export function impactOfPlans(
  checked: CheckedContract,
  plans: readonly ExploitPlan[],
  { before, log, step }: Observation,
  isFinal: boolean,
): Impact | undefined {
  const steps = step ? log.slice(0, -1) : log;
  const { addresses } = checked.port;
  const involved = step ? addressesIn({ args: step.args, signers: step.signers }, addresses) : [];
  const bystanders = checked.people.all.filter((person) => !involved.includes(person));
  const measure = (plan: ExploitPlan): Impact | "fails" | undefined => {
    const prelude = { steps, flows: flowsSinceSetUp(checked, steps), bystanders };
    const played = playPlan(checked, plan);
    if (!played?.works) return "fails";
    if (played.actions.some(({ kind }) => kind === "flood")) return undefined;
    return isFinal ? repeated(checked, plan, played, prelude) : impactOfCalls(checked, played.calls, prelude, false);
  };
  for (const plan of plans) {
    const impact = before(() => checked.probe(() => measure(plan)));
    if (impact !== "fails") return impact;
  }
  return undefined;
}
