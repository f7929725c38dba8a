// Arbitraries of leaves that look at the state in which they are drawn.
import { Arbitrary, type Random, Stream, Value } from "fast-check";
import type { IntegerForm } from "../../../contract/interface.js";
import type { AddressRules } from "../../../contract/port.js";
import { addressOf, isParticipant, type Participant } from "../../../core/chain/participant.js";
import { favouring } from "../../../core/values/amount.js";
import { pick } from "../../../core/values/random.js";
import { fitScalar } from "../fit.js";
import { addressDrawer } from "../likely/addresses.js";
import { drawBytes } from "../likely/bytes.js";
import type { DrawContext } from "../likely/context.js";
import { numberDrawer } from "../likely/numbers.js";
import { drawText, LONGEST_WORD } from "../likely/texts.js";
import type { LeafForm } from "../walk.js";
import { evenly } from "./structure.js";

/** Gives the context of the draw in progress. */
export type CurrentContext = () => DrawContext;

/** It draws what is likely, and accepts whatever its form allows, so that a step still fits once the state has changed. */
export class LikelyArbitrary<T> extends Arbitrary<T> {
  constructor(
    private readonly draw: (random: Random) => T,
    private readonly fits: (value: unknown) => boolean,
    private readonly simpler: (value: T) => readonly T[] = () => [],
  ) {
    super();
  }

  generate(random: Random): Value<T> {
    return new Value(this.draw(random), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is T {
    return this.fits(value);
  }

  shrink(value: T): Stream<Value<T>> {
    return Stream.of(...this.simpler(value).map((it) => new Value(it, undefined)));
  }
}

function liveInteger(form: IntegerForm, name: string, context: CurrentContext): Arbitrary<unknown> {
  const draw = numberDrawer(form, name);
  const remember = (value: bigint): bigint => {
    context().drawnNumbers.push(value);
    return value;
  };
  const wide = favouring(form.min, form.max, (random) => draw(random, context())).map(remember, (it) => it as bigint);
  if (!form.isNarrow) return wide;
  return wide.map(Number, (value) => (Number.isInteger(value) ? BigInt(value as number) : (value as never)));
}

function liveAddress(
  takesAliases: boolean,
  name: string,
  context: CurrentContext,
  rules: AddressRules,
): Arbitrary<Participant | string> {
  const draw = addressDrawer(name);
  const isPlain = (value: unknown): boolean => isParticipant(value) || rules.isAddress(value);
  if (!takesAliases) return new LikelyArbitrary((random) => draw(random, context()), isPlain);

  const isAlias = (value: unknown): value is string => typeof value === "string" && rules.baseOf(value) !== value;
  const drawWithAliases = (random: Random): Participant | string => {
    const address = draw(random, context());
    const base = addressOf(address);
    const aliases = rules.isAccount(base) && random.nextInt(0, 2) === 0 ? rules.aliasesOf(base) : [];
    return aliases.length > 0 ? pick(aliases, random) : address;
  };
  // A finding should have an alias only if it needs one, and then the simplest.
  const simpler = (address: Participant | string): (Participant | string)[] => {
    if (!isAlias(address)) return [];
    const base = rules.baseOf(address);
    const plain = context().actors.find((actor) => addressOf(actor) === base) ?? base;
    const [simplest = address] = rules.aliasesOf(base);
    return simplest === address ? [plain] : [plain, simplest];
  };
  return new LikelyArbitrary(drawWithAliases, (value) => isPlain(value) || isAlias(value), simpler);
}

/** Undefined for an untyped leaf. */
export function liveLeaf(
  form: LeafForm,
  name: string,
  context: CurrentContext,
  rules: AddressRules,
): Arbitrary<unknown> | undefined {
  const fits = (value: unknown): boolean => fitScalar(value, form) !== undefined;
  switch (form.kind) {
    case "integer":
      return liveInteger(form, name, context);
    case "address":
      return liveAddress(form.takesAliases ?? false, name, context, rules);
    case "text": {
      const fitted = (text: string): string => (form.pattern ? text.replace(/\W/g, "").slice(0, LONGEST_WORD) : text);
      const simpler = (text: string): string[] => (text.length > 1 ? ["a"] : []);
      return new LikelyArbitrary((random) => fitted(drawText(random, context())), fits, simpler);
    }
    case "bytes":
      return new LikelyArbitrary((random) => drawBytes(name, form.length, random, context()), fits);
    default:
      return evenly(form);
  }
}
