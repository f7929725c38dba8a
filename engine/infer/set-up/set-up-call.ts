// One call that set-up must get through, and the best arguments that it has for it so far.
import type { FunctionForm, NamedForm } from "../../contract/interface.js";
import type { Compared } from "../../contract/operands.js";
import type { NamedCode, TracedCall } from "../../contract/scratch-ledger.js";
import type { CallAction, DeployAction } from "../../contract/set-up-plan.js";
import type { Fields } from "../../core/values/plain-data.js";
import { alternatives, type Assignment, LIKELIEST, solveArguments, type Trial } from "../solver/index.js";
import { type ArgumentPart, type ArgumentSources, chooseArguments } from "../values/index.js";
import { isInitializerName, meaningOf } from "../words/meaning.js";
import { says } from "../words/says.js";
import type { PlanRunner } from "./run-plan.js";

const MOST_TRIES = 500;

export type ContractAction = DeployAction | CallAction;

/** With neither a constructor nor such a name, it is what first gives the contract an admin. */
export function initializerOf(code: NamedCode, tokenFunctions: readonly string[]): FunctionForm | undefined {
  const writers = code.interface.functions.filter(
    ({ name }) => code.writers.has(name) && !tokenFunctions.includes(name),
  );
  const named = writers.find(({ name }) => isInitializerName(name));
  if (named || code.hasConstructor) return named;
  const namesAdmin = ({ name, inputs }: FunctionForm): boolean =>
    says(name, "perhaps an initializer") &&
    inputs.some((it) => it.form.kind === "address" && meaningOf(it.name, "address") === "admin");
  return writers.filter(namesAdmin).sort((left, right) => right.inputs.length - left.inputs.length)[0];
}

export class SetUpCall {
  /** Whether the solver has had its turn since anything that it depends on changed. */
  isSolved = false;
  private assignment: Assignment = LIKELIEST;

  /** @param template The action, whose arguments are yet to be chosen. */
  constructor(
    private readonly runner: PlanRunner,
    private readonly template: ContractAction,
    private readonly inputs: readonly NamedForm[],
    private readonly sources: ArgumentSources,
  ) {}

  /** With the best arguments so far. Choosing them enters each address that they need in the book. */
  action(assignment = this.assignment): ContractAction {
    return { ...this.template, args: chooseArguments(this.inputs, assignment, this.sources).args };
  }

  /** The parts of the best arguments so far. */
  get parts(): readonly ArgumentPart[] {
    return chooseArguments(this.inputs, this.assignment, this.sources).parts;
  }

  /** By the path of each part that could be otherwise: the best so far with that part changed. */
  neighbours(): [path: string, action: ContractAction][] {
    const { parameters } = chooseArguments(this.inputs, this.assignment, this.sources);
    return parameters.flatMap((parameter): [string, ContractAction][] => {
      const [changed] = alternatives(this.assignment, parameter);
      const isOfOnePart = parameter.id.startsWith(parameter.name);
      return changed && isOfOnePart ? [[parameter.name, this.action(changed)]] : [];
    });
  }

  /** What the contract compares in such a call, which is then undone. */
  comparisonsOf(action: ContractAction): readonly Compared[] {
    return this.runner.ledger.port.operandsOf?.(() => this.runner.probe(action)).comparisons ?? [];
  }

  /**
   * Seeks arguments with which the call succeeds. It leaves the ledger as it was.
   * @param showsNeed Whether a refusal shows that something else is missing, which ends the search.
   */
  solve(showsNeed: (call: TracedCall, action: ContractAction) => boolean): void {
    const attempt = (args: Fields): Trial => {
      const action = { ...this.template, args };
      const call = this.runner.probe(action);
      return {
        effects: call.effects,
        endsSearch: call.effects.error !== undefined && showsNeed(call, action),
        comparisons: () => this.comparisonsOf(action),
      };
    };
    const options = { mostTries: MOST_TRIES, start: this.assignment };
    this.assignment = solveArguments(this.inputs, this.sources, attempt, options)?.assignment ?? this.assignment;
  }
}
