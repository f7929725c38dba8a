// Which argument a refused constructor or initialiser objects to, and what its user can do about that.
import { isDeepStrictEqual } from "node:util";
import type { TracedCall } from "../../../contract/scratch-ledger.js";
import { isReference, type Reference } from "../../../contract/set-up-plan.js";
import type { CallError } from "../../../core/errors.js";
import type { ArgumentPart } from "../../values/index.js";
import { HASH_LENGTH } from "./code-book.js";
import type { DraftPlan } from "./draft-plan.js";
import { keywordsOf } from "../likeness.js";
import type { SetUpCall } from "./set-up-call.js";
import type { Roster } from "./roster.js";

/** An argument that was compared longer than this before the refusal is not what caused it. */
const LAST_COMPARISONS = 24;
const MOST_NAMED = 4;

type Parts = readonly ArgumentPart[];

/** `config.fees.0` gives `config.fees`. */
const argumentAt = (path: string): string =>
  path
    .split(".")
    .filter((part) => !/^\d+$/.test(part))
    .join(".");

function describe(parts: Parts, paths: readonly string[]): string {
  const names = [...new Set(paths.map(argumentAt))];
  const shown = names.slice(0, MOST_NAMED).map((name) => {
    // A list comes after its items.
    const type = parts.findLast(({ path }) => argumentAt(path) === name)?.form.typeName;
    return `\`${name}\`${type ? ` (${type})` : ""}`;
  });
  return shown.join(" or ") + (names.length > MOST_NAMED ? ", among others" : "");
}

const pathsWhere = (parts: Parts, fits: (part: ArgumentPart) => boolean): string[] =>
  parts.filter(fits).map(({ path }) => path);

/** For a failure that began in another contract. */
function aboutDependency(
  { book, ledger }: DraftPlan,
  roster: Roster,
  parts: Parts,
  refused: TracedCall,
): string | undefined {
  const frames = refused.frames.filter(({ contract }) => contract !== refused.effects.contract);
  const failed = frames.findLast(({ error }) => error !== undefined);
  const frame = failed ?? frames.at(-1);
  if (!frame) return undefined;
  const isChild = roster.nameOf(frame.contract) === undefined;
  const isMadeUp = ({ $ref, name }: Reference): boolean =>
    $ref === "blank" || ($ref === "address" && book.standIns.has(name));
  const isOfFrame = ({ $ref, name }: Reference): boolean =>
    isChild
      ? $ref === "code" || $ref === "blank"
      : $ref === "address" && !book.actors.includes(name) && ledger.addressOf(name) === frame.contract;
  const suspects = parts.filter(
    ({ value }) => isReference(value) && (failed !== undefined || isMadeUp(value)) && isOfFrame(value),
  );
  if (suspects.length === 0) return undefined;
  const role = isChild ? "the code that it deploys" : "a contract that it calls";
  const how = failed ? `whose \`${frame.function}\` fails` : `for whose \`${frame.function}\` Squall made up an answer`;
  const advice = suspects.some(({ value }) => isMadeUp(value as Reference))
    ? "Give that contract's Wasm with this one"
    : "Squall may have chosen the wrong one. Supply the right one";
  const paths = suspects.map(({ path }) => path);
  return `The argument ${describe(parts, paths)} is ${role}, ${how}. ${advice}`;
}

function namedByError(parts: Parts, { name, code }: CallError): string[] {
  const words = code === undefined ? [] : keywordsOf(name);
  const shared = (path: string): number =>
    keywordsOf(path.split(".").at(-1) ?? "").filter((it) => words.includes(it)).length;
  const most = Math.max(1, ...parts.map(({ path }) => shared(path)));
  return pathsWhere(parts, ({ path }) => shared(path) === most);
}

/** The arguments that changed the very last comparisons before the refusal. */
function comparedLast(call: SetUpCall): string[] {
  const usual = call.comparisonsOf(call.action()).toReversed();
  const distances = call.neighbours().flatMap(([path, action]) => {
    const changed = call.comparisonsOf(action).toReversed();
    const distance =
      changed.length === usual.length ? changed.findIndex((it, at) => !isDeepStrictEqual(it, usual[at])) : -1;
    return distance >= 0 && distance < LAST_COMPARISONS ? { path, distance } : [];
  });
  const least = Math.min(...distances.map(({ distance }) => distance));
  return distances.filter(({ distance }) => distance === least).map(({ path }) => path);
}

/** @param refused The call with the best arguments that were found. */
export function adviceFor(draft: DraftPlan, roster: Roster, call: SetUpCall, refused: TracedCall): string {
  const { parts } = call;
  const error = refused.effects.error as CallError;
  if (parts.length === 0) return "It takes no arguments, so it needs something to be done before it";
  const dependency = aboutDependency(draft, roster, parts, refused);
  if (dependency !== undefined) return dependency;
  const unknownCode = pathsWhere(parts, ({ value }) => value instanceof Uint8Array && value.length === HASH_LENGTH);
  if (unknownCode.length > 0 && draft.ledger.standIns.lacksCode(error))
    return `The argument ${describe(parts, unknownCode)} must be the hash of code that it can deploy. Give that Wasm with this one`;
  const opaque = pathsWhere(parts, ({ form }) => form.kind === "other" && form.isUntyped);
  if (opaque.length > 0 && error.kind === "panic")
    return `The spec gives no form for the argument ${describe(parts, opaque)}. Supply it with its type, as in { u32: 1 }`;
  const named = namedByError(parts, error);
  const compared = comparedLast(call);
  const both = named.filter((path) => compared.map(argumentAt).includes(argumentAt(path)));
  const suspects = [both, named, compared].find(({ length }) => length > 0);
  if (suspects) return `The argument at fault is probably ${describe(parts, suspects)}. Supply a value that it accepts`;
  // What is looked up in a list or a map leaves no mark on the comparisons.
  const collections = pathsWhere(parts, ({ form }) => form.kind === "list" || form.kind === "map");
  const rest = collections.length > 0 ? collections : pathsWhere(parts, ({ path }) => !path.includes("."));
  return `No value that was tried got past it, and the argument at fault may be ${describe(parts, rest)}. Supply those that you will deploy with`;
}
