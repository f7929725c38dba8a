// Signs the arguments that a step draws. A step and its repro then hold the very bytes that were sent.
import { Arbitrary, type Random, Stream, Value } from "fast-check";
import type { CallRequest, WorldPort } from "../../contract/index.js";
import { addressOf } from "../../core/chain/participant.js";
import type { Fields } from "../../core/values/plain-data.js";
import { pick } from "../../core/values/random.js";
import type { Refittable } from "../../core/values/refit.js";
import { withActorsKeys } from "./draw-keys.js";
import { functionOf } from "./parts.js";
import { checksSignatures, rolesOf } from "./roles.js";
import { signArguments } from "./sign-arguments.js";
import { Signing } from "./signing.js";
import { isAccepted } from "./trace.js";

/** Their keys are no actor's, so no contract has been told of them. */
const STRANGERS = ["(stranger)", "(second stranger)"];

const WAYS = [...Array<"honest">(12).fill("honest"), "as drawn", "by strangers", "stale", "replayed"] as const;

class SignedArbitrary extends Arbitrary<Fields> implements Refittable {
  /** @param fixed The parameters that the suite gave. */
  constructor(
    private readonly unsigned: Arbitrary<Fields>,
    private readonly port: WorldPort,
    private readonly callee: Omit<CallRequest, "args">,
    private readonly fixed: readonly string[],
  ) {
    super();
  }

  generate(random: Random, bias: number | undefined): Value<Fields> {
    const { port, callee, fixed } = this;
    const drawn = this.unsigned.generate(random, bias).value;
    const signing = Signing.of(port, { ...callee, args: drawn }, { fixed });
    const args = signing ? this.signed(signing, withActorsKeys(signing, drawn, random), random) : drawn;
    // The context is that of other arguments, so these must shrink without one.
    return new Value(args, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Fields {
    return this.unsigned.canShrinkWithoutContext(value);
  }

  shrink(value: Fields, context: unknown): Stream<Value<Fields>> {
    const canShrink = context !== undefined || this.unsigned.canShrinkWithoutContext(value);
    return canShrink ? this.unsigned.shrink(value, context) : Stream.nil();
  }

  /** A smaller amount, or a nonce that an earlier step no longer uses up, needs a new signature. */
  refit(args: Fields): Fields {
    const { port, callee, fixed } = this;
    const request = { ...callee, args };
    const called = functionOf(port, callee);
    if (!called || !rolesOf(called).takesSignatures || isAccepted(port, request)) return args;
    const holders = [...(port.cryptography.keys?.holders() ?? []), ...STRANGERS];
    const signed = signArguments(port, request, { holders, fixed, isInPlace: true });
    return signed?.isAccepted ? signed.args : args;
  }

  private signed({ inputs, roles }: Signing, args: Fields, random: Random): Fields {
    if (!roles.takesSignatures) return args;
    const { port, callee, fixed } = this;
    const way = pick(WAYS, random);
    if (way === "as drawn") return args;
    const earlier = way === "stale" || way === "replayed" ? this.lastArguments() : undefined;
    if (earlier) {
      const reused = way === "stale" ? inputs.filter(roles.holdsSignature) : inputs;
      return { ...args, ...Object.fromEntries(reused.map(({ name }) => [name, earlier[name]])) };
    }
    const holders = way === "by strangers" ? STRANGERS : undefined;
    return signArguments(port, { ...callee, args }, { holders, fixed })?.args ?? args;
  }

  /** Those with which the function last changed the state. */
  private lastArguments(): Fields | undefined {
    const address = addressOf(this.callee.contract);
    for (let link = this.port.stage.lastAccepted; link; link = link.previous) {
      if (link.call.contract === address && link.call.function === this.callee.function)
        return this.port.effectsOf(link.call)?.args;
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
  return isConcerned ? new SignedArbitrary(unsigned, port, callee, [...fixed]) : unsigned;
}
