// The one runner of plans. A chain's printer must write source that leaves the same ledger.
import type { ScratchLedger, TracedCall } from "../../contract/scratch-ledger.js";
import {
  type CallAction,
  type DeployAction,
  mapReferences,
  type PlanAction,
  type PlanDeclarations,
  type PlannedMock,
  type PlannedStandIn,
  type Reference,
  type SetupPlan,
} from "../../contract/set-up-plan.js";
import { SuiteError } from "../../core/errors.js";
import type { Fields } from "../../core/values/plain-data.js";

function requireAccepted(refused: TracedCall | undefined): void {
  if (refused) throw new SuiteError(`set-up was refused: ${refused.effects.error?.message ?? ""}`, null);
}

export class PlanRunner {
  private blanks: PlanDeclarations["blanks"] = [];

  constructor(readonly ledger: ScratchLedger) {}

  /** Starts again, from a ledger that has only what is declared. */
  begin({ actors, tokens, standIns, mocks, blanks }: PlanDeclarations): void {
    this.blanks = blanks;
    this.ledger.reset(actors, tokens);
    for (const standIn of standIns) this.ledger.addStandIn(this.resolve(standIn) as PlannedStandIn);
    for (const mock of mocks) this.ledger.addMock(this.resolve(mock) as PlannedMock);
  }

  /** @throws SuiteError if a call is refused, unless the plan has it as stuck. */
  run(plan: SetupPlan): void {
    requireAccepted(this.tryRun(plan));
  }

  /** As `run`, but it gives the call that was refused. */
  tryRun(plan: SetupPlan): TracedCall | undefined {
    this.begin(plan);
    for (const action of plan.actions) {
      const refused = this.tryAction(action);
      if (refused) return refused;
    }
    return undefined;
  }

  perform(action: PlanAction): void {
    requireAccepted(this.tryAction(action));
  }

  /** Makes the call. If it is refused, even the uploads for its arguments are undone. */
  attempt(action: DeployAction | CallAction): TracedCall {
    return this.withRollback(action, ({ effects }) => effects.error !== undefined);
  }

  /** Makes the call, and leaves the ledger as it was. */
  probe(action: DeployAction | CallAction): TracedCall {
    return this.withRollback(action, () => true);
  }

  private tryAction(action: PlanAction): TracedCall | undefined {
    const { ledger } = this;
    if (action.kind === "deploy" || action.kind === "call") {
      const call = this.attempt(action);
      return call.effects.error && !action.stuck ? call : undefined;
    }
    if (action.kind === "adopt") ledger.adopt(action);
    else if (action.kind === "fund") ledger.fund(action);
    else if (action.kind === "approve") ledger.approve(action);
    else ledger.port.stage.chain.advance(action.gap);
    return undefined;
  }

  private withRollback(action: DeployAction | CallAction, isUndone: (call: TracedCall) => boolean): TracedCall {
    const { ledger } = this;
    const { stage } = ledger.port;
    const start = stage.save();
    try {
      const args = this.resolve(action.args) as Fields;
      const call =
        action.kind === "deploy"
          ? ledger.deploy(action.name, action.code, args)
          : ledger.call(action.contract, action.function, args, action.signers);
      if (isUndone(call)) stage.restore(start);
      return call;
    } finally {
      stage.chain.release(start.chain);
    }
  }

  /** A copy of a value, with each reference replaced by what it stands for. */
  resolve(value: unknown): unknown {
    return mapReferences(value, (reference) => this.valueOf(reference));
  }

  private valueOf({ $ref, name }: Reference): unknown {
    const { ledger } = this;
    switch ($ref) {
      case "address":
        return ledger.addressOf(name);
      case "public_key":
        return ledger.publicKeyOf(name);
      case "code":
        return ledger.hashOf(name);
      case "blank":
        return ledger.uploadBlank(this.blanks.find((it) => it.name === name)?.arities ?? {});
      default:
        return ledger.port.cryptography.keys?.publicKey(name, $ref);
    }
  }
}
