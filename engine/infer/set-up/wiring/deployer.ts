// Runs the draft from the start: tokens, deployments and initialisers, each solved when it is first met.
import type { NamedCode, TracedCall } from "../../../contract/scratch-ledger.js";
import { contractsOf, type PlanAction, referencesIn } from "../../../contract/set-up-plan.js";
import type { PlanRunner } from "../run-plan.js";
import { adviceFor } from "./advice.js";
import { setUpSources } from "./argument-sources.js";
import type { DraftPlan } from "./draft-plan.js";
import { initializerCandidates, type InitializerOrder, orderInitializers } from "./initializers.js";
import { type Remedy, remedyForSetUpCall, UnmetNeed } from "./needs.js";
import { type DeployedContract, Roster } from "./roster.js";
import { type ContractAction, SetUpCall } from "./set-up-call.js";
import { says } from "../../words/says.js";
import { isInitializerName } from "../../words/meaning.js";

const MOST_TRIES = 500;
/** For an initialiser that may only be out of its turn. */
const MOST_TRIES_IN_ORDERING = 60;

interface CodeCalls {
  readonly deployment: SetUpCall;
  readonly main: SetUpCall | undefined;
  readonly others: readonly SetUpCall[];
  /** It is known once the contract has been deployed. */
  order: InitializerOrder | undefined;
}

/** Ends a run of the draft early. */
class Interruption extends Error {
  /** @param call The one that the run was to stop at. With none, the draft has changed under the run. */
  constructor(readonly call?: TracedCall) {
    super();
  }
}

export class Deployer {
  /** What the last run did, and what it left on the ledger. */
  actions: PlanAction[] = [];
  roster: Roster;
  /** The contracts whose constructor or initialiser it did not get past. */
  stuck: NamedCode[] = [];
  /** Once this is set nothing more is supplied, and each call that is refused gets advice. */
  isFinal = false;
  private readonly calls = new Map<NamedCode, CodeCalls>();
  private readonly postponed: NamedCode[] = [];
  /** The functions of each child that its parent called when it made it. */
  private readonly calledAtBirth = new Set<string>();
  private until: SetUpCall | undefined;

  constructor(
    private readonly runner: PlanRunner,
    private readonly draft: DraftPlan,
  ) {
    this.roster = new Roster(draft);
  }

  /** The calls of the last run, for their arguments. */
  get setUpCalls(): SetUpCall[] {
    return this.draft.codes.deployed.flatMap((code) => {
      const { deployment, order } = this.callsOf(code);
      return [deployment, ...(order?.calls ?? [])];
    });
  }

  /** Whether it is an initialiser that set-up called or passed over, or that a parent has had to call on its child. */
  hasUsedUp({ name: contract, code }: DeployedContract, name: string): boolean {
    if (isInitializerName(name) && contractsOf(this.draft.base).some((it) => it.name === contract)) return true;
    const usable = [...(this.calls.get(code)?.order?.usable ?? [])];
    if (usable.some(({ template }) => template.kind === "call" && template.function === name)) return true;
    return this.calledAtBirth.has(`${contract} ${name}`) && says(name, "initializer", "initializer of a part");
  }

  /**
   * @param until A call to stop at however it ends, with its arguments as they stand. What came of it is returned.
   * @throws UnmetNeed at a call that shows something to be missing.
   */
  run(until?: SetUpCall): TracedCall | undefined {
    this.until = until;
    for (;;) {
      try {
        this.runOnce();
        if (until || !this.postponeStuckContract()) return undefined;
      } catch (thrown) {
        if (!(thrown instanceof Interruption)) throw thrown;
        if (thrown.call) return thrown.call;
      }
    }
  }

  solveAgain(): void {
    for (const call of this.setUpCalls) call.isSolved = false;
  }

  /** Names the contracts that a call has just made from the given code. */
  adoptChildren({ effects, frames }: TracedCall): PlanAction[] {
    const { runner, roster, draft } = this;
    return effects.created.toSorted().flatMap((address) => {
      const code = roster.nameOf(address) === undefined ? draft.ledger.codeAt(address) : undefined;
      if (!code) return [];
      const name = roster.nameForChild(code);
      const adoption = { kind: "adopt", name, code: code.name } as const;
      runner.perform(adoption);
      roster.add({ name, code });
      for (const frame of frames) if (frame.contract === address) this.calledAtBirth.add(`${name} ${frame.function}`);
      const rights = [...draft.rightsOf(name), ...this.lendingBy(name)];
      for (const action of rights) runner.perform(action);
      return [adoption, ...rights];
    });
  }

  /** A borrower is made before any contract, when the address of one that is to be adopted is not known. */
  private lendingBy(lender: string): PlanAction[] {
    const borrowers = [...this.draft.mocks.values()].filter((it) => it.kind === "borrower" && it.lender === lender);
    return borrowers.map(({ name }) => this.draft.ledger.mocks.lendTo(name, lender));
  }

