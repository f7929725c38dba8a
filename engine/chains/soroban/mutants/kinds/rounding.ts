// Mutants that round a division the other way. Each shifts the dividend by just under the divisor.
import { holdsLongDivision } from "../code/builtins.js";
import type { Code } from "../code/conditions.js";
import { reachableFrom } from "../code/control-flow.js";
import { STATEFUL } from "../code/host-functions.js";
import { isNarrow, isSmallNumber } from "../code/numbers.js";
import type { Site, WasmFunction } from "../code/program.js";
import { closureOf, isSame, type Value } from "../code/value-graph.js";
import {
  type Bytes,
  call,
  constant,
  END,
  get,
  I64,
  ifThen,
  OF_TYPE,
  SELECT,
  sequence,
  set,
  tee,
} from "../instructions.js";
import type { ValueType } from "../listing.js";
import type { Mutation } from "../mutation.js";
import type { Patch } from "../patch.js";
import { type CallChain, chainsTo, whileInside } from "./call-chains.js";

type Direction = "up" | "down";

/** For each of the host's divisions: its addition and subtraction, and the `Val` of one. */
const OF_256_BITS: Record<string, readonly [add: string, subtract: string, one: bigint] | undefined> = {
  "i.q": ["i.n", "i.o", (1n << 8n) | 12n],
  "i.y": ["i.v", "i.w", (1n << 8n) | 13n],
};

function shiftOfWord(site: Site, direction: Direction, patch: Patch): Bytes {
  const type = isNarrow(site.value) ? "i32" : "i64";
  const { add, subtract, below } = OF_TYPE[type];
  const [dividend, divisor] = patch.operands(site, [type, type]) as [number, number];
  const shifted = sequence(
    get(dividend),
    get(divisor),
    constant(type, 1),
    subtract,
    direction === "up" ? add : subtract,
  );
  if (direction === "up") return sequence(shifted, set(dividend));
  return sequence(get(dividend), shifted, get(dividend), get(divisor), below, SELECT, set(dividend));
}

function shiftOfHalves(site: Site, direction: Direction, patch: Patch, types: readonly ValueType[]): Bytes {
  const [, low, high, divisorLow, divisorHigh] = patch.operands(site, types) as [
    number,
    number,
    number,
    number,
    number,
  ];
  const step = patch.newLocal(site.within, "i64");
  const stepLow = sequence(get(divisorLow), constant("i64", 1), I64.subtract, set(step));
  const stepHigh = sequence(get(divisorHigh), get(divisorLow), I64.isZero, I64.ofI32, I64.subtract);
  if (direction === "up") {
    const carry = sequence(get(low), get(step), I64.add, tee(low), get(step), I64.below, I64.ofI32);
    return sequence(stepLow, get(high), stepHigh, I64.add, carry, I64.add, set(high));
  }
  const borrow = sequence(get(low), get(step), I64.below, I64.ofI32);
  return sequence(
    stepLow,
    get(high),
    stepHigh,
    I64.subtract,
    borrow,
    I64.subtract,
    set(high),
    get(low),
    get(step),
    I64.subtract,
    set(low),
  );
}

/** Gives nothing if the Wasm does not import what that takes. */
function shifterOf(
  site: Site,
  { program, builtins }: Code,
): ((direction: Direction, patch: Patch) => Bytes) | undefined {
  const { within, value } = site;
  const { imports, signatures } = program.listing;
  if (/^I(32|64)Div/.test(value.name)) {
    const isOwn = !holdsLongDivision(within) && (!isNarrow(value) || isSmallNumber(value, within, program));
    return isOwn ? (direction, patch) => shiftOfWord(site, direction, patch) : undefined;
  }
  if (builtins.operations.get(value.callee) === "divide")
    return (direction, patch) =>
      shiftOfHalves(site, direction, patch, signatures[value.callee as number]?.parameters ?? []);
  const [addition = "", subtraction = "", one] = OF_256_BITS[program.importBehind(value.callee) ?? ""] ?? [];
  const add = imports.indexOf(addition);
  const subtract = imports.indexOf(subtraction);
  if (one === undefined || add < 0 || subtract < 0) return undefined;
  return (direction, patch) => {
    const [dividend, divisor] = patch.operands(site, ["i64", "i64"]) as [number, number];
    const step = sequence(get(divisor), constant("i64", one), call(subtract));
    return sequence(get(dividend), step, call(direction === "up" ? add : subtract), set(dividend));
  };
}

/** Code that rounds up either looks at a remainder, or adds nearly the divisor to the dividend. */
function mayRoundUp({ site, inner, leaves }: CallChain, { program, builtins }: Code): boolean {
  const isRemainder = (value: Value): boolean =>
    /Rem/.test(value.name) ||
    program.roleOf(value) === "remainder256" ||
    builtins.operations.get(value.callee) === "remainder";
  const helpers = inner.length > 0 ? [...program.reachableFrom(site.value.callee as number)] : [site.within.index];
  const looksAtRemainder = helpers.some(
    (index) => !builtins.functions.has(index) && program.functionAt(index)?.values.some(isRemainder),
  );
  return (
    looksAtRemainder ||
    leaves.some(({ value: { operands } }) => {
      const [dividend, divisor] = (operands.length > 2 ? [operands[1], operands[3]] : operands) as [Value, Value];
      const terms = closureOf(dividend, (it) => (/Add|Sub/.test(it.name) ? it.operands : [])).slice(1);
      return terms.some(
        (term) => isSame(term, divisor) || (term.constant !== undefined && term.constant + 1n === divisor.constant),
      );
    })
  );
}

export function roundingMutations(code: Code): Mutation[] {
  const { program, builtins } = code;
  const leaves = program.functions
    .filter(({ index }) => !builtins.functions.has(index) && !program.importBehind(index))
    .flatMap((within) => within.values.map((value) => ({ within, value })))
    .filter((site) => shifterOf(site, code));
  /** Such as a `mul_div`: it keeps no state, and divides once whichever way it goes. */
  const isHelper = ({ index, successors }: WasmFunction, chains: readonly CallChain[]): boolean =>
    !program.reaches(index, ...STATEFUL) &&
    chains.every(({ site }) => {
      const later = reachableFrom(successors, site.value.at);
      return !chains.some((other) => later.has(other.site.value.at));
    });
  return chainsTo(leaves, program, isHelper).flatMap((chain) =>
    (["up", ...(mayRoundUp(chain, code) ? ["down" as const] : [])] as const).map((direction): Mutation => ({
      kind: "rounding",
      variant: direction,
      site: chain.site,
      inner: chain.inner,
      describe: () => `a quotient is rounded one ${direction === "up" ? "higher" : "lower"}`,
      apply(patch) {
        const isInside = whileInside(chain, patch);
        for (const leaf of chain.leaves)
          patch.before(leaf, isInside, ifThen(), shifterOf(leaf, code)?.(direction, patch) ?? [], END);
      },
    })),
  );
}
