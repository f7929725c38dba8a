// A repro's `setup` lines as a plan. Whether that fits the contracts shows only when it is run.
import * as z from "zod";
import { isKeyKind } from "../contract/keys.js";
import { lawSchema } from "../contract/laws.js";
import {
  type FunctionUsage,
  isReference,
  type PlanAction,
  type PlannedActor,
  type PlannedBlank,
  type PlannedLaw,
  type PlannedMock,
  type PlannedStandIn,
  type PlannedToken,
  type Reference,
  REFERENCE_KINDS,
  referenceTo,
  type SetupPlan,
  type TestState,
} from "../contract/set-up-plan.js";
import { ledgerCount } from "../core/time/gap.js";
import { suggest } from "../core/validate.js";
import type { Fields } from "../core/values/plain-data.js";
import { Mistake, problemAt } from "./cursor.js";
import { evaluateFields, type NameResolver } from "./evaluate.js";
import { MOST_PROBLEMS } from "./parse.js";
import type { FieldNode, Problem, Repro, SetUpNode, Span, Text } from "./syntax.js";

const address = z.custom<Reference>((value) => isReference(value) && value.$ref === "address", "expected a name");
const name = address.transform((reference) => reference.name);
const names = z.array(name, "expected a list of names");
const parameters = z.array(z.string("expected a parameter's name in quotes")).default([]);
const amount = z.bigint("expected a bigint, as in 100n").nonnegative();
const arity = z.int("expected a number of arguments").nonnegative();

const CLAUSES = z.object({
  at: z.string("expected an address in quotes").optional(),
  from: name.optional(),
  by: names.optional(),
  entries: z.array(z.base64("expected an entry's id in quotes"), "expected a list").optional(),
  stuck: z.strictObject({ refusal: z.string(), advice: z.string() }).optional(),
});
const FUNDING = z.strictObject({ to: names, amount });
const APPROVAL = z.strictObject({ from: names, spender: name, amount, ledgers: ledgerCount.optional() });
const USAGE = z.strictObject({
  signers: parameters,
  admins: names.default([]),
  tokens: parameters,
  spent: z.boolean().optional(),
  changes_state: z.boolean().optional(),
  only_caller: name.optional(),
});
const ANSWERS = z.record(z.string(), z.strictObject({ arity, returns: z.unknown().optional() }));
const ORACLE = z.strictObject({ tokens: names.default([]), decimals: z.int().optional(), price: amount.optional() });
const STATE = z.strictObject({ ledger: z.base64("expected the state in base64, as Squall wrote it") });
const BORROWER = z.strictObject({
  lender: name,
  callback: z.string("expected a function's name in quotes"),
  arity,
  returns: z.unknown().optional(),
  tokens: names.default([]),
});
const LAW = lawSchema(address);
const ARITIES = z.record(z.string(), arity);

const MOCK_VERBS: readonly string[] = ["oracle", "borrower"];

/** The verbs whose subject is a new actor, token or contract. */
export const DECLARING_VERBS: readonly string[] = [
  "user",
  "admin",
  "token",
  "stand_in",
  ...MOCK_VERBS,
  "deploy",
  "adopt",
];

/** The first `setup` line that declares each name. */
export function declarationsOf({ setUp }: Repro): ReadonlyMap<string, SetUpNode> {
  const declarations = new Map<string, SetUpNode>();
  for (const line of setUp) {
    if (line.kind === "setup" && DECLARING_VERBS.includes(line.verb.text) && !declarations.has(line.subject.text))
      declarations.set(line.subject.text, line);
  }
  return declarations;
}

function fail(span: Span, message: string): never {
  throw new Mistake(problemAt(span, message));
}

