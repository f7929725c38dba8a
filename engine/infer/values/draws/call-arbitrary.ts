// An arbitrary of one call's arguments. Each is drawn alone, and then they are revised together.
import fc, { Arbitrary, type Random, Stream, Value } from "fast-check";
import type { FunctionForm } from "../../../contract/interface.js";
import { type Fields, isRecord } from "../../../core/values/plain-data.js";
import type { LivePart } from "./live-of.js";
import type { LiveState } from "./live-state.js";
import { revise } from "./revisions/revise.js";
import { sitesOfFields } from "./revisions/sites.js";

export interface CallParameter {
  readonly name: string;
  readonly arbitrary: Arbitrary<unknown>;
  /** Undefined for one that the suite gave, which no revision changes. */
  readonly part: LivePart | undefined;
}

/** An untyped parameter that is left out is empty, as it is to a call. */
const mayBeLeftOut = ({ part }: CallParameter): boolean => part?.form.kind === "other" && part.form.isUntyped;

export const givenParameter = (name: string, value: unknown): CallParameter => ({
  name,
  arbitrary: value instanceof Arbitrary ? (value as Arbitrary<unknown>) : fc.constant(value),
  part: undefined,
});

export class CallArbitrary extends Arbitrary<Fields> {
  constructor(
    private readonly called: FunctionForm,
    private readonly parameters: readonly CallParameter[],
    private readonly beginDraw: () => LiveState,
  ) {
    super();
  }

  generate(random: Random): Value<Fields> {
    const state = this.beginDraw();
    const drawn = this.parameters.map((it) => ({ ...it, result: it.arbitrary.generate(random, undefined) }));
    const args = Object.fromEntries(drawn.map(({ name, result }) => [name, result.value]));
    const parts = drawn.flatMap(({ part }) => part ?? []);
    const given = Object.fromEntries(drawn.flatMap(({ name, part, result }) => (part ? [] : [[name, result.value]])));
    if (parts.length > 0) revise({ called: this.called, sites: sitesOfFields(parts, args), given, state, random });
    // A revised value no longer goes with its context, and a part's arbitrary needs none.
    const contexts = drawn.map(({ part, result }) => (part ? undefined : result.context));
    return new Value(args, contexts);
  }

  canShrinkWithoutContext(value: unknown): value is Fields {
    if (!isRecord(value) || Object.keys(value).some((key) => !this.parameters.some(({ name }) => name === key)))
      return false;
    return this.parameters.every((it) =>
      Object.hasOwn(value, it.name) ? it.arbitrary.canShrinkWithoutContext(value[it.name]) : mayBeLeftOut(it),
    );
  }

  shrink(args: Fields, context: unknown): Stream<Value<Fields>> {
    const contexts = (context as unknown[] | undefined) ?? this.parameters.map(() => undefined);
    return Stream.of(...this.parameters.entries()).flatMap(([at, { name, arbitrary }]) =>
      arbitrary
        .shrink(args[name], contexts[at])
        .map((it) => new Value<Fields>({ ...args, [name]: it.value }, contexts.with(at, it.context))),
    );
  }
}
