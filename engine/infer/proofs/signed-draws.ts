// Signs the arguments that a step draws. A step and its repro then hold the very bytes that were sent.
import { Arbitrary, type Random, type Stream, Value } from "fast-check";
import type { CallRequest, NamedForm, WorldPort } from "../../contract/index.js";
import { addressOf } from "../../core/chain/participant.js";
import type { Fields } from "../../core/values/plain-data.js";
import { pick } from "../../core/values/random.js";
import type { Refittable } from "../../core/values/refit.js";
import { withActorsKeys, withFreshNonces } from "./drawn-values.js";
import { functionOf } from "./parts.js";
import { checksSignatures, rolesOf } from "./roles.js";
import { signArguments } from "./sign-arguments.js";
import { Signing } from "./signing.js";
import { isAccepted } from "./trace.js";

/** Their keys are no actor's, so no contract has been told of them. */
const STRANGERS = ["(stranger)", "(second stranger)"];

/** What is signed once is sent even if it is refused, or a trap behind a good signature would seldom be seen. */
const WAYS = [
  ...Array<"until accepted">(9).fill("until accepted"),
  ...Array<"once">(3).fill("once"),
  "as drawn",
  "by strangers",
  "stale",
  "replayed",
] as const;

type Way = (typeof WAYS)[number];

/** A signer would not sign what is bound to be refused, such as a set of keys that was never registered. */
const MOST_DRAWS = 4;

const valuesOf = (inputs: readonly NamedForm[], args: Fields): Fields =>
  Object.fromEntries(inputs.map(({ name }) => [name, args[name]]));

class SignedArbitrary extends Arbitrary<Fields> implements Refittable {
  /** @param fixed The parameters that the suite gave. */
  constructor(
    private readonly unsigned: Arbitrary<Fields>,
    private readonly port: WorldPort,
    private readonly callee: Omit<CallRequest, "args">,
    private readonly fixed: readonly string[],
    private readonly takesSignatures: boolean,
  ) {
    super();
  }

  generate(random: Random, bias: number | undefined): Value<Fields> {
    const way = this.takesSignatures ? pick(WAYS, random) : "as drawn";
    /** The parameters that hold signatures, once a draw of them has got as far as the check. */
    let checked: Fields = {};
    for (let draws = 1; ; draws++) {
      const { value, context } = this.unsigned.generate(random, bias);
      const signing = Signing.of(this.port, { ...this.callee, args: value }, { fixed: this.fixed }) as Signing;
      const keyed = withActorsKeys(signing, value, random);
      const args = draws === 1 ? keyed : { ...withFreshNonces(signing, keyed, random), ...checked };
      const isHonest = way === "until accepted" || way === "once";
      const signed = isHonest ? signArguments(this.port, { ...this.callee, args }, { fixed: this.fixed }) : undefined;
      // The context is that of the fixed parameters, which are as they were.
      if (!signed) return new Value(this.wronglySigned(signing, args, way), context);
      if (signed.isAccepted || way === "once" || draws === MOST_DRAWS) return new Value(signed.args, context);
      if (signed.isChecked) checked = valuesOf(signing.inputs.filter(signing.roles.holdsSignature), signed.args);
    }
  }

  canShrinkWithoutContext(value: unknown): value is Fields {
    return this.unsigned.canShrinkWithoutContext(value);
  }

  shrink(value: Fields, context: unknown): Stream<Value<Fields>> {
    return this.unsigned.shrink(value, context);
  }

  /** A smaller amount, or a nonce that an earlier step no longer uses up, needs a new signature. */
  refit(args: Fields): Fields {
    const { port, callee, fixed } = this;
    const request = { ...callee, args };
    if (!this.takesSignatures || isAccepted(port, request)) return args;
    const holders = [...(port.cryptography.keys?.holders() ?? []), ...STRANGERS];
    const signed = signArguments(port, request, { holders, fixed, isInPlace: true });
    return signed?.isAccepted ? signed.args : args;
  }

  private wronglySigned({ inputs, roles }: Signing, args: Fields, way: Way): Fields {
    const { port, callee, fixed } = this;
    if (way === "by strangers")
      return signArguments(port, { ...callee, args }, { holders: STRANGERS, fixed })?.args ?? args;
    const earlier = way === "stale" || way === "replayed" ? this.lastArguments() : undefined;
    if (!earlier) return args;
    return { ...args, ...valuesOf(way === "stale" ? inputs.filter(roles.holdsSignature) : inputs, earlier) };
  }

  /** Those with which the function last changed the state. */
  private lastArguments(): Fields | undefined {
    const address = addressOf(this.callee.contract);
    for (let link = this.port.stage.lastAccepted; link; link = link.previous) {
      if (link.call.contract === address && link.call.function === this.callee.function) return link.args;
    }
    return undefined;
  }
}

/** The arbitrary itself, unless the function takes signatures, or keys of a contract that checks some. */
export function withSignatures(
  unsigned: Arbitrary<Fields>,
  port: WorldPort,
  callee: Omit<CallRequest, "args">,
  fixed: Iterable<string>,
): Arbitrary<Fields> {
  const called = port.cryptography.keys && functionOf(port, callee);
  if (!called) return unsigned;
  const { takesSignatures, takesKeys } = rolesOf(called);
  const isConcerned = takesSignatures || (takesKeys && checksSignatures(port.interfaceOf(callee.contract)));
  return isConcerned ? new SignedArbitrary(unsigned, port, callee, [...fixed], takesSignatures) : unsigned;
}
