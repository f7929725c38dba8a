// `--focus`: more of a search's steps for one function. No handler is left out, so a verdict means what it did.
import { handlerNameOf } from "../contract/set-up-plan.js";
import type { Target } from "../contract/target.js";
import type { Handler, Suite } from "../core/suite/suite.js";
import { total } from "../core/values/arithmetic.js";
import { contractNameOf } from "../protocol/file-names.js";
import { plannedContracts } from "./no-suite/planned-contracts.js";

/** A handler's own name, or with no suite `WASM.FUNCTION` for every contract that runs that Wasm. */
function handlerNamesOf(focus: string, target: Target): string[] {
  const contracts = plannedContracts(target) ?? [];
  const main = contracts.find((contract) => contract.main)?.name;
  const dot = focus.lastIndexOf(".");
  const ofWasm = contracts.filter(({ file }) => dot >= 0 && contractNameOf(file) === focus.slice(0, dot));
  return [focus, ...ofWasm.map(({ name }) => handlerNameOf(name, focus.slice(dot + 1), main))];
}

const weightOf = (handlers: readonly Handler[]): number => total(handlers.map(({ weight }) => weight));

/** The chosen handlers together get at least as much weight as all the rest. */
export function focused(suite: Suite, target: Target, focus: string | undefined): Suite {
  if (focus === undefined) return suite;
  const names = handlerNamesOf(focus, target);
  const chosen = suite.handlers.filter(({ name }) => names.includes(name));
  const others = suite.handlers.filter((handler) => !chosen.includes(handler));
  const title =
    chosen.length > 0
      ? `The search favours ${chosen.map(({ name }) => name).join(", ")}.`
      : `No handler calls ${focus}, so the search favours none.`;
  const factor = Math.max(1, weightOf(others) / weightOf(chosen));
  // Sequences and starts hold these very objects, so they are changed in place.
  for (const handler of chosen) Object.assign(handler, { weight: handler.weight * factor });
  return { ...suite, notes: [...suite.notes, { title, columns: [], rows: [] }] };
}
