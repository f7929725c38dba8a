// Whether one step kept a law. Learning and checking both ask here, so they cannot disagree on what a law means.
import type { Law, Quantity } from "../../contract/index.js";
import type { Now } from "../../core/chain/chain.js";
import { SECONDS_PER_LEDGER } from "../../core/time/gap.js";
import { sum } from "../../core/values/arithmetic.js";

export interface NumberChange {
  /** Tells it from the other numbers at its path. */
  readonly binding: string;
  readonly before: bigint | undefined;
  readonly after: bigint | undefined;
}

/** What one step did to a contract's numbers. */
export interface Transition {
  readonly now: Now;
  changesOf(quantity: Quantity<string>): readonly NumberChange[];
  /** As the step left them, by binding. It may be slow. */
  valuesOf(quantity: Quantity<string>): ReadonlyMap<string, bigint>;
}

export type LawOf<Kind> = Law<string> & { readonly kind: Kind };
export type NumericLaw = Exclude<Law<string>, { kind: "listed" }>;

export interface Breach {
  /** A clause that says what the step did. */
  readonly text: string;
  /** For a deadline: how many ledgers are left until the new one. */
  readonly ledgersLeft?: number;
  /** For a share's worth: whether one more unit would have kept the law. */
  readonly isDust?: boolean;
}

/** Undefined for a step that the law has no bearing on. */
export type Standing = Breach | "kept" | undefined;

/** Any greater number is a time, and no ledger's. */
const GREATEST_LEDGER = 1_000_000_000n;
const LEDGER = BigInt(SECONDS_PER_LEDGER);

export function deltaOf(step: Transition, quantity: Quantity<string>): bigint {
  let delta = 0n;
  for (const { before = 0n, after = 0n } of step.changesOf(quantity)) delta += after - before;
  return delta;
}

export function totalsOf(step: Transition, quantity: Quantity<string>): readonly [before: bigint, after: bigint] {
  const after = sum(step.valuesOf(quantity).values());
  return [after - deltaOf(step, quantity), after];
}

const moved = (delta: bigint): string =>
  delta === 0n ? "stayed as it was" : delta > 0n ? `rose by ${delta}` : `fell by ${-delta}`;

function judgeSum(law: LawOf<"sum" | "covers">, step: Transition): Standing {
  const { total, of, less = [] } = law;
  const net = (read: (quantity: Quantity<string>) => bigint): bigint => sum(of, read) - sum(less, read);
  const ofTotal = deltaOf(step, total);
  const ofParts = net((quantity) => deltaOf(step, quantity));
  if (ofTotal === 0n && ofParts === 0n) return undefined;
  if (law.kind === "sum" ? ofTotal === ofParts : ofTotal >= ofParts) return "kept";

  const [, totalAfter] = totalsOf(step, total);
  const partsAfter = net((quantity) => totalsOf(step, quantity)[1]);
  if (law.kind === "covers" && totalAfter >= partsAfter) return "kept";
  // A shortfall that was already there is not this step's. A total may exceed its records for good, by shares that the
  // first deposit gave to nobody.
  const wasShort = totalAfter - ofTotal < partsAfter - ofParts;
  const locksFirstShares = law.kind === "sum" && totalAfter === ofTotal && ofTotal > ofParts && ofParts > 0n;
  if ((wasShort || locksFirstShares) && law.held !== undefined) return undefined;
  return law.kind === "sum"
    ? { text: `the total ${moved(ofTotal)}, and the sum of the records ${moved(ofParts)}` }
    : { text: `it holds ${totalAfter}, and the records come to ${partsAfter}` };
}

/** Zero or less for a moment that has come. */
export function ledgersUntil(moment: bigint, { ledger, timestamp }: Now): number {
  if (moment <= GREATEST_LEDGER) return Number(moment) - ledger;
  return Number((moment - timestamp + LEDGER - 1n) / LEDGER);
}

