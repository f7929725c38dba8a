// An invariant's own condition in a test: a variable for each read, and then the condition on them.
import { and, isTrue, not, operation, or, TRUE } from "../../../../core/values/terms.js";
import type { CallReport, Condition, Finding, ReadTerm, Report, Term } from "../../../../protocol/report.js";
import { namer } from "../../../../wording/text.js";
import { STELLAR_ASSET_SPEC } from "../../spec/stellar-asset.js";
import type { TypedValue } from "../../spec/typed-value.js";
import type { RustCalls } from "./calls.js";
import { labelOf } from "./exploit.js";
import { INDENT } from "./layout.js";
import { isAlwaysPresent, resultPart } from "./result-parts.js";
import { linesOf, rustTerm, termsIn } from "./terms.js";
import { rustString } from "./values.js";

/** The method of `Reading` for each way to take a part, and the kinds of value that it can take. */
const TAKING: Readonly<Record<ReadTerm["as"], { method: string; kinds?: readonly TypedValue["kind"][] }>> = {
  integer: { method: "int", kinds: ["integer"] },
  boolean: { method: "is_true", kinds: ["bool"] },
  text: { method: "text", kinds: ["address", "string", "symbol"] },
  length: { method: "len", kinds: ["vec"] },
  present: { method: "is_some" },
  unchanged: { method: "is" },
};

/** Whether an argument can be part of a variable's name. */
const isWord = (value: unknown): value is string | number => typeof value === "string" || typeof value === "number";

function isWritable({ reads }: Condition, term: Term): boolean {
  if (term.kind === "integer") return BigInt.asIntN(128, BigInt(term.value)) === BigInt(term.value);
  if (term.kind !== "read") return true;
  const call = reads[term.read]?.call;
  const part = call && resultPart(call, term.path);
  if (!part?.value) return part !== undefined && term.as === "present";
  return TAKING[term.as].kinds?.includes(part.value.kind) ?? true;
}

/** Whether the condition has a number of its own, which may come from what set-up read. */
export const hasConstants = ({ condition }: Finding): boolean =>
  condition !== undefined && termsIn(condition.holds).some(({ kind }) => kind === "integer");

export class ConditionWriter {
  private readonly provided: readonly Term[];
  private readonly readTerms: readonly ReadTerm[];
  /** By the place of its read. */
  private readonly variables = new Map<number, string>();

  private constructor(
    private readonly calls: RustCalls,
    private readonly report: Report,
    readonly condition: Condition,
  ) {
    this.provided = condition.provided.map((term) => this.simplified(term)).filter((term) => !isTrue(term));
    this.readTerms = [...this.provided, condition.holds].flatMap(termsIn).filter((term) => term.kind === "read");
  }

  /** Undefined if the finding has no condition that Rust can evaluate. */
  static of(calls: RustCalls, report: Report, { condition }: Finding): ConditionWriter | undefined {
    const terms = condition ? [condition.holds, ...condition.provided].flatMap(termsIn) : [];
    return condition && terms.every((term) => isWritable(condition, term))
      ? new ConditionWriter(calls, report, condition)
      : undefined;
  }

  /** The reads to make in place of the finding's. */
  get reads(): Finding["reads"] {
    return this.condition.reads.map((read) => ({ ...read, text: read.call.text, result: read.call.return_text ?? "" }));
  }

  read(call: CallReport): void {
    const { calls, condition, report } = this;
    const { script } = calls;
    const index = condition.reads.findIndex((read) => read.call === call);
    const words = [script.nameOf(call.contract), call.function, ...Object.values(call.args).filter(isWord)];
    const name = namer(report.addresses)(`${condition.reads[index]?.before ? "old " : ""}${words.join(" ")}`);
    const reading = `reading(&env, ${labelOf(script, call)}, ${calls.send(call, "try_")})`;
    const taken = this.wholeAs(index);
    this.variables.set(index, script.bind(name, taken ? `${reading}.${TAKING[taken].method}()` : reading));
  }

  /** For after all the reads. */
  writeVerdict(): void {
    const { script } = this.calls;
    for (const proviso of this.provided) {
      const variable = this.bind("is covered", proviso);
      script.say(`covered(${variable});`);
    }
    const holds = this.bind("holds", this.condition.holds);
    script.say(`shows(!${holds}, "the invariant is broken")?;`);
  }

  private bind(name: string, term: Term): string {
    const { script } = this.calls;
    const expression = rustTerm(term, (leaf) => (leaf.kind === "read" ? this.part(leaf) : this.text(leaf.value)));
    const variable = script.identifiers.claim(name);
    const [first = "", ...others] = linesOf(`let ${variable} = ${expression};`);
    script.sayAsIs([first, ...others.map((line) => INDENT + line)]);
    return variable;
  }

  /** How a result is taken, if that is only ever as one integer or boolean. Its variable then holds that. */
  private wholeAs(index: number): ReadTerm["as"] | undefined {
    const uses = this.readTerms.filter(({ read }) => read === index);
    return (["integer", "boolean"] as const).find(
      (taken) => uses.length > 0 && uses.every(({ as, path }) => as === taken && path.length === 0),
    );
  }

  private callOf({ read }: ReadTerm): CallReport {
    return (this.condition.reads[read] as Condition["reads"][number]).call;
  }

  private part(term: ReadTerm): string {
    const variable = this.variables.get(term.read) ?? "";
    if (this.wholeAs(term.read)) return variable;
    const { access = "", value } = resultPart(this.callOf(term), term.path) ?? {};
    const was = term.as === "unchanged" && value ? `&env, ${this.calls.script.values.plain(value, true)}` : "";
    return `${variable}${access}.${TAKING[term.as].method}(${was})`;
  }

  private text(value: string): string {
    const isAddress = Object.hasOwn(this.report.addresses, value);
    return isAddress
      ? `strkey(&env, &${this.calls.script.address(value)})`
      : `std::string::String::from(${rustString(value)})`;
  }

  /** Drops the demands that a part be present, where its type says that it is. */
  private simplified(term: Term): Term {
    if (term.kind === "read" && term.as === "present") {
      const call = this.callOf(term);
      const spec = call.wasm === undefined ? STELLAR_ASSET_SPEC : this.calls.code.specOf(call.wasm);
      return isAlwaysPresent(spec, call, term.path) ? TRUE : term;
    }
    if (term.kind !== "operation") return term;
    const operands = term.operands.map((operand) => this.simplified(operand));
    if (term.operator === "!") return not(operands[0] as Term);
    if (term.operator === "&&") return and(...operands);
    return term.operator === "||" ? or(...operands) : operation(term.operator, ...operands);
  }
}
