// Which functions take an order, going by the contract's interface and its source.
import type { FunctionFacts } from "../../../contract/index.js";
import { says } from "../../../infer/words/says.js";
import { type FieldRole, isAmong, type OrderStage } from "../taxonomy.js";
import type { NamedFunctions } from "./function-names.js";
import { type ArgumentField, type ArgumentLayout, layOut, type PayloadType } from "./layout.js";
import { layoutsOf } from "./payload-choices.js";
import { ORDER_SCORE, stageByName } from "./rules.js";
import { type OrderScore, scoreOf } from "./score.js";

/** What a suite says, which no rule then questions. */
export interface IntentOverrides {
  readonly functions: ReadonlyMap<string, OrderStage | "ignore">;
  readonly fields: ReadonlyMap<string, FieldRole>;
  /** The struct that some bytes encode, or the declaration of their fields, by `function.path`, path or name. */
  readonly payloads: ReadonlyMap<string, string>;
  /** The layouts of the bytes that deposits were seen to give out. */
  readonly seen?: readonly PayloadType[];
  /** The name of a number that is on trial as the deadline. */
  readonly onTrial?: string;
}

export const NO_OVERRIDES: IntentOverrides = { functions: new Map(), fields: new Map(), payloads: new Map() };

export interface FunctionCandidate {
  readonly name: string;
  /** The likeliest first. */
  readonly layouts: readonly [ArgumentLayout, ...ArgumentLayout[]];
  readonly score: OrderScore;
  readonly takesOrder: boolean;
  readonly named: OrderStage | "setting" | undefined;
  readonly given: OrderStage | undefined;
  readonly facts: FunctionFacts | undefined;
}

/** Whether all that it takes is where a message is from, who sent it, and the message. */
function takesOnlyMessage({ entry, fields }: ArgumentLayout): boolean {
  const has = (...roles: readonly FieldRole[]): boolean => fields.some(({ role }) => roles.includes(role));
  return (
    !entry.isPayable &&
    has("origin chain") &&
    has("payload") &&
    !has("amount", "token", "deadline", "destination chain")
  );
}

/** What to try it as first. What its source does with tokens counts for more than its name. */
function likelyStageOf(
  plain: ArgumentLayout,
  { total, parts }: OrderScore,
  facts: FunctionFacts | undefined,
): FunctionCandidate["named"] {
  const { name } = plain.entry;
  // An escrow of one order takes it in its initialiser. A bridge's settings name a chain and a token too.
  const opensEscrow = parts.includes("a hashlock") || (parts.includes("amount") && parts.includes("deadline"));
  if (says(name, "initializer") && !opensEscrow) return "setting";
  const named = stageByName(name);
  const moves = total >= ORDER_SCORE ? (facts?.moves ?? []) : [];
  if (moves.includes("delivers") && named !== "deposit") return "fill";
  if (named === "setting" && moves.includes("takes") && !facts?.gate) return "deposit";
  return named !== "setting" && takesOnlyMessage(plain) ? "message handler" : named;
}

/** Every function that can change state. */
export function candidatesOf(
  { shape, source }: Pick<NamedFunctions, "shape" | "source">,
  given: IntentOverrides,
): FunctionCandidate[] {
  const entries = shape.functions.filter(({ name, isView }) => !isView && given.functions.get(name) !== "ignore");
  const hasSecret = entries.some((entry) =>
    layOut(entry, { hasSecret: false, fields: given.fields }).fields.some(({ role }) => role === "secret"),
  );
  const canRefund = entries.some(({ name }) => (given.functions.get(name) ?? stageByName(name)) === "refund");
  return entries.map((entry) => {
    const { name } = entry;
    const facts = source.get(name);
    const plain = layOut(entry, { ...given, hasSecret });
    const layouts = layoutsOf(plain, { ...given, hasSecret, records: shape.records, decoded: facts?.decodes });
    const scores = layouts.map(({ fields }) => scoreOf(fields, canRefund));
    const score = scores.find(({ total }) => total >= ORDER_SCORE) ?? scoreOf(layouts[0].fields, canRefund);
    const stage = given.functions.get(name) as OrderStage | undefined;
    const named = stage ?? likelyStageOf(plain, score, facts);
    const takesOrder = stage === "deposit" || (score.total >= ORDER_SCORE && named !== "setting");
    return { name, layouts, score, takesOrder, named, given: stage, facts };
  });
}

const hasRole = ({ layouts: [{ fields }] }: FunctionCandidate, ...roles: readonly FieldRole[]): boolean =>
  fields.some(({ role }) => roles.includes(role));

/** Whether an order's life could begin with it. A fill may be told less of its order than the deposit was. */
export const mayOpen = (it: FunctionCandidate): boolean =>
  it.named === "fill"
    ? it.takesOrder || (hasRole(it, "uniqueness") && hasRole(it, "amount"))
    : it.takesOrder && (it.named === "deposit" || it.named === "message handler" || it.named === undefined);

/** Of those that opened no order: the ones that name one, or in a contract of one order, that need not. */
export function followersAmong(candidates: readonly FunctionCandidate[]): FunctionCandidate[] {
  const rest = candidates.filter(
    ({ named, takesOrder }) => named !== "setting" && !(named === "deposit" && takesOrder),
  );
  const mayBeId = ({ role, form }: ArgumentField): boolean =>
    isAmong(["other", "payload"], role) && isAmong(["bytes", "integer"], form.kind);
  const mayPay = (it: FunctionCandidate): boolean => it.layouts[0].entry.callsOthers && !hasRole(it, "amount");
  const namesOrder = (it: FunctionCandidate): boolean =>
    it.takesOrder ||
    hasRole(it, "uniqueness", "hashlock") ||
    ((it.named !== undefined || mayPay(it)) && it.layouts[0].fields.some(mayBeId));
  const isSingle = !rest.some(namesOrder);
  const isBare = (it: FunctionCandidate): boolean =>
    hasRole(it, "secret") || (isSingle && it.named !== undefined && !hasRole(it, "amount"));
  return rest.filter((it) => it.given !== undefined || namesOrder(it) || isBare(it));
}
