// Which functions take an order, going by the contract's interface alone.
import type { ContractInterface, FunctionForm } from "../../../contract/index.js";
import { says } from "../../../infer/words/says.js";
import { type FieldRole, isAmong, isChain, type OrderStage } from "../taxonomy.js";
import type { NamingHints } from "./field-roles.js";
import { type ArgumentField, type ArgumentLayout, layOut } from "./layout.js";
import { ORDER_SCORE, stageByName, WEIGHTS } from "./rules.js";

/** What a suite says, which no rule then questions. */
export interface IntentOverrides {
  readonly functions: ReadonlyMap<string, OrderStage | "ignore">;
  readonly fields: ReadonlyMap<string, FieldRole>;
  /** The struct that some bytes encode, by `function.path`, path or name. */
  readonly payloads: ReadonlyMap<string, string>;
  /** The name of a number that is on trial as the deadline. */
  readonly onTrial?: string;
}

export const NO_OVERRIDES: IntentOverrides = { functions: new Map(), fields: new Map(), payloads: new Map() };

export interface OrderScore {
  readonly total: number;
  readonly parts: readonly (keyof typeof WEIGHTS)[];
}

export interface FunctionCandidate {
  readonly name: string;
  /** The likeliest first. */
  readonly layouts: readonly [ArgumentLayout, ...ArgumentLayout[]];
  readonly score: OrderScore;
  readonly takesOrder: boolean;
  readonly named: OrderStage | "setting" | undefined;
  readonly given: OrderStage | undefined;
}

const MOST_PAYLOAD_TYPES = 4;

function scoreOf(fields: readonly ArgumentField[], canRefund: boolean): OrderScore {
  const roles = new Set(fields.filter(({ isWeak }) => !isWeak).map(({ role }) => role));
  const has: Partial<Record<keyof typeof WEIGHTS, boolean>> = {
    "a chain": [...roles].some(isChain),
    "a hashlock": roles.has("hashlock"),
    "a deadline and a way to refund": canRefund && roles.has("deadline"),
  };
  const parts = (Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[]).filter(
    (it) => has[it] ?? roles.has(it as FieldRole),
  );
  return { total: parts.reduce((total, part) => total + WEIGHTS[part], 0), parts };
}

export const scoreText = ({ parts }: OrderScore): string =>
  parts.map((part) => `${part} ${WEIGHTS[part]}`).join(", ") || "nothing";

function layoutsOf(
  entry: FunctionForm,
  shape: ContractInterface,
  naming: NamingHints,
  given: IntentOverrides,
): FunctionCandidate["layouts"] {
  const plain = layOut(entry, naming);
  const typeOf = ({ path, name }: ArgumentField): string | undefined =>
    [`${entry.name}.${path}`, path, name].map((key) => given.payloads.get(key)).find(Boolean);
  const isOpaque = ({ form, role }: ArgumentField): boolean =>
    form.kind === "bytes" && form.length === undefined && role === "other";
  const { fields } = plain;
  const holder = fields.find(typeOf) ?? fields.find(({ role }) => role === "payload") ?? fields.find(isOpaque);
  if (!holder) return [plain];
  const taken = new Set(fields.map(({ record }) => record));
  const encoded = shape.records
    .filter(({ name }) =>
      typeOf(holder) ? name === typeOf(holder) : !taken.has(name) && !says(name, "type that is no data"),
    )
    .map((record) => {
      const layout = layOut(entry, naming, { path: holder.path, record });
      const inside = layout.fields.filter(({ isEncoded }) => isEncoded);
      // What has a status is what the contract stores, and not what it is sent.
      const isStored = inside.some(({ name }) => says(name, "order's status"));
      return { layout, worth: scoreOf(inside, false).total - (isStored ? 1.5 : 0) };
    })
    .filter(({ worth }) => worth >= 2 || typeOf(holder) !== undefined)
    .sort((left, right) => right.worth - left.worth);
  const [best, ...rest] = encoded.slice(0, MOST_PAYLOAD_TYPES).map(({ layout }) => layout);
  if (!best) return [plain];
  // Bytes that are not named like a payload are most likely none.
  return isOpaque(holder) && !typeOf(holder) ? [plain, best, ...rest] : [best, ...rest, plain];
}

/** Every function that can change state. */
export function candidatesOf(shape: ContractInterface, given: IntentOverrides): FunctionCandidate[] {
  const entries = shape.functions.filter(({ name, isView }) => !isView && given.functions.get(name) !== "ignore");
  const hasSecret = entries.some((entry) =>
    layOut(entry, { hasSecret: false, fields: given.fields }).fields.some(({ role }) => role === "secret"),
  );
  const canRefund = entries.some(({ name }) => (given.functions.get(name) ?? stageByName(name)) === "refund");
  return entries.map((entry) => {
    const { name } = entry;
    const layouts = layoutsOf(entry, shape, { ...given, hasSecret }, given);
    const scores = layouts.map(({ fields }) => scoreOf(fields, canRefund));
    const score = scores.find(({ total }) => total >= ORDER_SCORE) ?? scoreOf(layouts[0].fields, canRefund);
    const stage = given.functions.get(name) as OrderStage | undefined;
    const has = (part: keyof typeof WEIGHTS): boolean => score.parts.includes(part);
    // An escrow of one order takes it in its initialiser. A bridge's settings name a chain and a token too.
    const isSettings = says(name, "initializer") && !has("a hashlock") && !(has("amount") && has("deadline"));
    const named = stage ?? (isSettings ? "setting" : stageByName(name));
    const takesOrder = stage === "deposit" || (score.total >= ORDER_SCORE && named !== "setting");
    return { name, layouts, score, takesOrder, named, given: stage };
  });
}

const hasRole = ({ layouts: [{ fields }] }: FunctionCandidate, ...roles: readonly FieldRole[]): boolean =>
  fields.some(({ role }) => roles.includes(role));

/** Whether an order's life could begin with it. A fill may be told less of its order than the deposit was. */
export const mayOpen = (it: FunctionCandidate): boolean =>
  it.named === "fill"
    ? it.takesOrder || (hasRole(it, "uniqueness") && hasRole(it, "amount"))
    : it.takesOrder && (it.named === "deposit" || it.named === undefined);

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
