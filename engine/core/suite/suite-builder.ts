import * as z from "zod";
import type { Doubt, Note } from "../../protocol/report.js";
import type { Declarations } from "./declarations.js";
import { SuiteError } from "../errors.js";
import { callerLocation } from "../location.js";
import { isParticipant, type Participant } from "../chain/participant.js";
import { readSequence, stepsSharedWith } from "../search/sequence.js";
import { panicPolicy, searchOptionFields } from "./settings.js";
import { attempt } from "../chain/stage.js";
import type { Check, Declared, Gauge, Handler, Invariant, Sequence, Watch } from "./suite.js";
import { rejectAsync } from "../synchronous.js";
import { toJson } from "../values/to-json.js";
import { validate } from "../validate.js";

export const declaredName = z.string("expected a name").min(1, "expected a name");

const code = <T>(expected = "a function"): z.ZodType<T> =>
  z.custom<T>((value) => typeof value === "function", `expected ${expected}`);

const participant = z.custom<Participant>(isParticipant, "expected an actor from world.actors");

const contract = z.custom<Participant>(isParticipant, "expected a contract");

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
      [z.enum(["success", "unauthorized", "refused"]), z.strictObject({ error: z.string() })],
      'expected "success", "unauthorized", "refused" or { error: name }',
    )
    .optional(),
  panics: panicPolicy.optional(),
  optional: z.boolean().optional(),
  auxiliary: z.boolean().optional(),
  changesState: z.boolean().optional(),
  spent: z.boolean().optional(),
  indirect: z.strictObject({ caller: contract, contract, function: declaredName }).optional(),
  shut: z.string("expected a reason").optional(),
});

const invariantOptions = z.strictObject({
  source: z.string().optional(),
  undecided: z.string().optional(),
  optional: z.boolean().optional(),
  costly: z.boolean().optional(),
});
const checkOptions = z.strictObject(
  {
    run: code<Check["run"]>(),
    source: z.string().optional(),
    chain: z.string().min(1, "expected a name").optional(),
    concurrent: z.boolean().optional(),
    timeout: searchOptionFields.timeout,
  },
  "expected { source, run }",
);
const watchOptions = z.strictObject({
  limit: z.union([z.bigint(), z.number()], "expected a number").optional(),
  invariant: z.string().optional(),
  unit: z.string().optional(),
  decimals: z.int().min(0).max(77).optional(),
});

const noteContents = z.strictObject({
  columns: z.array(z.string()).default([]),
  rows: z.array(z.array(z.string("expected text"))).default([]),
  data: z.unknown().optional(),
});

/** Collects and checks what a suite's body declares. */
export class SuiteBuilder {
  readonly handlers: Handler[] = [];
  readonly invariants: Invariant[] = [];
  readonly checks: Check[] = [];
  readonly sequences: Sequence[] = [];
  readonly starts: Sequence[] = [];
  readonly notes: Note[] = [];
  readonly doubts: Doubt[] = [];
  readonly watches: Watch[] = [];
  readonly measures: Gauge[] = [];
  readonly objectives: Gauge[] = [];
  readonly milestones: Gauge[] = [];
  private readonly all: Declared[] = [];
  private pack: string | undefined;

  /**
   * @param requireSetUp Throws once set-up is over.
   * @param isSelected Whether an invariant or a check is wanted.
   */
  constructor(
    private readonly requireSetUp: (what: string) => void,
    private readonly isSelected: (invariant: string) => boolean,
  ) {}

  readonly declarations: Declarations = {
    handler: (name, options) => {
      const declared = this.declare("handler", name);
      const parsed = validate(handlerOptions, options, declared.label);
      for (const part of ["call", "args", "when", "signers"] as const) {
        rejectAsync(parsed[part], `\`${part}\` of ${declared.label}`);
      }
      this.handlers.push({ ...declared, ...parsed, optional: parsed.auxiliary || parsed.optional });
    },
    invariant: (name, check, options = {}) => {
      const declared = this.declare("invariant", name);
      rejectAsync(validate(code(), check, declared.label), declared.label);
      const selected = this.isSelected(name);
      this.invariants.push({ ...declared, ...validate(invariantOptions, options, declared.label), check, selected });
    },
    sometimes: (name, predicate) => void this.milestones.push(this.declareGauge("sometimes", name, predicate)),
    check: (name, options) => {
      const declared = this.declare("check", name);
      this.checks.push({
        ...declared,
        ...validate(checkOptions, options, declared.label),
        selected: this.isSelected(name),
      });
    },
    sequence: (name, steps) => {
      const declared = this.declare("sequence", name);
      const read = readSequence(steps, this.handlers, declared.label);
      this.sequences.push({ ...declared, steps: read, isStart: false, sharedSteps: 0 });
    },
    start: (name, steps) => {
      const declared = this.declare("start", name);
      const read = readSequence(steps, this.handlers, declared.label);
      const start = { ...declared, steps: read, isStart: true, sharedSteps: stepsSharedWith(this.starts, read) };
      this.sequences.push(start);
      this.starts.push(start);
    },
    note: (title, contents = {}) => {
      this.requireSetUp("note");
      const { data, ...table } = validate(noteContents, contents, "note");
      const json = data === undefined ? {} : { data: toJson(data) };
      this.notes.push({ title: validate(z.string("expected a title"), title, "note"), ...table, ...json });
    },
    unsolved: (advice, setUp) => {
      this.requireSetUp("unsolved");
      validate(z.string("expected advice"), advice, "unsolved");
      const { value, error } = attempt(validate(code<typeof setUp>(), setUp, "unsolved"));
      if (error) {
        const message = `set-up is stuck: ${error.message}. ${advice}`;
        this.doubts.push({ kind: "set_up_stuck", message, location: callerLocation() });
      }
      return value;
    },
    watch: (name, read, options = {}) => {
      const gauge = this.declareGauge("watch", name, read);
      this.watches.push({ ...gauge, ...validate(watchOptions, options, gauge.label) });
    },
    measure: (name, read) => void this.measures.push(this.declareGauge("measure", name, read)),
    maximize: (name, read) => void this.objectives.push(this.declareGauge("maximize", name, read)),
  };

  readonly asPack = (name: string, declare: () => void): void => {
    const outer = this.pack;
    this.pack = validate(declaredName, name, "asPack");
    try {
      declare();
    } finally {
      this.pack = outer;
    }
  };

  private declareGauge(kind: string, name: string, read: Gauge["read"]): Gauge {
    const declared = this.declare(kind, name);
    rejectAsync(validate(code(), read, declared.label), declared.label);
    return { ...declared, read };
  }

  private declare(kind: string, name: string): Declared {
    this.requireSetUp(kind);
    const label = `${kind} ${JSON.stringify(validate(declaredName, name, kind))}`;
    // A report lists checks among the invariants.
    const listed = (it: string): string => it.replace(/^check/, "invariant");
    const namesake = this.all.find((declared) => listed(declared.label) === listed(label));
    if (namesake) throw duplicateName(namesake.label, namesake.location);
    const declared = {
      id: this.all.length,
      name,
      label,
      location: callerLocation(),
      ...(this.pack !== undefined && { pack: this.pack }),
    };
    this.all.push(declared);
    return declared;
  }
}

export function duplicateName(label: string, first: Declared["location"]): SuiteError {
  return new SuiteError(
    `duplicate name: ${label} is already declared${first ? ` at ${first.file}:${first.line}` : ""}`,
  );
}
