// One call that set-up must get through, and the best arguments that it has for it so far.
import type { NamedForm } from "../../../contract/interface.js";
import { type Compared, NO_OPERANDS, type Operands } from "../../../contract/operands.js";
import type { TracedCall } from "../../../contract/scratch-ledger.js";
import type { CallAction, DeployAction } from "../../../contract/set-up-plan.js";
import { alternatives, type Assignment, LIKELIEST, solve, type Trial } from "../../solver/index.js";
import { type ArgumentPart, type ArgumentSources, chooseArguments, type ChosenArguments } from "../../values/index.js";
import { suggestionsFrom } from "../evidence/suggestions.js";
import type { PlanRunner } from "../run-plan.js";
import type { Roster } from "./roster.js";

export type ContractAction = DeployAction | CallAction;

export class SetUpCall {
  /** Whether the solver has had its turn since anything that it depends on changed. */
  isSolved = false;
  assignment: Assignment = LIKELIEST;
  /** What a later call needs it to be given, however the solver would simplify that. */
  pins: Assignment = LIKELIEST;

  /** @param template The action, whose arguments are yet to be chosen. */
  constructor(
    private readonly runner: PlanRunner,
    readonly template: ContractAction,
    private readonly inputs: readonly NamedForm[],
    private readonly sources: ArgumentSources,
  ) {}

  get contract(): string {
    return this.template.kind === "deploy" ? this.template.name : this.template.contract;
  }

  /** With the best arguments so far. Choosing them enters each address that they need in the book. */
  action(assignment = this.assignment): ContractAction {
    return { ...this.template, args: this.choose(assignment).args };
  }

  /** The parts of the best arguments so far. */
  get parts(): readonly ArgumentPart[] {
    return this.choose(this.assignment).parts;
  }

  /** By the path of each part that could be otherwise: the best so far with that part changed. */
  neighbours(): [path: string, action: ContractAction][] {
    return this.choose(this.assignment).parameters.flatMap((parameter): [string, ContractAction][] => {
      const [changed] = alternatives(this.assignment, parameter);
      const isOfOnePart = parameter.id.startsWith(parameter.name);
      return changed && isOfOnePart ? [[parameter.name, this.action(changed)]] : [];
    });
  }

  /** What the contract compares in such a call, which is then undone. */
  comparisonsOf(action: ContractAction): readonly Compared[] {
    return this.operandsOf(action).comparisons;
  }

  /**
   * Seeks arguments with which the call succeeds. It leaves the ledger as it was.
   * @param showsNeed Whether a refusal shows that something else is missing, which ends the search.
   */
  solve(mostTries: number, roster: Roster, showsNeed: (call: TracedCall, action: ContractAction) => boolean): void {
    const { runner } = this;
    if (!this.choose(this.assignment).isComplete) return;
    const attempt = (assignment: Assignment): Trial => {
      const { args, sent, parts } = this.choose(assignment);
      const action = { ...this.template, args };
      const call = runner.probe(action);
      let traced: Operands | undefined;
      const operands = (): Operands => (traced ??= this.operandsOf(action));
      return {
        effects: call.effects,
        sent,
        endsSearch: call.effects.error !== undefined && showsNeed(call, action),
        comparisons: () => operands().comparisons,
        suggestions: () =>
          suggestionsFrom({
            runner,
            roster,
            contract: this.contract,
            assignment,
            parts,
            operands: operands(),
            error: call.effects.error?.name ?? "",
          }),
      };
    };
    const parameters = (assignment: Assignment): ChosenArguments["parameters"] => this.choose(assignment).parameters;
    this.assignment = solve(parameters, attempt, { mostTries, start: this.assignment, seeksBounds: true }).assignment;
  }

  private choose(assignment: Assignment): ChosenArguments {
    return chooseArguments(this.inputs, new Map([...assignment, ...this.pins]), this.sources);
  }

  private operandsOf(action: ContractAction): Operands {
    return this.runner.ledger.port.operandsOf?.(() => this.runner.probe(action)) ?? NO_OPERANDS;
  }
}
