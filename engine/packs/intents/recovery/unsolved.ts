// What a function probably is when no call got through it, going by its source, its name and who got furthest.
import { nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { PerformedCall } from "../calls/order-call.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import type { OrderStage } from "../taxonomy.js";
import { isByMessenger } from "./classify.js";

export interface StuckFunction {
  readonly candidate: FunctionCandidate;
  /** The refusal that got furthest. There is none if no order could be opened for it. */
  readonly call: PerformedCall | undefined;
  /** It decides which templates are left in doubt. */
  readonly stage: OrderStage;
}

/** Why a function is classed as it is. One with no class, or that only handles messages, has no transition. */
export interface FunctionReason {
  readonly stage: OrderStage | undefined;
  readonly text: string;
}

const onlyReleases = ({ facts }: FunctionCandidate): boolean =>
  facts !== undefined && facts.moves.length > 0 && facts.moves.every((move) => move === "releases");

export const mayMoveTokens = ({ facts, layouts }: FunctionCandidate): boolean =>
  facts ? facts.moves.length > 0 || facts.callsOthers : layouts[0].entry.callsOthers;

export function likelyStage(candidate: FunctionCandidate, all: readonly FunctionCandidate[]): OrderStage {
  const { name, named, takesOrder, facts, layouts, given } = candidate;
  if (given) return given;
  if (named === "deposit" || named === "refund") return named;
  if (named === undefined && takesOrder && !onlyReleases(candidate)) return "deposit";
  // An order between chains is filled by paying its recipient, and a release then repays the solver.
  const isBetweenChains = all.some((it) => it.takesOrder && it.score.parts.includes("a chain"));
  const hasOwnFill = all.some((it) => it !== candidate && says(it.name, "delivery"));
  const releases = facts ? onlyReleases(candidate) : hasOwnFill;
  const takesSecret = layouts[0].fields.some(({ role }) => role === "secret");
  return isBetweenChains && releases && !says(name, "delivery") && !takesSecret ? "settlement" : "fill";
}

/** As `sendUnlock` does: its name has an order's end in it, and it changes only what a fill records. */
function followsFill({ name, facts }: FunctionCandidate, all: readonly FunctionCandidate[]): boolean {
  const recorded = all.flatMap((it) => (it.facts?.moves.includes("delivers") ? it.facts.writes : []));
  const writes = facts?.writes ?? [];
  return says(name, "completion") && writes.length > 0 && writes.every((it) => recorded.includes(it));
}

/** Undefined if it may be part of an order's life, so that its templates are in doubt. */
export function reasonToPassOver(
  { candidate, call, stage }: StuckFunction,
  all: readonly FunctionCandidate[],
  bridge: BridgeUnderTest,
): FunctionReason | undefined {
  const { name, named, given, layouts } = candidate;
  const handler = (text: string): FunctionReason => ({ stage: "message handler", text });
  if (named === "message handler") return handler("it is named like one, or takes only a message and its origin");
  if (given) return undefined;
  if (!says(name, "delivery")) {
    if (call && isByMessenger(call, bridge))
      return handler(`only ${nameOf(call.request?.sender ?? "")}, which is a stand-in, may call it`);
    const { inputs } = layouts[0].entry;
    const takesOnlyBytes =
      inputs.length > 0 && inputs.every(({ form }) => form.kind === "bytes" && form.length === undefined);
    if (takesOnlyBytes && onlyReleases(candidate) && stage !== "fill")
      return handler("it takes only a message, and releases tokens");
  }
  // A deposit in coin may read it where the source is not followed, as in assembly.
  const mayTakeCoin = named === "deposit" && layouts[0].entry.isPayable && !followsFill(candidate, all);
  const isIdle =
    stage !== "refund" && !mayTakeCoin && !mayMoveTokens(candidate) && all.some(({ facts }) => facts?.moves.length);
  return isIdle ? { stage: undefined, text: "its source moves no tokens" } : undefined;
}
