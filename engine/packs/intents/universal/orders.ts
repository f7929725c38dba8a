// Which functions take an order, going by the contract's interface alone.
import type { ContractInterface, FunctionForm } from "../../../core/index.js";
import { type Layout, layOut, type Naming, type Slot } from "./layout.js";
import { isAmong, isChain, type Role, type Stage } from "./taxonomy.js";
import { ORDER_SCORE, stageByName, WEIGHTS } from "./vocabulary.js";
import { says } from "../../../infer/words/says.js";

/** What a suite says, which no rule then questions. */
export interface Overrides {
  readonly functions: ReadonlyMap<string, Stage | "ignore">;
  readonly fields: ReadonlyMap<string, Role>;
  /** The struct that some bytes encode, by `function.path`, path or name. */
  readonly payloads: ReadonlyMap<string, string>;
  /** The name of a number that is on trial as the deadline. */
  readonly onTrial?: string;
}

export const NO_OVERRIDES: Overrides = { functions: new Map(), fields: new Map(), payloads: new Map() };

export interface Score {
  readonly total: number;
  readonly parts: readonly (keyof typeof WEIGHTS)[];
}

export interface Candidate {
  readonly name: string;
  /** The likeliest first. */
  readonly layouts: readonly [Layout, ...Layout[]];
  readonly score: Score;
  readonly takesOrder: boolean;
  readonly named: Stage | "setting" | undefined;
  readonly given: Stage | undefined;
}

const MOST_PAYLOAD_TYPES = 4;

function scoreOf(slots: readonly Slot[], canRefund: boolean): Score {
  const roles = new Set(slots.filter(({ isWeak }) => !isWeak).map(({ role }) => role));
  const has: Partial<Record<keyof typeof WEIGHTS, boolean>> = {
    "a chain": [...roles].some(isChain),
    "a hashlock": roles.has("hashlock"),
    "a deadline and a way to refund": canRefund && roles.has("deadline"),
  };
  const parts = (Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[]).filter((it) => has[it] ?? roles.has(it as Role));
  return { total: parts.reduce((total, part) => total + WEIGHTS[part], 0), parts };
}

export const scoreText = ({ parts }: Score): string =>
  parts.map((part) => `${part} ${WEIGHTS[part]}`).join(", ") || "nothing";

function layoutsOf(
  entry: FunctionForm,
  shape: ContractInterface,
  naming: Naming,
  given: Overrides,
): Candidate["layouts"] {
  const plain = layOut(entry, naming);
  const typeOf = ({ path, name }: Slot): string | undefined =>
    [`${entry.name}.${path}`, path, name].map((key) => given.payloads.get(key)).find(Boolean);
  const isOpaque = ({ form, role }: Slot): boolean =>
    form.kind === "bytes" && form.length === undefined && role === "other";
  const { slots } = plain;
  const holder = slots.find(typeOf) ?? slots.find(({ role }) => role === "payload") ?? slots.find(isOpaque);
  if (!holder) return [plain];
  const taken = new Set(slots.map(({ record }) => record));
  const encoded = shape.records
    .filter(({ name }) =>
      typeOf(holder) ? name === typeOf(holder) : !taken.has(name) && !says(name, "type that is no data"),
    )
    .map((record) => {
      const layout = layOut(entry, naming, { path: holder.path, record });
      const inside = layout.slots.filter(({ isEncoded }) => isEncoded);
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
export function candidatesOf(shape: ContractInterface, given: Overrides): Candidate[] {
  const entries = shape.functions.filter(({ name, isView }) => !isView && given.functions.get(name) !== "ignore");
  const hasSecret = entries.some((entry) =>
    layOut(entry, { hasSecret: false, fields: given.fields }).slots.some(({ role }) => role === "secret"),
  );
  const canRefund = entries.some(({ name }) => (given.functions.get(name) ?? stageByName(name)) === "refund");
  return entries.map((entry) => {
    const { name } = entry;
    const layouts = layoutsOf(entry, shape, { ...given, hasSecret }, given);
    const scores = layouts.map(({ slots }) => scoreOf(slots, canRefund));
    const score = scores.find(({ total }) => total >= ORDER_SCORE) ?? scoreOf(layouts[0].slots, canRefund);
    const stage = given.functions.get(name) as Stage | undefined;
    const has = (part: keyof typeof WEIGHTS): boolean => score.parts.includes(part);
    // An escrow of one order takes it in its initialiser. A bridge's settings name a chain and a token too.
    const isSettings = says(name, "initializer") && !has("a hashlock") && !(has("amount") && has("deadline"));
    const named = stage ?? (isSettings ? "setting" : stageByName(name));
    const takesOrder = stage === "deposit" || (score.total >= ORDER_SCORE && named !== "setting");
    return { name, layouts, score, takesOrder, named, given: stage };
  });
}

const hasRole = ({ layouts: [{ slots }] }: Candidate, ...roles: readonly Role[]): boolean =>
  slots.some(({ role }) => roles.includes(role));

/** Whether an order's life could begin with it. A fill may be told less of its order than the deposit was. */
export const mayOpen = (it: Candidate): boolean =>
  it.named === "fill"
    ? it.takesOrder || (hasRole(it, "uniqueness") && hasRole(it, "amount"))
    : it.takesOrder && (it.named === "deposit" || it.named === undefined);

/** Of those that opened no order: the ones that name one, or in a contract of one order, that need not. */
export function followersAmong(candidates: readonly Candidate[]): Candidate[] {
  const rest = candidates.filter(
    ({ named, takesOrder }) => named !== "setting" && !(named === "deposit" && takesOrder),
  );
  const mayBeId = ({ role, form }: Slot): boolean =>
    isAmong(["other", "payload"], role) && isAmong(["bytes", "integer"], form.kind);
  const mayPay = (it: Candidate): boolean => it.layouts[0].entry.callsOthers && !hasRole(it, "amount");
  const namesOrder = (it: Candidate): boolean =>
    it.takesOrder ||
    hasRole(it, "uniqueness", "hashlock") ||
    ((it.named !== undefined || mayPay(it)) && it.layouts[0].slots.some(mayBeId));
  const isSingle = !rest.some(namesOrder);
  const isBare = (it: Candidate): boolean =>
    hasRole(it, "secret") || (isSingle && it.named !== undefined && !hasRole(it, "amount"));
  return rest.filter((it) => it.given !== undefined || namesOrder(it) || isBare(it));
}
