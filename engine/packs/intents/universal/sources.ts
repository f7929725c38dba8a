// Where each slot's value may come from, likeliest first.
import { addressOf, type Form, nameOf, type Participant, spell, SuiteError } from "../../../core/index.js";
import type { Bridge, Output } from "./adapter.js";
import { describeForm, type Layout, type Slot } from "./layout.js";
import {
  type Deed,
  type Dial,
  dialOf,
  type Given,
  type Recipe,
  type Scene,
  type Setting,
  type Source,
} from "./model.js";
import { isAmong, isChain, type Stage } from "./taxonomy.js";
import { fit, isWhole, keyOf, numbered } from "./values.js";
import { says } from "../../../infer/words/says.js";
import { wordsOf } from "../../../infer/words/split.js";

export type Side = "own" | "foreign";

export interface Purpose {
  readonly stage: Stage;
  readonly origin: Side;
  readonly destination: Side;
  /** An honest opening of the order that the call is for. */
  readonly opening?: Deed;
}

/** A hundred tokens of seven decimals. */
export const AMOUNT = 1_000_000_000n;
/** Unlikely to be compared by chance, so that a comparison with one shows what it was taken for. */
const STAND_IN_CHAINS = { own: 148_148, foreign: 8453 };
const FOREIGN_NAMES = ["ethereum", "base", "eth", "arbitrum", "polygon", "optimism", "solana", "evm"];
const MOST_GUESSES = 12;
const SECRET_LENGTH = 32;
const SIGNATURE_LENGTH = 64;

export const fixed = (value: unknown): Source => ({ label: spell(value), value: () => value });
export const THE_SOLVER: Source = { label: "the solver", value: (scene) => scene.solver };
const party = (who: Participant): Source => ({ label: nameOf(who), value: () => who });

/** Text, so that it does for a secret of either type. */
export const secretOf = (order: number, form: Form, word = "secret"): string | Buffer => {
  const text = `the_${word}_of_order_${order}`.padEnd(SECRET_LENGTH, "_");
  return form.kind === "text" ? text : Buffer.from(text);
};

function chainsFor(side: Side, form: Form, { bridge, chains }: Setting): unknown[] {
  const { texts, integers } = bridge.shape.constants;
  const stored = bridge.stored();
  const named = stored.filter(({ path }) => says(path, "about a chain"));
  const isListed = ({ path }: Output): boolean => /\.\d+$| key/.test(path);
  const storedOn = (it: Side): unknown[] =>
    named.filter((out) => isListed(out) === (it === "foreign")).map(({ value }) => value);
  const words = side === "own" ? bridge.chainNames : FOREIGN_NAMES;
  const literals = [...texts, ...(form.kind === "enum" ? form.cases : [])];
  const spelled = words.flatMap((word) => literals.filter((text) => text.length < 20 && wordsOf(text).includes(word)));
  const own = new Set([...chains.own, ...storedOn("own")].map(keyOf));
  const likely = [...chains[side], ...storedOn(side), ...spelled, numbered(STAND_IN_CHAINS[side], form, words[0])];
  const rest = [...stored.map(({ value }) => value), 1, 2, ...integers.filter((it) => it > 2n && it < 2n ** 20n)];
  return [
    ...likely.filter((value) => side === "own" || !own.has(keyOf(value))),
    ...(side === "foreign" ? [...chains.own, ...storedOn("own")] : []),
    ...rest.filter((value) => fit(value, form, bridge) !== undefined).slice(0, MOST_GUESSES),
  ];
}

function partiesFor(slot: Slot, layout: Layout, { stage }: Purpose, bridge: Bridge): Source[] {
  const { depositor, recipient } = bridge.parties;
  const solver = THE_SOLVER;
  const admins = bridge.admins.map(party);
  const tokens = bridge.tokens.map(party);
  const actor = stage === "deposit" || stage === "refund" ? party(depositor) : solver;
  const unnamed = layout.slots.filter(({ role, form }) => role === "other" && form.kind === "address");
  const isActorNamed = layout.slots.some(({ role }) =>
    isAmong(["caller", actor === solver ? "solver" : "depositor"], role),
  );
  const roles: Partial<Record<Slot["role"], Source[]>> = {
    depositor: [party(depositor)],
    recipient: [party(recipient)],
    solver: [solver],
    caller: [actor],
    authority: admins,
    token: tokens,
    other: [slot === unnamed[0] && !isActorNamed ? actor : stage === "step" ? solver : party(recipient)],
  };
  const likely = roles[slot.role] ?? [];
  // Bytes of any length may hold an address as text.
  const asText = likely.map((it) => ({
    label: `${it.label} as text`,
    value: (scene: Scene) => Buffer.from(addressOf(it.value(scene) as Participant)),
  }));
  return [...likely, ...asText, party(depositor), solver, party(recipient), ...admins, ...tokens, party(bridge.self)];
}

