// When a call must be refused, and what proves a violation if it is not.
import { nameOf, type Now, spell } from "../../../core/index.js";
import type { Bridge } from "./adapter.js";
import { isNotice, payerOf, paymentOf } from "./behaviour.js";
import { type Moment, overdue, spanText } from "./clocks.js";
import { type Act, type Deadlines, type Deed, type History, isOpener, type Move, slotsOf } from "./model.js";
import type { Violation } from "./taxonomy.js";
import { guardedSide, OTHER_DESTINATION } from "./twists.js";
import { isSame, keyOf } from "./values.js";
import { says } from "../../../infer/words/says.js";

/** A call that is about to be made, with what its order has been through. */
export interface Situation extends Act {
  readonly story: History;
  readonly now: Now;
  readonly deadlines: Deadlines | undefined;
}

export interface Proof {
  readonly text: string;
  /** Why it may be as intended. It is then only a warning. */
  readonly excuse?: string;
}

export interface Oracle {
  readonly applies: (situation: Situation, bridge: Bridge) => boolean;
  /** Undefined where accepting the call was harmless. */
  readonly proof: (situation: Situation, deed: Deed, bridge: Bridge) => Proof | undefined;
}

const isUntouched = ({ story, twist }: Situation): boolean => !twist && story.every((deed) => !deed.twist);
export const isPayout = ({ stage }: Move): boolean => stage === "fill" || stage === "settlement";

/** The earlier call of this order that did the same work. */
function repeated(situation: Situation, bridge: Bridge): Deed | undefined {
  const { move, story } = situation;
  const payment = paymentOf(move.honest, bridge);
  const isAlike = ({ move: it }: Deed): boolean =>
    it === move || (it.stage === move.stage && payment !== "none" && paymentOf(it.honest, bridge) === payment);
  // An order that has ended may be forgotten, and its identifier used afresh.
  const hasEnded = move.stage === "deposit" && story.some((it) => isPayout(it.move) || it.move.stage === "refund");
  return isUntouched(situation) && !hasEnded ? story.findLast(isAlike) : undefined;
}

const hasLapsed = ({ effect }: Deed, now: Now): boolean => effect.lapses.some((ledger) => ledger < now.ledger);

/** What the contract itself tells an order by. */
function givenIdentifier({ effect: { outputs, written } }: Deed): string[] {
  const returned = outputs.filter(({ path, value }) => path === "return" && typeof value !== "boolean");
  const named = outputs.filter(
    ({ path, name }) => !path.startsWith("stored") && says(name, "identifier") && !says(name, "about a chain"),
  );
  return [returned, named].find((it) => it.length > 0)?.map(({ value }) => keyOf(value)) ?? [...written];
}

function identifierText({ move, values, effect }: Deed): string {
  const slots = ["uniqueness", "hashlock"]
    .map((role) => slotsOf(move).filter((it) => it.role === role))
    .find((it) => it.length > 0);
  const returned = effect.outputs.find(({ path }) => path === "return");
  return (
    slots?.map(({ path }) => `${path} = ${spell(values.get(path))}`).join(", ") ??
    (returned ? `the id ${spell(returned.value)}` : "the same arguments")
  );
}

function proveReplay(situation: Situation, deed: Deed, bridge: Bridge): Proof | undefined {
  const first = repeated(situation, bridge) as Deed;
  const ids = slotsOf(deed.move).filter(({ role }) => role === "uniqueness");
  if (first.move === deed.move && !ids.every(({ path }) => isSame(first.values.get(path), deed.values.get(path))))
    return undefined;
  // With no identifier of the caller's, a deposit that the contract numbers afresh is a new order.
  const isCallers = ids.some(({ name }) => !says(name, "salt"));
  const isFresh = givenIdentifier(deed).some((it) => !givenIdentifier(first).includes(it));
  if (deed.move.stage === "deposit" && !isCallers && isFresh) return undefined;
  const calls =
    first.move === deed.move
      ? `${deed.move.name} took effect twice`
      : `${first.move.name} and then ${deed.move.name} took effect`;
  // A deposit that takes nothing and is given no identifier may be any function that announces something twice.
  const mayBeNoDeposit = deed.move.stage === "deposit" && ids.length === 0 && paymentOf(deed, bridge) === "none";
  return {
    text: `${calls} with ${identifierText(deed)}`,
    excuse: mayBeNoDeposit ? "It moves no tokens and takes no identifier, so it may open no order." : undefined,
  };
}

const replay: Oracle = {
  applies: (situation, bridge) => {
    const first = repeated(situation, bridge);
    return first !== undefined && !hasLapsed(first, situation.now);
  },
  proof: proveReplay,
};

const lapsedReplay: Oracle = {
  applies: (situation, bridge) => {
    const first = repeated(situation, bridge);
    return first !== undefined && hasLapsed(first, situation.now);
  },
  proof: (situation, deed, bridge) => {
    const first = repeated(situation, bridge) as Deed;
    // The guard has then outlived the order, and the fault, if any, is in the check of the deadline.
    const isOver =
      ["deposit", "fill"].includes(deed.move.stage) && first.deadlines && overdue(first.deadlines.fill, deed.now) > 0;
    const proof = isOver ? undefined : proveReplay(situation, deed, bridge);
    const lapse = Math.min(...first.effect.lapses);
    return (
      proof && { text: `${proof.text}, once a temporary entry of the first call had lapsed after ledger ${lapse}` }
    );
  },
};

