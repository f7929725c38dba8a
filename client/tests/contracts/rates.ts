// How each function of a contract fared, added up over a run's reports and over the contracts that run its code.
import type { FunctionRate } from "../../../engine/protocol/editor.js";
import type { HandlerReport } from "../../../engine/protocol/report.js";
import { clipped } from "../../../engine/wording/text.js";
import type { Attribution } from "./attribution.js";

const LONGEST_REASON = 60;

function whyFewSucceeded(handlers: readonly HandlerReport[]): string | undefined {
  const caller = handlers.find((it) => it.only_caller !== undefined)?.only_caller;
  if (caller !== undefined) return `only ${caller} may call it`;
  if (handlers.every(({ spent }) => spent)) return "set-up has used it up";
  const counts = new Map<string, number>();
  for (const { reason, count } of handlers.flatMap(({ refusals }) => refusals))
    counts.set(reason, (counts.get(reason) ?? 0) + count);
  const [commonest] = [...counts].sort(([, left], [, right]) => right - left);
  return commonest && `most often ${clipped(commonest[0], LONGEST_REASON)}`;
}

export function ratesOf(manifest: string, reports: readonly Attribution[]): FunctionRate[] {
  const byFunction = new Map<string, HandlerReport[]>();
  for (const attribution of reports) {
    for (const handler of attribution.report.handlers) {
      const { file, function: name = "" } = attribution.functionOf(handler.name) ?? {};
      if (file === manifest) byFunction.set(name, [...(byFunction.get(name) ?? []), handler]);
    }
  }
  return [...byFunction].map(([name, handlers]) => {
    const calls = handlers.reduce((sum, it) => sum + it.calls, 0);
    const successes = handlers.reduce((sum, it) => sum + it.outcomes.success, 0);
    return { name, calls, successes, remark: successes * 2 < calls ? whyFewSucceeded(handlers) : undefined };
  });
}