class PlanReader {
  readonly plan = {
    actors: [] as PlannedActor[],
    tokens: [] as PlannedToken[],
    standIns: [] as PlannedStandIn[],
    mocks: [] as PlannedMock[],
    starts: [],
    shut: [],
    blanks: [] as PlannedBlank[],
    actions: [] as PlanAction[],
    usage: [] as FunctionUsage[],
  };
  readonly laws: PlannedLaw[] = [];
  state: TestState | undefined;
  private readonly declarations: ReadonlyMap<string, SetUpNode>;
  private readonly blanks = new Set<string>();

  constructor(repro: Repro) {
    this.declarations = declarationsOf(repro);
    for (const line of repro.setUp)
      if (line.kind === "setup" && line.verb.text === "blank") this.blanks.add(line.subject.text);
  }

  read(line: SetUpNode): void {
    const { plan } = this;
    const verb = line.verb.text;
    const subject = line.subject.text;
    if (verb === "state") return this.readState(line);
    if (verb === "law") return this.readLaw(line);
    if (!DECLARING_VERBS.includes(verb) && verb !== "blank") this.requireExisting(line.subject, line);
    else if (verb !== "blank" && this.declarations.get(subject) !== line)
      fail(line.subject, `set-up already has an actor or contract "${subject}"`);
    const { at, from, by, entries, stuck } = this.clausesOf(line);
    const args = evaluateFields(line.args, this.resolverFor(line));
    const checked = <T>(schema: z.ZodType<T>): T => this.check(schema, args, line.args, line);
    const place = at === undefined ? {} : { address: at };
    const ending = stuck ? { stuck } : {};
    const called = { contract: subject, function: line.function?.text ?? "" };
    switch (verb) {
      case "user":
      case "admin":
        plan.actors.push({ name: subject, isAdmin: verb === "admin", ...place });
        break;
      case "token":
        plan.tokens.push({ name: subject, ...place });
        break;
      case "stand_in":
        plan.standIns.push({ name: subject, answers: checked(ANSWERS), ...place });
        break;
      case "oracle":
        plan.mocks.push({ kind: "oracle", name: subject, ...checked(ORACLE), ...place });
        break;
      case "borrower": {
        const terms = checked(BORROWER);
        const stranger = terms.tokens.find((token) => this.declarations.get(token)?.verb.text !== "token");
        if (stranger !== undefined) fail(line, `tokens: "${stranger}" is not from a token line`);
        plan.mocks.push({ kind: "borrower", name: subject, ...terms, ...place });
        break;
      }
      case "blank":
        plan.blanks.push({ name: subject, arities: checked(ARITIES) });
        break;
      case "fund": {
        const funding = checked(FUNDING);
        plan.actions.push({ kind: "fund", token: subject, holders: funding.to, amount: funding.amount });
        break;
      }
      case "approve": {
        const { from: owners, ...terms } = checked(APPROVAL);
        plan.actions.push({ kind: "approve", token: subject, owners, ...terms });
        break;
      }
      case "deploy":
        plan.actions.push({ kind: "deploy", name: subject, code: from ?? subject, args, ...ending });
        break;
      case "initialize":
      case "call": {
        const purpose = verb === "initialize" && { isInitializer: true };
        plan.actions.push({ kind: "call", ...called, args, ...(by && { signers: by }), ...purpose, ...ending });
        break;
      }
      case "adopt":
        if (at === undefined && from === undefined)
          fail(line, 'adopt needs the code that a call created it from, as in: from pool. Or give: at "its address"');
        plan.actions.push({
          kind: "adopt",
          name: subject,
          ...(from !== undefined && { code: from }),
          ...place,
          ...(entries && { entries }),
        });
        break;
      default: {
        const usage = checked(USAGE);
        plan.usage.push({
          ...called,
          signingParameters: usage.signers,
          signingAdmins: usage.admins,
          tokenParameters: usage.tokens,
          ...(usage.spent && { isSpent: true }),
          ...(usage.changes_state && { changesState: true }),
          ...(usage.only_caller !== undefined && { onlyCaller: usage.only_caller }),
        });
      }
    }
  }

