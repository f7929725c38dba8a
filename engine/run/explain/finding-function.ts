// Which function of a contract's source a finding is about.
import { resolve } from "node:path";
import { toolsOf } from "../../chains/registry.js";
import type { FunctionSource } from "../../contract/chain-tools.js";
import type { CallReport, ContractFunction, Finding } from "../../protocol/report.js";
import type { CodeUsed } from "./second-builds.js";

const nameOf = ({ text }: CallReport): string => text.slice(0, text.indexOf("("));

const bare = (parameter: string): string => parameter.replace(/^_+/, "");

/** The likeliest first. */
function callsAtFault({ violation, log, reads }: Finding): CallReport[] {
  const step = log.steps.at(-1);
  const calls = step?.calls ?? [];
  // A detector names the function that it judged, which it may have called itself.
  const judged = [...calls, ...reads.flatMap(({ call }) => call ?? [])].filter(
    (it) => nameOf(it) === violation.subject,
  );
  if (judged.length > 0 || !step) return judged;
  const failed = calls.filter(
    ({ outcome }) => outcome.message !== undefined && outcome.message === step.outcome.message,
  );
  const writers = calls.filter((_, at) => [...step.storage, ...step.events].some(({ call }) => call === at));
  return ([failed, writers].find((it) => it.length > 0) ?? calls).toReversed();
}

/** Reads the source of each contract once. */
export class FunctionFinder {
  private readonly byFile = new Map<string, ReadonlyMap<string, FunctionSource> | undefined>();

  constructor(private readonly used: CodeUsed) {}

  withFunction(finding: Finding): Finding {
    const [found] = callsAtFault(finding).flatMap((call) => this.functionOf(call) ?? []);
    return found ? { ...finding, function: found } : finding;
  }

  private functionOf(call: CallReport): ContractFunction | undefined {
    const file = this.used.wasm.find(({ hash }) => hash === call.wasm)?.file;
    if (file === undefined) return undefined;
    if (!this.byFile.has(file)) this.byFile.set(file, toolsOf(this.used.chain).functionLinesOf?.(resolve(file)));
    const source = this.byFile.get(file)?.get(call.function);
    // A crate may have the name of a file of code that someone else built.
    if (!source || !Object.keys(call.args).every((name) => source.parameters.map(bare).includes(bare(name))))
      return undefined;
    const contract = nameOf(call).slice(0, -call.function.length - 1);
    return { contract, name: call.function, location: source.location };
  }
}
