// Turns a broken invariant into a term over what it reads, by interpreting its function on symbolic results.
import { toolsOf } from "../../chains/registry.js";
import type { Provenance } from "../../contract/driver.js";
import type { Stage } from "../../core/chain/stage.js";
import type { Observation } from "../../core/suite/declarations.js";
import type { Translator } from "../../core/suite/suite.js";
import { and, TRUE } from "../../core/values/terms.js";
import type { Condition, Term } from "../../protocol/report.js";
import { probeIn } from "../suite-code/instrument.js";
import { firstNameOf, isCall, lastNameOf, type SourceFile } from "../suite-code/source-file.js";
import { callBuiltin } from "./builtins.js";
import { closureOf } from "./closures.js";
import { evaluate } from "./evaluate.js";
import { Interpretation } from "./interpretation.js";
import { settle } from "./operators.js";
import { Closure } from "./scope.js";
import { callClosure } from "./statements.js";
import { NotUnderstood, type Scalar, scalarOf } from "./values.js";

const MOST_PROVISOS = 500;
/** What tells a handler more than its calls' results, which are all that a test can hold it to. */
const UNREPORTED_LOOKS = new Set(["probe", "callsMadeBy", "operandsOf", "wasmHash"]);

const hasUnreportedLook = ({ nodes }: SourceFile): boolean =>
  nodes.filter(isCall).some(({ callee }) => {
    const name = lastNameOf(callee) ?? "";
    return UNREPORTED_LOOKS.has(name) || (name === "entries" && firstNameOf(callee) === "world");
  });

function call(run: Interpretation, callee: unknown, self: unknown, args: unknown[]): unknown {
  if (callee instanceof Closure) return callClosure(run, callee, self, args);
  if (typeof callee !== "function") throw new NotUnderstood("a call of what is no function");
  if (!probeIn(callee)) return callBuiltin(run, callee, self, args);
  const closure = run.opened.get(callee) ?? closureOf(callee);
  run.opened.set(callee, closure);
  return callClosure(run, closure, self, args);
}

/** Whether what an invariant returned is in its favour. */
function verdictOf(run: Interpretation, returned: unknown): Term {
  const { branches } = run;
  const verdict = branches.split(settle(run, returned), (each) => {
    if (scalarOf(each)?.type === "boolean") return each;
    if (each !== undefined) throw new NotUnderstood("a result that is no boolean");
    // An invariant that neither returns a boolean nor asserts has decided nothing.
    branches.provide(branches.hasAsserted);
    return true;
  });
  return (scalarOf(verdict) as Scalar).term;
}

function translate(check: unknown, observation: Observation, stage: Stage): Condition | undefined {
  const run = new Interpretation(stage, observation, call);
  const { branches, reads, results } = run;
  const verdict = branches.under(TRUE, () => verdictOf(run, run.apply(check, [observation])));
  if (!verdict || branches.provisos.size > MOST_PROVISOS) return undefined;
  const holds = and(branches.asserted, verdict.value);
  const provided = [...branches.provisos.values()];
  // A term that does not fail where the invariant did is not that invariant.
  const agrees = provided.every((proviso) => evaluate(proviso, results)) && evaluate(holds, results) === false;
  if (!agrees || holds.kind === "boolean") return undefined;
  return { reads, holds, provided, uses_step_results: run.usesStepResults };
}

/** No test is written on a fork or a snapshot, where the reads of other branches could also fetch or assume entries. */
export const hasRustTests = ({ chain, setup }: Provenance): boolean =>
  toolsOf(chain).exporters?.has(".rs") === true && (setup.origins ?? []).every(({ state }) => state !== undefined);

/** @param files The suite's own. */
export const translatorFor =
  (files: readonly SourceFile[]): Translator =>
  (check, observation, stage) => {
    try {
      const condition = translate(check, observation, stage);
      if (!condition?.uses_step_results) return condition;
      const hasUndoneCalls = observation.log.some(({ calls }) => calls.some(({ rolledBack }) => rolledBack));
      return hasUndoneCalls || files.some(hasUnreportedLook) ? undefined : condition;
    } catch {
      // The finding is worth more than its condition.
      return undefined;
    }
  };