/** The values that a twist put in a call, beside those that the honest call had. */
function tampered({ move, twist, values }: Deed, roles?: readonly string[]): string | undefined {
  const changed = slotsOf(move).filter(
    ({ path, role }) =>
      twist?.edits.has(path) &&
      (roles?.includes(role) ?? true) &&
      values.has(path) &&
      !isSame(values.get(path), move.honest.values.get(path)),
  );
  const texts = changed.map(
    ({ path }) =>
      `${path} = ${spell(values.get(path))}, where the honest call has ${spell(move.honest.values.get(path))}`,
  );
  return texts.join(", and ") || undefined;
}

const copyExcuse = ({ twist }: Deed): string | undefined =>
  twist?.copy?.isHint ? "Only the envelope's copy was changed, and the contract may never use that." : undefined;

const wrongChain: Oracle = {
  applies: ({ twist, story, move }) => {
    const twisted = story.filter((deed) => deed.twist);
    if (twist) return twist.breaks === "chain" && twisted.length === 0;
    return move.stage === "fill" && twisted.length === 1 && story[0]?.twist?.name === OTHER_DESTINATION;
  },
  proof: ({ story: [opening] }, deed) => {
    const cause = deed.twist ? deed : (opening as Deed);
    const values = tampered(cause, [guardedSide(deed.move)]);
    const what = cause === deed ? "" : `an order that ${cause.move.name} was given with `;
    return values === undefined
      ? undefined
      : {
          text: `${deed.move.name} accepted ${what}${values}. At most one of them is this chain`,
          excuse: copyExcuse(deed),
        };
  },
};

const momentText = ({ unit, at }: Moment): string => `${unit === "seconds" ? "time" : "ledger"} ${at}`;

const expired: Oracle = {
  applies: (situation) => {
    const { twist, story, deadlines, move, now } = situation;
    if (twist?.breaks === "deadline") return story.length === 0;
    return isUntouched(situation) && deadlines !== undefined && overdue(deadlines[move.heeds], now) > 0;
  },
  proof: (_, deed, bridge) => {
    const { move, twist, deadlines, now, effect, values } = deed;
    const path = twist?.copy?.slot.path;
    if (path !== undefined)
      return {
        text: `${move.name} accepted ${path} = ${spell(values.get(path))}, which has passed`,
        excuse: copyExcuse(deed),
      };
    const moment = (deadlines as Deadlines)[move.heeds];
    const isConsented =
      !isOpener(move) && paymentOf(deed, bridge) === "releases" && effect.signers.includes(payerOf(move, bridge));
    return {
      text: `${move.name} took effect ${spanText(overdue(moment, now), moment.unit)} after the order's deadline, ${momentText(moment)}`,
      excuse: isConsented ? "The depositor signed it." : undefined,
    };
  },
};

const earlyRefund: Oracle = {
  applies: (situation) => {
    const { deadlines, now, story } = situation;
    const isOpen = story.every(({ move }) => move.stage === "deposit" || move.stage === "step");
    return isUntouched(situation) && isOpen && deadlines !== undefined && overdue(deadlines.fill, now) < 0;
  },
  proof: (_, { move, deadlines, now, effect }, bridge) => {
    const { fill } = deadlines as Deadlines;
    const others = effect.signers.filter((it) => it !== payerOf(move, bridge));
    return {
      text: `${move.name} took effect ${spanText(-overdue(fill, now), fill.unit)} before the order's deadline, ${momentText(fill)}`,
      excuse: isNotice(move, bridge)
        ? "No tokens are held here."
        : others.length > 0
          ? `It needed the signature of ${others.map(nameOf).join(" and ")}.`
          : undefined,
    };
  },
};

function opposite(situation: Situation): Deed | undefined {
  const isOpposite = ({ move }: Deed): boolean =>
    situation.move.stage === "refund" ? isPayout(move) : move.stage === "refund";
  const all = isUntouched(situation) ? situation.story.filter(isOpposite) : [];
  return all.find(({ move }) => !move.mayOnlyReserve) ?? all[0];
}

const fillAndRefund: Oracle = {
  applies: (situation) => opposite(situation) !== undefined,
  proof: (situation, deed) => {
    const first = opposite(situation) as Deed;
    const { move, effect } = isPayout(deed.move) ? deed : first;
    const sendsWord =
      move.lane.isLocal &&
      effect.calledOut &&
      `${move.name} calls another contract, whose message may be what ends the order.`;
    return {
      text: `${first.move.name} and then ${deed.move.name} both took effect for the order with ${identifierText(deed)}`,
      excuse: move.mayOnlyReserve
        ? `${move.name} moves no tokens, and may only reserve the order.`
        : sendsWord || undefined,
    };
  },
};

const wrongPreimage: Oracle = {
  applies: ({ twist, story }) => twist?.breaks === "preimage" && story.every((deed) => !deed.twist),
  proof: (_, deed) => {
    const values = tampered(deed);
    return values === undefined ? undefined : { text: `${deed.move.name} accepted ${values}` };
  },
};

export const ORACLES: Readonly<Record<Violation, Oracle>> = {
  deposit_replay: replay,
  deposit_wrong_chain: wrongChain,
  deposit_expired: expired,
  fill_replay: replay,
  fill_wrong_chain: wrongChain,
  fill_expired: expired,
  wrong_preimage: wrongPreimage,
  early_refund: earlyRefund,
  refund_replay: replay,
  fill_and_refund: fillAndRefund,
  lapsed_replay: lapsedReplay,
};
