// For each field of a function, the sources that its value may come from, as decisions for the solver.
import { isWhole } from "../../../infer/state/index.js";
import { fit, scalarKey } from "../../../infer/values/index.js";
import type { Topic } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { type Decision, decisionOf } from "../calls/decision.js";
import { type ArgumentField, type ArgumentLayout, describeForm } from "../interface/layout.js";
import type { FieldRole } from "../taxonomy.js";
import { boundSources } from "./bound-sources.js";
import { pinnedSource, readGiven } from "./given-sources.js";
import { senderSources } from "./party-sources.js";
import { roleSources } from "./role-sources.js";
import { isSignaturePart, partOf } from "./signature-sources.js";
import { type BridgeFacts, type CallPurpose, fixed, type ValueSource } from "./value-source.js";

export interface ArgumentPlan {
  readonly layout: ArgumentLayout;
  /** By path. The two copies of one field share a decision. */
  readonly sources: ReadonlyMap<string, Decision<ValueSource>>;
  /** By choice point. */
  readonly branches: ReadonlyMap<string, Decision<string>>;
  /** Undefined on a chain where the arguments name who must sign. */
  readonly sender: Decision<ValueSource> | undefined;
}

const BLAMED_BY: Readonly<Partial<Record<FieldRole, readonly Topic[]>>> = {
  "origin chain": ["blames a chain"],
  "destination chain": ["blames a chain"],
  chain: ["blames a chain"],
  moment: ["blames the time"],
  amount: ["blames an amount"],
  fee: ["blames an amount"],
  payment: ["blames an amount", "blames the payment"],
  signature: ["blames a signature"],
  token: ["blames a token"],
  hashlock: ["blames a secret"],
  uniqueness: ["blames a secret", "blames an id"],
  solver: ["blames the caller"],
  caller: ["blames the caller"],
  depositor: ["blames the caller"],
  authority: ["blames the caller"],
};

/** These must differ from order to order, so no one value that the contract compared will do. */
const OF_ONE_ORDER: readonly FieldRole[] = ["uniqueness", "deadline", "secret", "hashlock", "signature"];

/** Leaves out those that do not fit the field, and those that repeat an earlier one for a first order. */
function distinctFitting(
  sources: readonly ValueSource[],
  field: ArgumentField,
  { opening }: CallPurpose,
  { port, parties }: BridgeUnderTest,
): ValueSource[] {
  const firstOrder = { order: 1, earlier: 0, solver: parties.solver, now: port.now, opening, deadlineOf: () => 1n };
  const { form, role } = field;
  const distinct = new Map<string, ValueSource>();
  for (const source of sources) {
    const value = fit(partOf(field, source.value(firstOrder)), form, port.addresses);
    // Two counts that agree on the first order may not on the next.
    const mayDiffer =
      (isWhole(value) && role === "uniqueness") || source.signer !== undefined || source.follows !== undefined;
    const key = mayDiffer ? source.label : `${scalarKey(value)} ${String(source.late)}`;
    if (value !== undefined && !distinct.has(key)) distinct.set(key, source);
  }
  return [...distinct.values()];
}

function sourcesFor(
  field: ArgumentField,
  layout: ArgumentLayout,
  purpose: CallPurpose,
  facts: BridgeFacts,
): ValueSource[] {
  const { role, form, path } = field;
  const hint = role === "deadline" ? undefined : facts.hints.get(layout.entry.name)?.get(path);
  const hinted = hint === undefined ? [] : [fixed(readGiven(hint, form, facts.bridge))];
  const { likely = [], possible = [] } = purpose.opening
    ? boundSources(field, purpose.opening, facts.bridge.port.cryptography)
    : {};
  const byRole = roleSources(field, layout, purpose, facts);
  // Unexplained bytes of a fixed length are more often the order's id than anything that could be made up.
  const isLikelyAnId = role === "other" && form.kind === "bytes" && form.length !== undefined;
  const rest = isLikelyAnId ? [...possible, ...byRole] : [...byRole, ...possible];
  // No other value fits all the parts of a signature.
  if (isSignaturePart(field) && hint === undefined && byRole.some(({ signer }) => signer))
    return byRole.filter(({ signer }) => signer);
  return distinctFitting([...hinted, ...likely, ...rest], field, purpose, facts.bridge);
}

function decisionFor(
  field: ArgumentField,
  layout: ArgumentLayout,
  purpose: CallPurpose,
  facts: BridgeFacts,
): Decision<ValueSource> {
  const { path, role, form } = field;
  const { bridge } = facts;
  const name = `${path} ${role}`;
  const sources = sourcesFor(field, layout, purpose, facts);
  const pins = facts.pins.get(layout.entry.name);
  if (pins?.has(path))
    return decisionOf(name, [pinnedSource(pins.get(path), field, layout.entry.name, bridge, sources[0])]);
  const payload = layout.payloads.find((it) => path === `${it.path}.${field.name}`);
  if (payload?.constants?.has(field.name)) return decisionOf(name, [fixed(payload.constants.get(field.name))]);
  const fromOperand = (operand: unknown): ValueSource | undefined =>
    fit(operand, form, bridge.port.addresses) === undefined ? undefined : fixed(operand);
  return decisionOf(name, sources, {
    blamedBy: BLAMED_BY[role],
    fromOperand: OF_ONE_ORDER.includes(role) ? undefined : fromOperand,
  });
}

/** The same for the envelope's copy of a field and the payload's. */
function copyKey({ role, name, form }: ArgumentField): string {
  const isSidedChain = role === "origin chain" || role === "destination chain";
  return `${isSidedChain ? role : name} ${describeForm(form)}`;
}

export function planArguments(layout: ArgumentLayout, purpose: CallPurpose, facts: BridgeFacts): ArgumentPlan {
  const { bridge, pins, hints } = facts;
  const sources = new Map<string, Decision<ValueSource>>();
  const shared = new Map<string, Decision<ValueSource>>();
  for (const field of layout.fields) {
    const isGiven = [pins, hints].some((given) => given.get(layout.entry.name)?.has(field.path));
    const mayHaveCopy = layout.payloads.length > 0 && field.role !== "deadline" && !isGiven;
    const ownKey = mayHaveCopy ? copyKey(field) : field.path;
    const isShared = isSignaturePart(field) && !isGiven && bridge.port.cryptography.recoversSigners;
    const key = isShared ? `the signature in ${field.parentName}` : ownKey;
    const decision = shared.get(key) ?? decisionFor(field, layout, purpose, facts);
    shared.set(key, decision);
    sources.set(field.path, decision);
  }
  const branches = new Map([...layout.choicePoints].map(([point, ways]) => [point, decisionOf(point, ways)]));
  const sender = bridge.port.hasSender
    ? decisionOf("sender", senderSources(purpose.stage, layout, bridge), { blamedBy: ["blames the caller"] })
    : undefined;
  return { layout, sources, branches, sender };
}