function judgeRise({ kind, value }: LawOf<"rises" | "deadline">, step: Transition): Standing {
  let standing: Standing;
  for (const { before, after } of step.changesOf(value)) {
    if (before === undefined || after === undefined) continue;
    if (kind === "deadline" && ledgersUntil(before, step.now) <= 0) continue;
    const text = `it went from ${before} to ${after}`;
    if (after < before) return kind === "rises" ? { text } : { text, ledgersLeft: ledgersUntil(after, step.now) };
    standing = "kept";
  }
  return standing;
}

function judgeWorth({ assets, shares }: LawOf<"worth">, step: Transition): Standing {
  if (deltaOf(step, shares) === 0n) return undefined;
  const [sharesBefore, sharesAfter] = totalsOf(step, shares);
  const [assetsBefore, assetsAfter] = totalsOf(step, assets);
  if (sharesBefore <= 0n || sharesAfter <= 0n || assetsBefore <= 0n) return undefined;
  if (assetsAfter * sharesBefore >= assetsBefore * sharesAfter) return "kept";
  return {
    text: `${sharesBefore} shares had ${assetsBefore}, and ${sharesAfter} now have ${assetsAfter}`,
    isDust: (assetsAfter + 1n) * sharesBefore >= assetsBefore * sharesAfter,
  };
}

function judgeProduct({ of: [left, right] }: LawOf<"product">, step: Transition): Standing {
  if (deltaOf(step, left) * deltaOf(step, right) >= 0n) return undefined;
  const [leftBefore, leftAfter] = totalsOf(step, left);
  const [rightBefore, rightAfter] = totalsOf(step, right);
  if (leftAfter * rightAfter >= leftBefore * rightBefore) return "kept";
  return { text: `${leftBefore} × ${rightBefore} became ${leftAfter} × ${rightAfter}` };
}

export interface CappedRatio {
  readonly value: bigint;
  readonly per: bigint;
}

/** Those that the step raised, as it left them. A value with no `per` is a ratio to one. */
export function raisedRatios({ value, per }: Pick<LawOf<"cap">, "value" | "per">, step: Transition): CappedRatio[] {
  const read = (quantity: Quantity<string>, binding: string): readonly [before: bigint, after: bigint] => {
    const change = step.changesOf(quantity).find((it) => it.binding === binding);
    const unchanged = change ? 0n : (step.valuesOf(quantity).get(binding) ?? 0n);
    return [change?.before ?? unchanged, change?.after ?? unchanged];
  };
  const changes = [...step.changesOf(value), ...(per ? step.changesOf(per) : [])];
  return [...new Set(changes.map(({ binding }) => binding))].flatMap((binding) => {
    const [valueBefore, valueAfter] = read(value, binding);
    const [perBefore, perAfter] = per ? read(per, binding) : [1n, 1n];
    const hasRisen = valueBefore === 0n || valueAfter * perBefore > valueBefore * perAfter;
    return valueAfter > 0n && hasRisen ? { value: valueAfter, per: perAfter } : [];
  });
}

function judgeCap(law: LawOf<"cap">, step: Transition): Standing {
  const ratios = raisedRatios(law, step);
  const [cap] = ratios.length > 0 ? step.valuesOf(law.cap).values() : [];
  if (cap === undefined) return undefined;
  // A contract rounds its ratio down before it compares.
  const over = ratios.find(({ value, per }) => per <= 0n || (value * (law.scale ?? 1n)) / per > cap);
  if (!over) return "kept";
  return { text: `it is now ${over.value}${law.per ? ` to ${over.per}` : ""}, and the cap is ${cap}` };
}

export function judgeLaw(law: NumericLaw, step: Transition): Standing {
  switch (law.kind) {
    case "sum":
    case "covers":
      return judgeSum(law, step);
    case "rises":
    case "deadline":
      return judgeRise(law, step);
    case "worth":
      return judgeWorth(law, step);
    case "product":
      return judgeProduct(law, step);
    case "cap":
      return judgeCap(law, step);
  }
}
