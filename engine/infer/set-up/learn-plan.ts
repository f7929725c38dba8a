// Works out the set-up of some contracts by trying it. It takes no seed, so the same files always get the same plan.
//
// Each round runs the draft from the start, and then makes trial calls. The first call that shows something to be
// missing has that supplied, and the next round begins.
import type { NamedCode, ScratchLedger, TracedCall } from "../../contract/scratch-ledger.js";
import { type PlanAction, referencesIn, type SetupPlan } from "../../contract/set-up-plan.js";
import type { Participant } from "../../core/chain/participant.js";
import { callerOf, isTokenParameter, mayBeTokenParameter } from "./address-parameters.js";
import { adviceFor } from "./advice.js";
import { setUpSources } from "./argument-sources.js";
import { USERS } from "./defaults.js";
import { DraftPlan } from "./draft-plan.js";
import { type Remedy, remedyForSetUpCall, remedyForTrialCall } from "./needs.js";
import { PlanRunner } from "./run-plan.js";
import { type ContractAction, initializerOf, SetUpCall } from "./set-up-call.js";
import { type DeployedContract, type TrialCall, trialCalls } from "./trial-calls.js";
import { learnUsage } from "./usage.js";

const MOST_ROUNDS = 24;

/** Where a run of the draft stopped. */
interface Stop {
  readonly at: SetUpCall;
  readonly call: TracedCall;
  readonly remedy: Remedy | undefined;
}

const takesTwoTokens = ({ interface: { functions } }: NamedCode): boolean =>
  functions.some(({ inputs }) => {
    const others = inputs.filter((input) => input !== callerOf(inputs));
    return others.filter((input) => isTokenParameter(input) || mayBeTokenParameter(input)).length > 1;
  });

class Learner {
  private readonly main: NamedCode;
  private readonly runner: PlanRunner;
  private readonly draft: DraftPlan;
  /** For each contract, its constructor and then any initialiser. */
  private readonly calls = new Map<NamedCode, SetUpCall[]>();
  /** The order of deployment, and the contracts that have been moved to its end. */
  private order: NamedCode[];
  private readonly postponed = new Set<NamedCode>();
  /** What the last run of the draft did, and the contracts whose constructor or initialiser it did not get past. */
  private actions: PlanAction[] = [];
  private stuck: NamedCode[] = [];
  /** In the last run nothing more is supplied, and each call that is refused gets advice. */
  private isFinal = false;

  constructor(private readonly ledger: ScratchLedger) {
    const [main, ...others] = ledger.codes as [NamedCode, ...NamedCode[]];
    this.main = main;
    this.runner = new PlanRunner(ledger);
    this.draft = new DraftPlan(ledger);
    this.order = [...others, main];
    for (const code of ledger.codes) this.calls.set(code, this.setUpCallsOf(code));
  }

  learn(): SetupPlan {
    const { draft } = this;
    this.enterAddresses();
    while (takesTwoTokens(this.main) && draft.book.tokens.length < 2) draft.book.nextToken();
    for (let round = 0; round < MOST_ROUNDS; round++) if (!this.improve()) break;

    draft.book.settle();
    for (const call of [...this.calls.values()].flat()) call.isSolved = false;
    this.isFinal = true;
    this.runDraft();
    const { actions } = this;
    const { blanks, ...declarations } = draft.declarations;
    const referred = referencesIn(actions).filter(({ $ref }) => $ref === "blank");
    const all = this.order.map((code) => ({ name: code.name, code }));
    return {
      ...declarations,
      blanks: blanks.filter(({ name }) => referred.some((it) => it.name === name)),
      actions,
      starts: [],
      shut: [],
      usage: learnUsage(this.ledger, all, this.trialCalls(), draft.book.admins),
    };
  }

  private setUpCallsOf(code: NamedCode): SetUpCall[] {
    const { ledger, runner } = this;
    const { name } = code;
    const sources = setUpSources(ledger, code, this.draft.book);
    const deployment = { kind: "deploy", name, code: name, args: {} } as const;
    const constructor = new SetUpCall(runner, deployment, code.interface.constructorInputs, sources);
    const initializer = initializerOf(code, ledger.tokens.standardFunctions);
    if (!initializer) return [constructor];
    const call = { kind: "call", contract: name, function: initializer.name, args: {}, isInitializer: true } as const;
    return [constructor, new SetUpCall(runner, call, initializer.inputs, sources)];
  }

  private enterAddresses(): void {
    for (const call of [...this.calls.values()].flat()) call.action();
  }