function plainFor({ form, name }: Slot, { bridge }: Setting): unknown[] {
  if (form.kind === "flag") return says(name, "flag for a special path") ? [false, true] : [true, false];
  if (form.kind === "enum") return [...form.cases];
  if (form.kind === "integer") return says(name, "decimals") ? [7, 6, 18] : [1, 0, 2, 100, 1000, 10_000, AMOUNT];
  if (form.kind === "text") return ["text", "", ...bridge.shape.constants.texts.slice(0, MOST_GUESSES * 3)];
  const length = form.kind === "bytes" ? form.length : undefined;
  return length === undefined
    ? [Buffer.alloc(0), Buffer.alloc(32, 1)]
    : [Buffer.alloc(length, 1), Buffer.alloc(length)];
}

function ownSources(slot: Slot, layout: Layout, purpose: Purpose, setting: Setting): Source[] {
  const { role, form } = slot;
  const { bridge } = setting;
  const source = (label: string, value: Source["value"], late?: Source["late"]): Source => ({ label, value, late });
  const plain = plainFor(slot, setting).map(fixed);
  // Each slot has a placeholder of its own, by which its comparison is found.
  const serial = (scene: Scene): number =>
    scene.order + (form.kind === "bytes" ? 256 * (1 + layout.slots.indexOf(slot)) : 0);
  const compared = source("what the contract compares it with", (scene) => numbered(serial(scene), form), "compared");
  const digests = form.kind === "bytes" && form.length !== undefined ? [compared] : [];
  if (isChain(role)) {
    const side =
      role === "origin chain"
        ? purpose.origin
        : role === "chain" && says(slot.name, "local")
          ? "own"
          : purpose.destination;
    const sides = [side, ...(["own", "foreign"] as const).filter((it) => it !== side)];
    return sides.flatMap((it) => chainsFor(it, form, setting)).map(fixed);
  }
  switch (role) {
    case "uniqueness":
      return [
        source("the order's number", ({ order }) => numbered(order, form)),
        ...digests,
        source("a count from 0", ({ earlier }) => numbered(earlier, form)),
        source("a count from 1", ({ earlier }) => numbered(earlier + 1, form)),
      ];
    case "deadline":
      return [source("the deadline", (scene) => scene.deadlineOf(slot))];
    case "moment": {
      // A window that opens to the public opens after the one that does not.
      const offset = says(slot.name, "withdrawal") ? (says(slot.name, "public") ? 300 : 30) : 10;
      const now = [source("the time", (it) => it.now.timestamp), source("the ledger", (it) => it.now.ledger)];
      return says(slot.name, "exclusivity")
        ? [fixed(0), ...now]
        : says(slot.name, "withdrawal", "finality")
          ? [fixed(offset), ...now, fixed(0)]
          : [...now, fixed(0)];
    }
    case "amount":
      return [AMOUNT, (AMOUNT * 99n) / 100n, AMOUNT / 100n, 1000n, AMOUNT * 1000n].map(fixed);
    case "fee":
      return [0n, 1n, AMOUNT / 1000n, AMOUNT / 100n, AMOUNT / 10n].map(fixed);
    case "secret":
      return [source("the secret", ({ order }) => secretOf(order, form))];
    case "hashlock":
      return [...bridge.hashes].map(([name, hash]) =>
        source(`the ${name} of the secret`, ({ order }) => hash(secretOf(order, form) as Buffer)),
      );
    case "signature":
      return [
        source(
          "a signature",
          () => Buffer.alloc((form.kind === "bytes" ? form.length : 0) ?? SIGNATURE_LENGTH),
          "signed",
        ),
        ...plain,
      ];
    case "public key":
      return [bridge.parties.depositor, ...bridge.admins, bridge.parties.solver].map(party);
    case "payload":
      return plain;
    case "other":
      return form.kind === "address" ? partiesFor(slot, layout, purpose, bridge) : [...plain, ...digests];
    default:
      return [...partiesFor(slot, layout, purpose, bridge), ...plain];
  }
}

/** What the order's opening call was given, and gave out. */
function boundSources(slot: Slot, opening: Deed): { readonly likely: Source[]; readonly possible: Source[] } {
  const inputs = opening.move.recipe.layout.slots.filter(({ path }) => opening.values.has(path));
  const { outputs } = opening.effect;
  const input = ({ path }: Slot): Source => ({
    label: `the opening's ${path}`,
    value: (it) => it.opening?.values.get(path),
  });
  const output = ({ path }: Output): Source => ({
    label: `the opening's ${path}`,
    value: (it) => it.opening?.effect.outputs.find((out) => out.path === path)?.value,
  });
  const { role, name, record, form } = slot;
  const tail = (path: string): string => path.split(".").slice(-2).join();
  const namesakes = inputs.filter((it) => it.name === name);
  const twins = namesakes.filter((it) => record !== undefined && it.record === record);
  const exact = [...twins.filter((it) => tail(it.path) === tail(slot.path)), ...twins].map(input);
  const given = outputs.filter((it) => it.name === name).map(output);
  const isId = role === "uniqueness" || (role === "other" && record === undefined && form.kind !== "address");
  const ids = [
    ...outputs.filter(({ path }) => path === "return"),
    ...outputs.filter((it) => says(it.name, "identifier", "key")),
  ].map(output);
  const alike = inputs.filter((it) => it.role === role && role !== "other").map(input);
  const isCaller = record === undefined && isAmong(["solver", "caller", "authority", "depositor"], role);
  const isOwn = isCaller || isAmong(["secret", "signature", "public key", "fee"], role);
  const named = role === "deadline" ? [...given, ...namesakes.map(input)] : [...namesakes.map(input), ...given];
  return {
    likely: isOwn ? exact : [...exact, ...named, ...(role === "uniqueness" ? ids : []), ...alike],
    possible:
      isId || role === "payload" ? [...ids, ...outputs.map(output), ...inputs.map(input)] : isCaller ? named : [],
  };
}

