import * as z from "zod";
import type { Declarations } from "./declarations.js";
import { SuiteError } from "./errors.js";
import { callerLocation } from "./location.js";
import { isParticipant, type Participant } from "./participant.js";
import { panicPolicy } from "./settings.js";
import type { Declared, Handler, Invariant, Watch } from "./suite.js";
import { rejectAsync } from "./synchronous.js";
import { validate } from "./validate.js";

export const declaredName = z.string("expected a name").min(1, "expected a name");

const code = <T>(expected = "a function"): z.ZodType<T> =>
  z.custom<T>((value) => typeof value === "function", `expected ${expected}`);

const participant = z.custom<Participant>(isParticipant, "expected an actor from world.actors");

const handlerOptions = z.strictObject({
  actors: z.preprocess(
    (actors) => (isParticipant(actors) ? [actors] : actors),
    z.array(participant, "expected a list of actors").min(1, "expected at least one actor"),
  ),
  call: code<Handler["call"]>(),
  args: code<Handler["args"]>("a function such as () => fc.record({ ... })").optional(),
  when: code<Handler["when"]>().optional(),
  weight: z.number().positive().default(1),
  signers: code<Handler["signers"]>("a function such as (actor, args) => [admin]").optional(),
  expect: z
    .union(
      [z.enum(["success", "refused"]), z.strictObject({ error: z.string() })],
      'expected "success", "refused" or { error: name }',
    )
    .optional(),
  panics: panicPolicy.optional(),
});

const invariantOptions = z.strictObject({ source: z.string().optional() });
const watchOptions = z.strictObject({ limit: z.union([z.bigint(), z.number()], "expected a number").optional() });

/** Collects and checks what a suite's body declares. */
export class SuiteBuilder {
  readonly handlers: Handler[] = [];
  readonly invariants: Invariant[] = [];
  readonly watches: Watch[] = [];
  private readonly all: Declared[] = [];

  /**
   * @param requireSetUp Throws once set-up is over.
   * @param onlyInvariant The one invariant to check, if not all.
   */
  constructor(
    private readonly requireSetUp: (what: string) => void,
    private readonly onlyInvariant: string | undefined,
  ) {}

  readonly declarations: Declarations = {
    handler: (name, options) => {
      const declared = this.declare("handler", name);
      const parsed = validate(handlerOptions, options, declared.label);
      for (const part of ["call", "args", "when", "signers"] as const) {
        rejectAsync(parsed[part], `\`${part}\` of ${declared.label}`);
      }
      this.handlers.push({ ...declared, ...parsed });
    },
    invariant: (name, check, options = {}) => {
      const declared = this.declare("invariant", name);
      rejectAsync(validate(code(), check, declared.label), declared.label);
      const selected = this.onlyInvariant === undefined || this.onlyInvariant === name;
      this.invariants.push({ ...declared, ...validate(invariantOptions, options, declared.label), check, selected });
    },
    watch: (name, read, options = {}) => {
      const declared = this.declare("watch", name);
      rejectAsync(validate(code(), read, declared.label), declared.label);
      this.watches.push({ ...declared, ...validate(watchOptions, options, declared.label), read });
    },
  };

  private declare(kind: string, name: string): Declared {
    this.requireSetUp(kind);
    const label = `${kind} ${JSON.stringify(validate(declaredName, name, kind))}`;
    const twin = this.all.find((declared) => declared.label === label);
    if (twin) throw duplicateName(label, twin.location);
    const declared = { id: this.all.length, name, label, location: callerLocation() };
    this.all.push(declared);
    return declared;
  }
}

export function duplicateName(label: string, first: Declared["location"]): SuiteError {
  return new SuiteError(
    `duplicate name: ${label} is already declared${first ? ` at ${first.file}:${first.line}` : ""}`,
  );
}
