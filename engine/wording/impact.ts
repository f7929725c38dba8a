// Who gains and loses by a finding, and whether that pays, as sentences. None of it is printable yet.
import type { Finding, Impact } from "../protocol/report.js";
import { wholeExploitOf } from "./exploit-steps.js";
import { counted, grouped } from "./text.js";

const STROOPS_IN_ONE_XLM = 10_000_000;

type Amount = Impact["gain"][number];

const rough = (figure: number): string =>
  figure > 0 && figure < 1 / STROOPS_IN_ONE_XLM
    ? figure.toExponential(2)
    : figure.toLocaleString("en-US", { maximumSignificantDigits: 3 });

const isLoss = ({ change }: Amount): boolean => change.startsWith("-");

function amountsText(amounts: readonly Amount[]): string {
  const texts = amounts.map(({ token, change }) => {
    const units = BigInt(change.replace("-", ""));
    return `${grouped(units)} ${units === 1n ? "unit" : "units"} of ${token}`;
  });
  return texts.join(" and ");
}

/** Such as "alice gains 5 units of USDC for 1 unit of EURC". */
function changeText(holders: readonly string[], amounts: readonly Amount[]): string {
  const ending = holders.length === 1 ? "s" : "";
  const who = holders.join(" and ");
  const gains = amounts.filter((it) => !isLoss(it));
  const losses = amounts.filter(isLoss);
  if (gains.length === 0) return `${who} lose${ending} ${amountsText(losses)}`;
  return `${who} gain${ending} ${amountsText(gains)}${losses.length > 0 ? ` for ${amountsText(losses)}` : ""}`;
}

function flowsSentence({ flows, attackers, gain }: Impact): string {
  const hasGain = gain.some((it) => !isLoss(it));
  const gainers = hasGain ? attackers.filter((it) => flows.some(({ holder }) => holder === it)) : [];
  const others = [...new Set(flows.map(({ holder }) => holder))].filter((holder) => !gainers.includes(holder));
  const clauses = others.map((other) =>
    changeText(
      [other],
      flows.filter(({ holder }) => holder === other),
    ),
  );
  return `${[...(hasGain ? [changeText(gainers, gain)] : []), ...clauses].join("; ")}.`;
}

/** @param replaced The step whose number the exploit has taken, if there is one. */
function enlargementSentence(
  { amounts, rounds, could_go_on: couldGoOn }: NonNullable<Impact["enlarged"]>,
  replaced: number | undefined,
): string {
  const placeOf = (step: number): string => (step === replaced ? "the search's last step" : `step ${step}`);
  const raised = amounts.map(({ step, name, value }) => `${name}: ${value} in ${placeOf(step)}`);
  const repeats = rounds > 1 ? [`the exploit played ${counted(rounds, "time")}`] : [];
  return `That is with ${[...raised, ...repeats].join(", ")}.${couldGoOn ? " It was still gaining." : ""}`;
}

function paySentence({ pays, fee, gain, break_even: price }: Impact): string {
  if (gain.every(isLoss)) return "No attacker is left with more tokens.";
  if (fee === undefined) return "Whether that exceeds the fees is not known.";
  const fees = `The fees are about ${rough(fee / STROOPS_IN_ONE_XLM)} XLM`;
  if (price) {
    const whole = price.decimals === 0 ? `a unit of ${price.token}` : `one ${price.token} (10^${price.decimals} units)`;
    return `${fees}, so it pays if ${whole} is worth more than ${rough(price.xlm)} XLM.`;
  }
  if (pays === "unknown") return `${fees}. Whether it pays depends on the tokens' prices.`;
  return `${fees}, so it ${pays === "yes" ? "pays" : "does not pay"}.`;
}

export function impactSentences(finding: Finding): string[] {
  const { impact } = finding;
  if (!impact) return [];
  const exploit = wholeExploitOf(finding);
  const replaced = exploit?.replaced?.index;
  if (impact.size === 0) {
    const moved = exploit ? [...exploit.movedByLead, ...exploit.steps.flatMap((step) => step.moved)] : [];
    const proviso = moved.length > 0 ? ", once what its callers paid in is counted" : "";
    return [`The exploit shows no gain or loss of tokens${proviso}.`];
  }
  return [
    flowsSentence(impact),
    ...(impact.enlarged ? [enlargementSentence(impact.enlarged, replaced)] : []),
    paySentence(impact),
  ];
}

/** How far an accepted finding is accepted, and why. */
export function acceptanceText({ accepted, amount }: Finding): string {
  const size = amount === undefined || amount === "0" ? "" : `, which comes to ${grouped(BigInt(amount))}`;
  const extent =
    accepted?.up_to === undefined ? `as its repro shows it${size}` : `up to ${grouped(BigInt(accepted.up_to))}`;
  return `Accepted ${extent}: ${accepted?.reason ?? ""}`;
}
