// A vault's call should move what its preview said, and round in the vault's favour.
import { nameOf } from "../../../core/index.js";
import type { Token } from "../../../infer/tokens/index.js";
import { takeStep } from "../exploits/parts.js";
import type { ExploitPlan, ReadingSum, Suspicion } from "../exploits/script.js";
import { finding, type RuleResult, type StepRule, worstOf } from "../framework/detector.js";
import type { JudgedStep } from "../model/judged-step.js";
import {
  assetOf,
  otherUnit,
  readAmount,
  readVault,
  type VaultCall,
  vaultCallOf,
  type VaultUnit,
} from "./vault-call.js";

interface Trade extends VaultCall {
  readonly asset: Token;
  /** How many of each changed hands. */
  readonly moved: Readonly<Record<VaultUnit, bigint>>;
}

/** The user gets shares from an entry, and assets from an exit. */
const isReceived = ({ isEntry }: VaultCall, unit: VaultUnit): boolean => isEntry === (unit === "shares");

const partyFor = (call: VaultCall, unit: VaultUnit): string => (isReceived(call, unit) ? call.receiver : call.source);

function balanceIn({ checked }: JudgedStep, call: VaultCall, asset: Token, unit: VaultUnit): bigint {
  return (unit === "assets" ? asset : checked.asToken).balanceOf(partyFor(call, unit));
}

function tradeIn(step: JudgedStep): Trade | undefined {
  const { checked, history, before } = step;
  const call = vaultCallOf(step.call, checked);
  const asset = call && call.amount > 0n ? assetOf(checked) : undefined;
  // The mock token may take a fee on the way, for which the vault is not to blame.
  if (!call || !asset || checked.port.mockAt?.(asset.address)) return undefined;
  // The vault's own balances, and those of an admin who is paid its fees, move for other reasons too.
  const isUser = (party: string): boolean => checked.people.isPerson(party) && !history.trusted.has(party);
  if (!isUser(call.receiver) || !isUser(call.source)) return undefined;
  const movedOf = (unit: VaultUnit): bigint => {
    const read = (): bigint => balanceIn(step, call, asset, unit);
    const change = read() - before(read);
    return isReceived(call, unit) ? change : -change;
  };
  return { ...call, asset, moved: { assets: movedOf("assets"), shares: movedOf("shares") } };
}

/** The step moves more or less of the unit than a view said of the call's amount, or with no view than that amount. */
const movesOtherThan =
  (step: JudgedStep, trade: Trade, unit: VaultUnit, is: "<" | ">", view?: string): ExploitPlan =>
  (script) => {
    const party = nameOf(partyFor(trade, unit));
    const read = (): bigint => balanceIn(step, trade, trade.asset, unit);
    const quoted = view === undefined ? [] : [script.read(view, () => readAmount(step.checked, view, trade.amount))];
    const earlier = script.read(`${party} before`, read);
    takeStep(step)(script);
    const later = script.read(`${party} after`, read);
    const [high, low] = isReceived(trade, unit) ? [later, earlier] : [earlier, later];
    const sum: ReadingSum = { added: [high], subtracted: [low, ...quoted] };
    const claim = `it moves ${is === "<" ? "fewer" : "more"} ${unit} than ${view ?? "its amount"} says`;
    script.compare(claim, sum, is, view === undefined ? trade.amount : 0n);
  };

const tradeText = (trade: Trade, unit: VaultUnit): string =>
  `${trade.name} of ${trade.amount} ${trade.unit} ${isReceived(trade, unit) ? "gave" : "took"} ${trade.moved[unit]} ${unit}`;

/** As a comparison of what moved with what was said. */
const worseForUser = (trade: Trade, unit: VaultUnit): "<" | ">" => (isReceived(trade, unit) ? "<" : ">");

function judgeAmount(trade: Trade, step: JudgedStep): RuleResult {
  const { unit, amount, moved } = trade;
  if (moved[unit] === amount) return true;
  const is = moved[unit] < amount ? "<" : ">";
  // A vault may take no more than it needs.
  const isCertain = is === worseForUser(trade, unit) || is === ">";
  return { isCertain, message: `${tradeText(trade, unit)}.`, plans: [movesOtherThan(step, trade, unit, is)] };
}

function judgePreview(trade: Trade, step: JudgedStep): RuleResult {
  const unit = otherUnit(trade.unit);
  const view = `preview_${trade.name}`;
  const previewed = step.instead(() => readAmount(step.checked, view, trade.amount));
  if (previewed === undefined) return undefined;
  const is = worseForUser(trade, unit);
  const isWorse = is === "<" ? trade.moved[unit] < previewed : trade.moved[unit] > previewed;
  if (!isWorse) return true;
  return finding(
    `${tradeText(trade, unit)}, and ${view} had said ${previewed}.`,
    movesOtherThan(step, trade, unit, is, view),
  );
}