  /** One round. It says whether it changed the draft. */
  private improve(): boolean {
    const stop = this.runDraft();
    if (stop) {
      stop.remedy?.(() => this.runDraft(stop.at)?.call);
      return true;
    }
    if (this.postponeStuckContract()) return true;
    for (const trial of this.trialCalls()) {
      const { ledger, draft } = this;
      const remedy = remedyForTrialCall({ ledger, draft, code: trial.contract.code, call: trial.call });
      if (!remedy) continue;
      // It sets the ledger up again, so the trial calls after this one cannot follow.
      remedy(() => this.repeatAfresh(trial));
      return true;
    }
    return false;
  }

  private repeatAfresh({ contract, earlier, repeat }: TrialCall): TracedCall | undefined {
    this.runDraft();
    const isThere = ({ name }: DeployedContract): boolean => this.ledger.participant(name) !== undefined;
    for (const trial of earlier) if (isThere(trial.contract)) trial.repeat();
    return isThere(contract) ? repeat() : undefined;
  }

  /**
   * Sets everything up from the start. It stops at a call that shows something to be missing.
   * @param until A call to stop at however it ends, with its arguments as they stand.
   */
  private runDraft(until?: SetUpCall): Stop | undefined {
    const { runner, draft } = this;
    this.enterAddresses();
    runner.begin(draft.declarations);
    this.actions = [];
    this.stuck = [];
    for (const action of draft.tokenActions(this.main.name)) this.perform(action);
    for (const code of this.order) {
      for (const setUpCall of this.calls.get(code) ?? []) {
        const known = draft.book.size;
        if (!setUpCall.isSolved && setUpCall !== until)
          setUpCall.solve((call, action) => this.remedyFor(code, call, action) !== undefined);
        // The solver may have brought in an address that is not on the ledger yet.
        if (draft.book.size !== known) return this.runDraft(until);
        const action = setUpCall.action();
        const call = runner.attempt(action);
        const remedy = this.remedyFor(code, call, action);
        if (remedy || setUpCall === until) return { at: setUpCall, call, remedy };
        setUpCall.isSolved = true;
        this.actions.push(this.recorded(setUpCall, action, call));
        if (!call.effects.error) continue;
        this.stuck.push(code);
        break;
      }
      if (code !== this.main && code.isToken && !this.stuck.includes(code)) this.perform(draft.fundingIn(code.name));
    }
    return undefined;
  }

  private perform(action: PlanAction): void {
    this.runner.perform(action);
    this.actions.push(action);
  }

  private recorded(setUpCall: SetUpCall, action: ContractAction, call: TracedCall): ContractAction {
    const { error } = call.effects;
    if (!error) return action;
    const advice = this.isFinal ? adviceFor(this.ledger, this.draft, setUpCall, call) : "";
    return { ...action, stuck: { refusal: error.message, advice } };
  }

  private remedyFor(code: NamedCode, call: TracedCall, action: ContractAction): Remedy | undefined {
    const { ledger, draft } = this;
    draft.noteBlanksIn(action.args);
    return this.isFinal ? undefined : remedyForSetUpCall({ ledger, draft, code, call });
  }

  /** A contract whose set-up is stuck may need one that came after it. Each is put last once. */
  private postponeStuckContract(): boolean {
    const [code] = this.stuck;
    if (!code || code === this.order.at(-1) || this.postponed.has(code)) return false;
    this.postponed.add(code);
    this.order = [...this.order.filter((other) => other !== code), code];
    for (const call of this.calls.get(code) ?? []) call.isSolved = false;
    return true;
  }

  private trialCalls(): Generator<TrialCall> {
    const { ledger } = this;
    const { book } = this.draft;
    const participants = (names: readonly string[]): Participant[] =>
      names.flatMap((name) => ledger.participant(name) ?? []);
    const isDeployed = ({ name }: NamedCode): boolean =>
      this.actions.some((it) => it.kind === "deploy" && it.name === name && !it.stuck);
    const deployed = this.order.filter(isDeployed).map((code) => ({ name: code.name, code }));
    const givenTokens = deployed.filter(({ code }) => code !== this.main && code.isToken).map(({ name }) => name);
    const options = {
      actors: participants(book.actors),
      tokens: participants([...book.tokens, ...givenTokens]),
      contracts: [...deployed.map(({ name }) => name), ...book.standIns.keys()].map((name) => ledger.addressOf(name)),
      hashes: ledger.codes.map(({ name }) => ledger.hashOf(name)),
    };
    return trialCalls(ledger, deployed, options, participants(USERS));
  }
}

export const learnPlan = (ledger: ScratchLedger): SetupPlan => new Learner(ledger).learn();