  private runOnce(): void {
    const { runner, draft } = this;
    const order = this.order();
    runner.begin(draft.declarations);
    this.roster = new Roster(draft);
    this.actions = [];
    this.stuck = [];
    for (const action of draft.base.actions) this.perform(action);
    const stored = contractsOf(draft.base);
    for (const { name, code } of stored) this.roster.add({ name, code: draft.codes.withName(code) });
    for (const token of draft.book.tokens) this.perform(draft.fundingIn(token));
    for (const action of stored.flatMap(({ name }) => [...draft.rightsOf(name), ...this.lendingBy(name)]))
      this.perform(action);
    for (const action of order.flatMap(({ name }) => draft.rightsOf(name))) this.perform(action);
    for (const code of order) {
      if (!this.setUp(code)) this.stuck.push(code);
      else if (draft.book.givenTokens.includes(code.name) && !draft.book.isGoverned(code))
        this.perform(draft.fundingIn(code.name));
    }
  }

  /** Each contract comes after those that it is told of, but for a circle. Working it out fills the address book. */
  private order(): NamedCode[] {
    const { deployed } = this.draft.codes;
    this.draft.book.forgetContracts();
    const told = new Map(
      deployed.map((code) => {
        const { deployment, main, others, order } = this.callsOf(code);
        const calls = [deployment, ...(order?.calls ?? [main ?? [], others].flat())];
        return [code, referencesIn(calls.map((it) => it.action().args)).filter(({ $ref }) => $ref === "address")];
      }),
    );
    const ordered: NamedCode[] = [];
    const seen = new Set<NamedCode>();
    const visit = (code: NamedCode): void => {
      if (seen.has(code)) return;
      seen.add(code);
      for (const other of deployed) if (told.get(code)?.some(({ name }) => name === other.name)) visit(other);
      ordered.push(code);
    };
    for (const code of deployed) visit(code);
    const last = this.postponed.filter((it) => deployed.includes(it));
    return [...ordered.filter((it) => !last.includes(it)), ...last];
  }

  /** It says whether every call went through. */
  private setUp(code: NamedCode): boolean {
    const calls = this.callsOf(code);
    const { deployment, main, others } = calls;
    if (!this.take(deployment, code)) return false;
    if (others.length === 0) calls.order ??= { calls: main ? [main] : [], usable: new Set(main && [main]) };
    calls.order ??= orderInitializers(
      this.draft.ledger,
      main,
      others,
      (call) => this.attempt(call, code, MOST_TRIES_IN_ORDERING).made,
      (call) => this.runner.probe(call.action()),
    );
    return calls.order.calls.every((call) => this.take(call, code));
  }

  /** Makes the call a part of the plan, and says whether it went through. */
  private take(call: SetUpCall, code: NamedCode): boolean {
    const { action, made } = this.attempt(call, code, MOST_TRIES);
    const { error } = made.effects;
    call.isSolved = true;
    if (error) {
      const advice = this.isFinal ? adviceFor(this.draft, this.roster, call, made) : "";
      this.actions.push({ ...action, stuck: { refusal: error.message, advice } });
      return false;
    }
    if (action.kind === "deploy") this.roster.add({ name: action.name, code });
    this.actions.push(action, ...this.adoptChildren(made));
    return true;
  }

  private attempt(call: SetUpCall, code: NamedCode, mostTries: number): { action: ContractAction; made: TracedCall } {
    const { book } = this.draft;
    const { contents } = book;
    if (!call.isSolved && call !== this.until)
      call.solve(mostTries, this.roster, (made, action) => this.remedyFor(code, made, action) !== undefined);
    const action = call.action();
    // The solver may have brought in an address that is not on the ledger yet.
    if (book.contents !== contents) throw new Interruption();
    const made = this.runner.attempt(action);
    if (call === this.until) throw new Interruption(made);
    const remedy = this.remedyFor(code, made, action);
    if (remedy) throw new UnmetNeed(remedy, () => this.run(call));
    if (!made.effects.error) call.isSolved = true;
    return { action, made };
  }

  private perform(action: PlanAction): void {
    this.runner.perform(action);
    this.actions.push(action);
  }

  private remedyFor(code: NamedCode, call: TracedCall, action: ContractAction): Remedy | undefined {
    const { draft, roster } = this;
    draft.noteBlanksIn(action.args);
    // A run that is to stop at some call is itself trying a remedy.
    if (this.isFinal || this.until) return undefined;
    return remedyForSetUpCall({ draft, roster, code, call, guesses: [] });
  }

  /** A contract whose set-up is stuck may need one that came after it. Each is put last once. */
  private postponeStuckContract(): boolean {
    const code = this.stuck.find((it) => !this.postponed.includes(it) && it !== this.order().at(-1));
    if (!code) return false;
    this.postponed.push(code);
    const calls = this.callsOf(code);
    for (const call of [calls.deployment, calls.main ?? [], calls.others].flat()) call.isSolved = false;
    calls.order = undefined;
    return true;
  }

  private callsOf(code: NamedCode): CodeCalls {
    const known = this.calls.get(code);
    if (known) return known;
    const { runner, draft } = this;
    const { name } = code;
    const sources = setUpSources(draft, code);
    const deploying = { kind: "deploy", name, code: name, args: {} } as const;
    const { main, others } = initializerCandidates(code, draft.ledger.tokens.standardFunctions);
    const initializer = (form: NonNullable<typeof main>): SetUpCall => {
      const template = { kind: "call", contract: name, function: form.name, args: {}, isInitializer: true } as const;
      return new SetUpCall(runner, template, form.inputs, sources);
    };
    const calls = {
      deployment: new SetUpCall(runner, deploying, code.interface.constructorInputs, sources),
      main: main && initializer(main),
      others: others.map(initializer),
      order: undefined,
    };
    this.calls.set(code, calls);
    return calls;
  }
}
