// Whether a step's arguments are still those that its handler takes. Only its arbitrary knows, so that is sampled.
import { allowingEmptyRanges } from "../core/values/amount.js";
import { isParticipant } from "../core/chain/participant.js";
import { type Fields, isRecord } from "../core/values/plain-data.js";
import { drawFrom, type Playthrough } from "../core/search/playthrough.js";
import { randomFrom } from "../core/values/random.js";
import type { Step } from "../core/search/step.js";
import { suggest } from "../core/validate.js";
import { problemAt } from "./cursor.js";
import type { CallNode, FieldNode, Problem, Span } from "./syntax.js";

const SAMPLES = 64;

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return "nothing";
  if (isParticipant(value)) return "an actor or a contract";
  if (value instanceof Uint8Array) return "bytes";
  if (value instanceof Map) return "a map";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a record";
  return (
    { bigint: "a bigint, as in 100n", number: "a number, as in 100", string: "text" }[typeof value as string] ??
    "true or false"
  );
}

function compare(
  fields: readonly FieldNode[],
  given: Fields,
  samples: readonly Fields[],
  whole: Span,
  owner: string,
  noun: string,
): Problem[] {
  const known = [...new Set(samples.flatMap((sample) => Object.keys(sample)))];
  const problems = fields.flatMap(({ name, value: node }): Problem[] => {
    if (!known.includes(name.text))
      return [problemAt(name, `${owner} has no ${noun} "${name.text}". ${suggest(name.text, known)}`)];
    const value = given[name.text];
    const drawn = samples.filter((it) => Object.hasOwn(it, name.text)).map((it) => it[name.text]);
    const kinds = new Set(drawn.map(kindOf));
    // An arbitrary may draw nothing too seldom for the samples to show it.
    if (!kinds.has(kindOf(value)) && kindOf(value) !== "nothing")
      return [problemAt(node, `"${name.text}" takes ${[...kinds].join(", or ")}`)];
    // Records of several shapes may have more than the samples show.
    const records = drawn.filter(isRecord);
    const isUniform = new Set(records.map((record) => Object.keys(record).join())).size === 1;
    return node.kind === "record" && isUniform
      ? compare(node.fields, value as Fields, records, node, `"${name.text}"`, "field")
      : [];
  });
  const missing = known.filter(
    (name) => !Object.hasOwn(given, name) && samples.every((sample) => Object.hasOwn(sample, name)),
  );
  const isMisspelt = fields.some(({ name }) => !known.includes(name.text));
  if (missing.length === 0 || isMisspelt) return problems;
  return [...problems, problemAt(whole, `${owner} also takes ${missing.map((name) => `"${name}"`).join(", ")}`)];
}

export function checkArguments(play: Playthrough, { handler, actor, args = {} }: Step, node: CallNode): Problem[] {
  const ending = play.observe(handler, () =>
    allowingEmptyRanges((): Fields[] | undefined => {
      const arbitrary = handler.args?.(actor);
      if (!arbitrary) return [{}];
      const draws = Array.from({ length: SAMPLES }, (_, seed) =>
        drawFrom(arbitrary, { random: randomFrom(seed), bias: undefined }),
      );
      const samples = draws.map((draw): unknown => draw?.value.value_).filter(isRecord);
      // One that the samples missed may still be vouched for, as long as it has no name that they lack.
      const isKnown = Object.keys(args).every((name) => samples.some((sample) => Object.hasOwn(sample, name)));
      return isKnown && arbitrary.canShrinkWithoutContext(args) ? undefined : samples;
    }),
  );
  const samples = "returned" in ending ? (ending.returned as Fields[] | undefined) : undefined;
  return samples?.length ? compare(node.args, args, samples, node.handler, handler.label, "argument") : [];
}