/** As JSON has it: a number may be text, bytes are hex, and an address may be a name. */
function readGiven(given: Given, form: Form, bridge: Bridge): unknown {
  const named = [bridge.self, ...bridge.tokens, ...bridge.admins, ...Object.values(bridge.parties)];
  const text = typeof given === "string" ? given : "";
  const readings = [
    named.find((it) => nameOf(it) === text),
    given,
    /^-?\d{1,80}$/.test(text) ? BigInt(text) : undefined,
    /^0x([\da-f]{2})*$/i.test(text) ? Buffer.from(text.slice(2), "hex") : undefined,
  ];
  return form.kind === "other" ? given : readings.map((it) => fit(it, form, bridge)).find((it) => it !== undefined);
}

function pinned(given: Given, slot: Slot, place: string, bridge: Bridge, placeholder: Source | undefined): Source {
  if (slot.role === "deadline")
    throw new SuiteError(
      `intents: arguments.${place} is a deadline, which the templates set. Use \`clock\` and \`term\`.`,
    );
  const read = (value: unknown): unknown => {
    const result = readGiven(value, slot.form, bridge);
    if (result !== undefined) return result;
    throw new SuiteError(`intents: arguments.${place} takes ${describeForm(slot.form)}, and got ${spell(value)}`);
  };
  if (typeof given !== "function") return { ...fixed(read(given)), isPinned: true };
  const compute = given as (call: { args: object; order: number }) => unknown;
  const late: Source["late"] = (args, { order }) => read(compute({ args, order }));
  return { label: "a function", isPinned: true, value: placeholder?.value ?? ((): unknown => undefined), late };
}

function sourcesFor(slot: Slot, layout: Layout, purpose: Purpose, setting: Setting): Source[] {
  const { bridge } = setting;
  const { opening } = purpose;
  const { name } = layout.entry;
  const bound = opening && boundSources(slot, opening);
  const own = ownSources(slot, layout, purpose, setting);
  const hint = slot.role === "deadline" ? undefined : setting.hints.get(name)?.get(slot.path);
  const sample: Scene = {
    order: 1,
    earlier: 0,
    solver: bridge.parties.solver,
    now: bridge.now(),
    opening,
    deadlineOf: () => 1n,
  };
  const isId = slot.role === "other" && slot.form.kind === "bytes" && slot.form.length !== undefined;
  const seen = new Set<string>();
  const all = [
    ...(hint === undefined ? [] : [fixed(readGiven(hint, slot.form, bridge))]),
    ...(bound?.likely ?? []),
    ...(isId ? [...(bound?.possible ?? []), ...own] : [...own, ...(bound?.possible ?? [])]),
  ].filter((source) => {
    const value = fit(source.value(sample), slot.form, bridge);
    // Two that agree on the first order may not on the next.
    const key = isWhole(value) && slot.role === "uniqueness" ? source.label : `${keyOf(value)} ${String(source.late)}`;
    return value !== undefined && seen.size < seen.add(key).size;
  });
  const pins = setting.pins.get(name);
  return pins?.has(slot.path) ? [pinned(pins.get(slot.path), slot, `${name}.${slot.path}`, bridge, all[0])] : all;
}

/** Equal for the envelope's copy of a field and the payload's. */
const fieldOf = ({ role, name }: Slot): string => (role !== "chain" && isChain(role) ? role : name);

export function recipeFor(layout: Layout, purpose: Purpose, setting: Setting): Recipe {
  const sources = new Map<string, Dial<Source>>();
  const shared = new Map<string, Dial<Source>>();
  const isSet = (path: string): boolean =>
    [setting.pins, setting.hints].some((it) => it.get(layout.entry.name)?.has(path));
  for (const slot of layout.slots) {
    const isShared = layout.payload && slot.role !== "deadline" && !isSet(slot.path);
    const key = isShared ? `${fieldOf(slot)} ${describeForm(slot.form)}` : slot.path;
    const dial = shared.get(key) ?? dialOf(`${slot.path} ${slot.role}`, sourcesFor(slot, layout, purpose, setting));
    shared.set(key, dial);
    sources.set(slot.path, dial);
  }
  return { layout, sources, ways: new Map([...layout.forks].map(([fork, ways]) => [fork, dialOf(fork, ways)])) };
}