  private readState(line: SetUpNode): void {
    if (this.state) fail(line, "set-up already has a state to begin from");
    const { ledger } = this.check(STATE, evaluateFields(line.args, this.resolverFor(line)), line.args, line);
    this.state = { test: line.subject.text, snapshot: Buffer.from(ledger, "base64") };
  }

  private readLaw(line: SetUpNode): void {
    const { text } = line.subject;
    if (this.laws.some((law) => law.name === text)) fail(line.subject, `set-up already has a law "${text}"`);
    const law = this.check(LAW, evaluateFields(line.args, this.resolverFor(line)), line.args, line);
    this.laws.push({ name: text, law });
  }

  private clausesOf(line: SetUpNode): z.infer<typeof CLAUSES> {
    // `from` names a file's code, which no line declares.
    const code = line.clauses.filter((clause) => clause.name.text === "from");
    const rest = line.clauses.filter((clause) => !code.includes(clause));
    const values = {
      ...evaluateFields(code, (node) => referenceTo(node.name)),
      ...evaluateFields(rest, this.resolverFor(line)),
    };
    return this.check(CLAUSES, values, line.clauses, line);
  }

  private check<T>(schema: z.ZodType<T>, values: Fields, fields: readonly FieldNode[], line: SetUpNode): T {
    const result = schema.safeParse(values);
    if (result.success) return result.data;
    const { path = [], message = "" } = result.error.issues[0] ?? {};
    const field = fields.find((it) => it.name.text === path[0]);
    return fail(field?.value ?? line, path.length > 0 ? `${path.join(".")}: ${message}` : message);
  }

  private resolverFor(line: SetUpNode): NameResolver {
    return (node) => {
      const suffix = node.address ?? "address";
      const kind = REFERENCE_KINDS.find((it) => it === suffix);
      if (!kind) fail(node, `in set-up, nothing is written @${suffix}. ${suggest(suffix, REFERENCE_KINDS)}`);
      const named = { ...node, text: node.name };
      if (kind === "blank" && !this.blanks.has(node.name))
        fail(node, `set-up has no blank "${node.name}". ${suggest(node.name, [...this.blanks])}`);
      if (isKeyKind(kind) && !["user", "admin"].includes(this.declarationOf(named).verb.text))
        fail(node, "only an actor has a public key");
      // The address of a deployment follows from its name, so it is known beforehand.
      if (kind === "address" && this.declarationOf(named).verb.text !== "deploy") this.requireExisting(named, line);
      return referenceTo(node.name, kind);
    };
  }

  private declarationOf(named: Text): SetUpNode {
    const { text } = named;
    return (
      this.declarations.get(text) ??
      fail(named, `set-up has no actor or contract "${text}". ${suggest(text, [...this.declarations.keys()])}`)
    );
  }

  private requireExisting(named: Text, line: SetUpNode): void {
    const { verb, start } = this.declarationOf(named);
    const isLater = ["deploy", "adopt"].includes(verb.text) && start.offset > line.start.offset;
    if (isLater && !["handler", "law", ...MOCK_VERBS].includes(line.verb.text))
      fail(named, `"${named.text}" is not there until line ${start.line}`);
  }
}

/** A file with no `setup` line has no plan. */
export function planOf(repro: Repro): { readonly plan: SetupPlan | undefined; readonly problems: Problem[] } {
  const { setUp } = repro;
  const reader = new PlanReader(repro);
  const problems: Problem[] = [];
  for (const line of setUp) {
    if (problems.length >= MOST_PROBLEMS) break;
    try {
      if (line.kind === "wait") reader.plan.actions.push({ kind: "wait", gap: line.gap });
      else reader.read(line);
    } catch (thrown) {
      if (!(thrown instanceof Mistake)) throw thrown;
      problems.push(thrown.problem);
    }
  }
  const { plan, state, laws } = reader;
  const whole = { ...plan, ...(state && { state }), ...(laws.length > 0 && { laws }) };
  return { plan: setUp.length > 0 ? whole : undefined, problems };
}
