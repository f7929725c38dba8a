// An arbitrary for a value whose type the contract does not declare. It draws plain data: a value under its type's name.
import { Arbitrary, type Random, Stream, Value } from "fast-check";
import type { NamedForm } from "../../../contract/interface.js";
import { isRecord } from "../../../core/values/plain-data.js";
import { pick } from "../../../core/values/random.js";
import { type Cell, kindsFor } from "../../state/index.js";
import { suggestedTypes, type UntypedForm } from "../likely/untyped.js";
import type { CurrentContext } from "./live-leaves.js";

/** The first of a form's types are the commonest. */
const COMMON_TYPES = 5;

/** Undefined unless the value is a record of one field. */
function typeNameIn(value: unknown): string | undefined {
  const names = isRecord(value) ? Object.keys(value) : [];
  return names.length === 1 ? names[0] : undefined;
}

export class UntypedArbitrary extends Arbitrary<unknown> {
  private readonly types: readonly NamedForm[];
  private readonly suggested: readonly NamedForm[];
  /** A contract has many types, so each one's arbitrary is made when it is first needed. */
  private readonly arbitraries = new Map<string, Arbitrary<unknown> | undefined>();

  constructor(
    form: UntypedForm,
    private readonly name: string,
    private readonly context: CurrentContext,
    private readonly make: (type: NamedForm) => Arbitrary<unknown> | undefined,
  ) {
    super();
    this.types = form.types ?? [];
    this.suggested = suggestedTypes(form, name);
  }

  generate(random: Random): Value<unknown> {
    const type = this.drawType(random);
    const drawn = type && this.arbitraryOf(type.name)?.generate(random, undefined);
    return new Value(type && drawn && { [type.name]: drawn.value }, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is unknown {
    const name = typeNameIn(value);
    if (name === undefined) return value === undefined;
    return this.arbitraryOf(name)?.canShrinkWithoutContext((value as Record<string, unknown>)[name]) ?? false;
  }

  shrink(value: unknown): Stream<Value<unknown>> {
    const name = typeNameIn(value);
    const arbitrary = name === undefined ? undefined : this.arbitraryOf(name);
    if (name === undefined || !arbitrary) return Stream.nil();
    const smaller = arbitrary.shrink((value as Record<string, unknown>)[name], undefined);
    return Stream.of(new Value<unknown>(undefined, undefined)).join(
      smaller.map((it) => new Value<unknown>({ [name]: it.value }, undefined)),
    );
  }

  private arbitraryOf(name: string): Arbitrary<unknown> | undefined {
    if (!this.arbitraries.has(name)) {
      const type = this.types.find((it) => it.name === name);
      this.arbitraries.set(name, type && this.make(type));
    }
    return this.arbitraries.get(name);
  }

  /** Undefined stands for an empty value. */
  private drawType(random: Random): NamedForm | undefined {
    const roll = random.nextInt(0, 15);
    if (roll < 2 || this.types.length === 0) return undefined;
    if (roll < 4) return pick(this.types, random);
    const namesakes = this.context().cellsNamed(this.name);
    const accepted = this.types.filter((type) => namesakes.some(({ value }) => typeNameIn(value) === type.name));
    if (accepted.length > 0) return pick(accepted, random);
    const couldBe = ({ form }: NamedForm, { kind }: Cell): boolean => kindsFor(form)[0] === kind;
    const stored = this.types.filter((type) => namesakes.some((cell) => couldBe(type, cell)));
    const hinted = [...stored, ...this.suggested];
    return pick(hinted.length > 0 && roll < 14 ? hinted : this.types.slice(0, COMMON_TYPES), random);
  }
}