/** The vault converts what the user gave, rounding down. The user must get no more than that. */
const getsMoreThanItsWorth =
  (step: JudgedStep, trade: Trade): ExploitPlan =>
  (script) => {
    const received = trade.isEntry ? "shares" : "assets";
    const given = otherUnit(received);
    if (trade.unit === given) return movesOtherThan(step, trade, received, ">", `convert_to_${received}`)(script);
    // Here the amount is what is received, and the bug is that so little is given for it.
    const view = `convert_to_${received}`;
    const worth = script.read(view, () => readAmount(step.checked, view, trade.moved[given]));
    script.compare(
      `${trade.moved[given]} ${given} are worth less than it gives`,
      { added: [worth] },
      "<",
      trade.amount,
    );
    movesOtherThan(step, { ...trade, amount: trade.moved[given] + 1n }, given, "<")(script);
  };

function judgeRounding(trade: Trade, step: JudgedStep): RuleResult {
  const { checked, instead, afterwards } = step;
  const received = trade.isEntry ? "shares" : "assets";
  const given = otherUnit(received);
  const { moved } = trade;
  const worthOf = (amount: bigint): bigint | undefined => readAmount(checked, `convert_to_${received}`, amount);
  const worth = instead(() => worthOf(moved[given]));
  if (worth === undefined || moved[received] <= worth) return worth === undefined ? undefined : true;
  // The call may first have brought the rate up to date, so the rate that it left must agree.
  if (moved[received] <= (afterwards(() => worthOf(moved[given])) ?? moved[received])) return true;
  const isOneUnitOff =
    moved[received] === worth + 1n || moved[received] <= (instead(() => worthOf(moved[given] + 1n)) ?? 0n);
  const cause = isOneUnitOff ? "It rounds in the user's favour, and SEP-56 has it round in the vault's." : "";
  return {
    isCertain: isOneUnitOff,
    message:
      `${trade.name} gave ${moved[received]} ${received} for ${moved[given]} ${given}, which convert to ${worth}. ${cause}`.trimEnd(),
    plans: [getsMoreThanItsWorth(step, trade)],
  };
}

/** A conversion that rounds up would excuse a call that does. There and back, two that round down cannot gain. */
function judgeConversion({ name, unit, amount }: Trade, step: JudgedStep): RuleResult {
  const { checked, instead } = step;
  const there = `convert_to_${otherUnit(unit)}`;
  const back = `convert_to_${unit}`;
  const converted = instead(() => readAmount(checked, there, amount));
  const returned = converted ? instead(() => readAmount(checked, back, converted)) : undefined;
  if (returned === undefined || returned <= amount) return true;
  const plan: ExploitPlan = (script) => {
    const first = script.read(there, () => readAmount(checked, there, amount));
    script.compare(`${there} gives ${first.value}`, { added: [first] }, "==", first.value);
    const second = script.read(back, () => readAmount(checked, back, first.value));
    script.compare(`${back} gives more than ${amount}`, { added: [second] }, ">", amount);
  };
  return finding(
    `Before ${name}, ${amount} ${unit} converted to ${converted} ${otherUnit(unit)}, and those back to ${returned}. SEP-56 has both conversions round down.`,
    plan,
  );
}

export const tradesFollowTheViews: StepRule = (step) => {
  const trade = tradeIn(step);
  if (!trade) return undefined;
  const { checked, instead } = step;
  // A vault that has shares and no assets, or the reverse, has no rate, and each has a rule of its own for that.
  const hasRate = instead(() => ["total_assets", "total_supply"].every((view) => readVault(checked, view) !== 0n));
  const judges = hasRate ? [judgeAmount, judgePreview, judgeRounding, judgeConversion] : [judgeAmount, judgePreview];
  return worstOf(judges.map((judge) => judge(trade, step)));
};

export function tradeSuspicions(step: JudgedStep): Suspicion[] {
  const trade = tradeIn(step);
  if (!trade) return [];
  const { name, unit } = trade;
  const other = otherUnit(unit);
  const view = `preview_${name}`;
  const received = trade.isEntry ? "shares" : "assets";
  // Rounding the wrong way, an exit of so many assets or an entry for so many shares would take one unit less.
  const oneLess = { ...trade, moved: { ...trade.moved, [other]: trade.moved[other] - 1n } };
  return [
    {
      claim: `${name} does worse than ${view}.`,
      plan: movesOtherThan(step, trade, other, worseForUser(trade, other), view),
    },
    {
      claim: `${name} does worse than its amount.`,
      plan: movesOtherThan(step, trade, unit, worseForUser(trade, unit)),
    },
    {
      claim: `${name} rounds in the user's favour.`,
      plan: getsMoreThanItsWorth(step, unit === received ? oneLess : trade),
    },
  ];
}
