// Which argument a refused constructor or initialiser objects to, and what its user can do about that.
import { isDeepStrictEqual } from "node:util";
import type { CallError } from "../../../core/errors.js";
import type { ChainCall } from "../call-types.js";
import { addressOf, isParticipant } from "../../../core/chain/participant.js";
import type { Compared } from "../../../contract/operands.js";
import type { ArgumentPart } from "../../../infer/values/index.js";
import { Named, type Opening } from "./blueprint.js";
import { keywordsOf } from "./casting.js";
import { framesOf } from "./lacks.js";
import type { Opener } from "./openings.js";
import type { Workshop } from "./workshop.js";

/** An argument that was compared longer than this before the refusal is not what caused it. */
const LAST_COMPARISONS = 24;
const MOST_NAMED = 4;

/** `config.fees.0` gives `config.fees`. */
const argumentAt = (path: string): string =>
  path
    .split(".")
    .filter((part) => !/^\d+$/.test(part))
    .join(".");

function describe({ parts }: Opener, paths: readonly string[]): string {
  const names = [...new Set(paths.map(argumentAt))];
  const shown = names.slice(0, MOST_NAMED).map((name) => {
    // A list comes after its items.
    const type = parts.findLast(({ path }) => argumentAt(path) === name)?.form.typeName;
    return `\`${name}\`${type ? ` (${type})` : ""}`;
  });
  return shown.join(" or ") + (names.length > MOST_NAMED ? ", among others" : "");
}

const pathsWhere = ({ parts }: Opener, fits: (part: ArgumentPart) => boolean): string[] =>
  parts.filter(fits).map(({ path }) => path);

/** When the failure began in another contract. */
function aboutDependency(workshop: Workshop, opener: Opener, { contract, tree }: ChainCall): string | undefined {
  const frames = framesOf(tree).filter((frame) => frame.contract !== contract);
  const isAt = (address: string) => (value: unknown) => {
    const resolved = value instanceof Named && value.kind !== "actor" ? workshop.resolve(value) : undefined;
    return (isParticipant(resolved) ? addressOf(resolved) : resolved) === address;
  };
  const failed = frames.findLast(({ error }) => error !== undefined);
  const frame = failed ?? frames.at(-1);
  if (!frame) return undefined;
  const isMadeUp = (value: unknown): boolean => value instanceof Named && ["stand-in", "blank"].includes(value.kind);
  const isChild = !workshop.chain.directory.names.has(frame.contract);
  const isCode = (value: unknown): boolean => value instanceof Named && ["hash", "blank"].includes(value.kind);
  const paths = pathsWhere(
    opener,
    ({ value }) => (failed !== undefined || isMadeUp(value)) && (isChild ? isCode : isAt(frame.contract))(value),
  );
  if (paths.length === 0) return undefined;
  const role = isChild ? "the code that it deploys" : "a contract that it calls";
  const how = failed ? `whose \`${frame.function}\` fails` : `for whose \`${frame.function}\` Squall made up an answer`;
  const isMissing = opener.parts.some(({ path, value }) => paths.includes(path) && isMadeUp(value));
  const advice = isMissing
    ? "Give that contract's Wasm with this one"
    : "Squall may have chosen the wrong one. Supply the right one";
  return `The argument ${describe(opener, paths)} is ${role}, ${how}. ${advice}`;
}

function namedByError(opener: Opener, { name, code }: CallError): string[] {
  const words = code === undefined ? [] : keywordsOf(name);
  const shared = (path: string): number =>
    keywordsOf(path.split(".").at(-1) ?? "").filter((it) => words.includes(it)).length;
  const most = Math.max(1, ...opener.parts.map(({ path }) => shared(path)));
  return pathsWhere(opener, ({ path }) => shared(path) === most);
}

/** The arguments that changed the very last comparisons before the refusal. */
function comparedLast(workshop: Workshop, opener: Opener): string[] {
  const comparisonsOf = (opening: Opening): readonly Compared[] =>
    workshop.comparisonsOf(opener.given, opening).toReversed();
  const usual = comparisonsOf(opener.opening());
  const distances = opener.neighbours().flatMap(([path, opening]) => {
    const changed = comparisonsOf(opening);
    const distance =
      changed.length === usual.length ? changed.findIndex((it, at) => !isDeepStrictEqual(it, usual[at])) : -1;
    return distance >= 0 && distance < LAST_COMPARISONS ? { path, distance } : [];
  });
  const least = Math.min(...distances.map(({ distance }) => distance));
  return distances.filter(({ distance }) => distance === least).map(({ path }) => path);
}

/** @param refused The call with the best arguments that were found. */
export function adviceFor(workshop: Workshop, opener: Opener, refused: ChainCall): string {
  if (opener.parts.length === 0) return "It takes no arguments, so it needs something to be done before it";
  const dependency = aboutDependency(workshop, opener, refused);
  if (dependency !== undefined) return dependency;
  const unknownCode = pathsWhere(opener, ({ value }) => value instanceof Uint8Array && value.length === 32);
  if (unknownCode.length > 0 && refused.error?.message.includes("Wasm does not exist"))
    return `The argument ${describe(opener, unknownCode)} must be the hash of code that it can deploy. Give that Wasm with this one`;
  const opaque = pathsWhere(opener, ({ form }) => form.kind === "other" && form.isUntyped);
  if (opaque.length > 0 && refused.error?.kind === "panic")
    return `The spec gives no form for the argument ${describe(opener, opaque)}. Supply it with encode(contract, type, value)`;
  const named = refused.error ? namedByError(opener, refused.error) : [];
  const compared = comparedLast(workshop, opener);
  const both = named.filter((path) => compared.map(argumentAt).includes(argumentAt(path)));
  const suspects = [both, named, compared].find(({ length }) => length > 0);
  if (suspects)
    return `The argument at fault is probably ${describe(opener, suspects)}. Supply a value that it accepts`;
  // What is looked up in a list or a map leaves no mark on the comparisons.
  const collections = pathsWhere(opener, ({ form }) => form.kind === "list" || form.kind === "map");
  const rest = collections.length > 0 ? collections : pathsWhere(opener, ({ path }) => !path.includes("."));
  return `No value that was tried got past it, and the argument at fault may be ${describe(opener, rest)}. Supply those that you will deploy with`;
}
