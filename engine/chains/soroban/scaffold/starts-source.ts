// The starts of a suite that Squall writes. The steps with which several begin are written once.
import { referenceTo } from "../../../contract/set-up-plan.js";
import { NO_GAP, SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { asKey, LONGEST_LINE, quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";
import { type HandlerStart, type HandlerStep, startsOf } from "./start-steps.js";
import type { SuiteSubject } from "./suite-contracts.js";
import { fieldsSource, type ValueContext, valueLines, valueSource } from "./value-source.js";

/** As many to a line as fit. A protocol's starts have a hundred steps, and few are ever edited. */
function packed(items: readonly string[], indent: string): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const longer = `${lines.at(-1)} ${item},`;
    if (lines.length > 0 && longer.length <= LONGEST_LINE) lines[lines.length - 1] = longer;
    else lines.push(`${indent}${item},`);
  }
  return lines;
}

function stepLines({ handler, actor, args, gap = NO_GAP }: HandlerStep, values: ValueContext): string[] {
  const { ledgers, seconds } = gap;
  const after = seconds === ledgers * SECONDS_PER_LEDGER ? ledgers : { ledgers, seconds };
  const head = fieldsSource({ ...(after !== 0 && { after }), handler, actor: referenceTo(actor) }, values).join(", ");
  if (Object.keys(args).length === 0) return [`  { ${head} },`];
  const line = `  { ${head}, args: ${valueSource(args, values)} },`;
  if (line.length <= LONGEST_LINE) return [line];
  const parts = Object.entries(args).map(([key, value]) => {
    const lines = valueLines(`    ${asKey(key)}: `, value, ",", values);
    return { source: fieldsSource({ [key]: value }, values).join(), lines };
  });
  const isPackable = parts.every(({ lines }) => lines.length === 1);
  const fields = isPackable
    ? packed(
        parts.map(({ source }) => source),
        "    ",
      )
    : parts.flatMap(({ lines }) => lines);
  return [`  { ${head}, args: {`, ...fields, "  } },"];
}

class StartsPrinter {
  readonly lines: string[] = [];
  /** Each step's lines, joined. Steps that are written alike are the same. */
  private readonly texts: ReadonlyMap<HandlerStart, readonly string[]>;

  constructor(
    starts: readonly HandlerStart[],
    values: ValueContext,
    private readonly spelling: Spelling,
  ) {
    this.texts = new Map(starts.map((it) => [it, it.steps.map((step) => stepLines(step, values).join("\n"))]));
  }

  /** @param prefix The variable that holds the `shared` steps with which all of these begin. */
  print(starts: readonly HandlerStart[], prefix: string | undefined, shared: number): void {
    for (const group of this.byStep(starts, shared)) {
      const [first] = group;
      const steps = this.stepsOf(first);
      if (group.length === 1 || steps.length === shared) {
        for (const { name } of group) this.list(`start(${quote(name)}, `, prefix, steps.slice(shared), ");");
        continue;
      }
      const parting = steps.findIndex((step, at) => group.some((other) => this.stepsOf(other)[at] !== step));
      const length = parting < 0 ? steps.length : parting;
      const variable = this.spelling.fresh(`after ${first.steps[length - 1]?.handler.split(".").at(-1)}`);
      this.list(`const ${variable} = `, prefix, steps.slice(shared, length), ";");
      this.print(group, variable, length);
    }
  }

  private stepsOf(start: HandlerStart): readonly string[] {
    return this.texts.get(start) ?? [];
  }

  /** Groups those that have the same step at this place, or that have ended. */
  private byStep(starts: readonly HandlerStart[], at: number): Iterable<[HandlerStart, ...HandlerStart[]]> {
    const groups = new Map<string | undefined, [HandlerStart, ...HandlerStart[]]>();
    for (const start of starts) {
      const step = this.stepsOf(start)[at];
      const group = groups.get(step);
      if (group) group.push(start);
      else groups.set(step, [start]);
    }
    return groups.values();
  }

  private list(before: string, prefix: string | undefined, steps: readonly string[], after: string): void {
    if (steps.length === 0) {
      this.lines.push(`${before}${prefix}${after}`);
      return;
    }
    const spread = prefix === undefined ? [] : [`  ...${prefix},`];
    this.lines.push(`${before}[`, ...spread, ...steps.flatMap((step) => step.split("\n")), `]${after}`);
  }
}

/** @param values As set-up left them. */
export function startsSource(subject: SuiteSubject, values: ValueContext, spelling: Spelling): string[] {
  const starts = startsOf(subject);
  const printer = new StartsPrinter(starts, values, spelling);
  printer.print(starts, undefined, 0);
  return printer.lines;
}
