// Set-up as data: what is done to a ledger before a suite's first step. A plan is learned once, and then sent to the
// workers, printed as a suite and saved with a repro. It is plain data, and refers to everything by name.
import type { Gap } from "../core/time/gap.js";
import { type Fields, isRecord, mapFields } from "../core/values/plain-data.js";
import { KEY_KINDS } from "./keys.js";
import type { Law } from "./laws.js";

/**
 * address: that of an actor, a token, a stand-in or a contract, which need not be deployed yet.
 * public_key, and the other kinds of key: an actor's.
 * code: the hash of one of the files that the plan is run with.
 * blank: the hash of one of the plan's `blanks`.
 */
export const REFERENCE_KINDS = ["address", ...KEY_KINDS, "code", "blank"] as const;

/** Stands in an argument for a value that only a ledger can give. No contract language allows a field such a name. */
export interface Reference {
  readonly $ref: (typeof REFERENCE_KINDS)[number];
  readonly name: string;
}

export interface PlannedActor {
  readonly name: string;
  /** Whether set-up gives it authority. The checks then do not take what it does for an attack. */
  readonly isAdmin: boolean;
  /** For one that a snapshot already has. */
  readonly address?: string;
}

/** A token that is used, and not tested. With no address it is a new one, of the kind that is built into the chain. */
export interface PlannedToken {
  readonly name: string;
  readonly address?: string;
}

/** As an answer, or as a field of one: the ledger's time when it is asked. */
export const ANSWER_NOW = "now";

/** An answer has no declared type. A bigint or a number has the chain's usual one, and `{ u64: 5n }` names another. */
export type StandInAnswers = Readonly<Record<string, { readonly arity: number; readonly returns?: unknown }>>;

/** A contract with one fixed answer for each function, in place of a dependency whose code was not given. */
export interface PlannedStandIn {
  readonly name: string;
  readonly answers: StandInAnswers;
  /** That of a test's own mock, whose place it takes. */
  readonly address?: string;
}

/** A contract that Squall ships, in place of one that was not given. It has handlers of its own. */
export type PlannedMock = { readonly address?: PlannedStandIn["address"] } &
  /** It has a price for whatever it is asked about, which steps move and let go stale. */
  (
    | {
        readonly kind: "oracle";
        readonly name: string;
        /** Those that it lists, and whose prices move one by one. They need not be deployed yet. */
        readonly tokens: readonly string[];
        readonly decimals?: number;
        /** Every asset's at first. */
        readonly price?: bigint;
      }
    /** It is lent tokens and called back. Steps decide whether it repays. */
    | {
        readonly kind: "borrower";
        readonly name: string;
        /** The contract that lends, and the function that it calls back with so many arguments. */
        readonly lender: string;
        readonly callback: string;
        readonly arity: number;
        /** What the callback answers, as a stand-in would. */
        readonly returns?: unknown;
        /** Those of the plan's `tokens` that it may be lent, and holds some of to pay fees with. */
        readonly tokens: readonly string[];
      }
  );

/** Code whose functions do nothing, in place of what a factory would deploy. It is uploaded where it is referred to. */
export interface PlannedBlank {
  readonly name: string;
  /** How many arguments each function takes. */
  readonly arities: Readonly<Record<string, number>>;
}

/** A call that no arguments got through. It stays in the plan for the user to mend, and no run holds until then. */
export interface StuckCall {
  readonly refusal: string;
  /** Which argument is probably at fault, and what to supply. */
  readonly advice: string;
}

export interface DeployAction {
  readonly kind: "deploy";
  readonly name: string;
  readonly code: string;
  readonly args: Fields;
  readonly stuck?: StuckCall;
}

export interface CallAction {
  readonly kind: "call";
  readonly contract: string;
  readonly function: string;
  readonly args: Fields;
  /** The sender first. By default everyone signs. */
  readonly signers?: readonly string[];
  /** Whether it is meant to work only once, so that a run need not exercise the function. */
  readonly isInitializer?: boolean;
  readonly stuck?: StuckCall;
}

/** Gives a name, handlers and checks to a contract that a call created, or that a snapshot holds. */
export interface AdoptAction {
  readonly kind: "adopt";
  readonly name: string;
  /** The file whose code it runs. A snapshot has the code of its own contracts. */
  readonly code?: string;
  /**
   * By default it is a contract of that code which an earlier action created, and which has no name yet: that of the
   * earliest action, and among those of one action the first by address.
   */
  readonly address?: string;
  /** On a fork, which lists only what set-up has read: the ids of its entries that set-up is to read. */
  readonly entries?: readonly string[];
}

/** Only a token that the plan made is sure to pay. Any other is asked to mint, and may refuse. */
export interface FundAction {
  readonly kind: "fund";
  readonly token: string;
  readonly holders: readonly string[];
  readonly amount: bigint;
}

export interface ApproveAction {
  readonly kind: "approve";
  readonly token: string;
  readonly owners: readonly string[];
  readonly spender: string;
  readonly amount: bigint;
  /** How long the allowance lasts. By default, as long as the chain lets it. */
  readonly ledgers?: number;
}

export interface WaitAction {
  readonly kind: "wait";
  readonly gap: Gap;
}

export type PlanAction = DeployAction | CallAction | AdoptAction | FundAction | ApproveAction | WaitAction;

/** How a function's handler is to call it. With no such record any actor calls it, and nobody else signs. */
export interface FunctionUsage {
  readonly contract: string;
  readonly function: string;
  /** The parameters whose addresses must sign. The first is the step's actor. */
  readonly signingParameters: readonly string[];
  /** The actors who must sign. With no signing parameter, the first of them alone takes the step. */
  readonly signingAdmins: readonly string[];
  /** The parameters that take tokens, although their names do not say so. */
  readonly tokenParameters: readonly string[];
  /** Whether set-up, or a contract that set-up called, has used it up. It is tried, and need not succeed again. */
  readonly isSpent?: boolean;
  /** Whether it is no view, whatever its call graph suggests: it was seen to change the state, or may do so. */
  readonly changesState?: boolean;
  /** The contract that alone may call it. Everyone tries it, and it is exercised when a step has that contract call it. */
  readonly onlyCaller?: string;
}

/** One call of a function that has a handler. */
export interface PlannedStep {
  readonly contract: string;
  readonly function: string;
  readonly actor: string;
  readonly args: Fields;
  /** Time to let pass first. */
  readonly gap?: Gap;
}

/** Steps that lead from set-up's end to a state that chance would seldom reach. Some cases begin with them. */
export interface PlannedStart {
  readonly name: string;
  readonly steps: readonly PlannedStep[];
}

/** A function that took effect in no state that the learner reached. */
export interface ShutFunction {
  readonly contract: string;
  readonly function: string;
  /** The refusal of the call that got furthest, and what it seems to lack. */
  readonly reason: string;
}

/** What exists before the first action, as does the code of every file that the plan is run with. */
export interface PlanDeclarations {
  readonly actors: readonly PlannedActor[];
  readonly tokens: readonly PlannedToken[];
  readonly standIns: readonly PlannedStandIn[];
  readonly mocks: readonly PlannedMock[];
  readonly blanks: readonly PlannedBlank[];
}

/** What one of the project's own tests left on its ledger. */
export interface TestState {
  readonly test: string;
  /** In the chain's own form, without the code of the files that the plan is run with. */
  readonly snapshot: Uint8Array;
}

/** A function that another suite of the run is to exercise, so that this one need not. */
export interface DelegatedFunction {
  readonly contract: string;
  readonly function: string;
}

export interface PlannedLaw {
  /** Its invariant's. */
  readonly name: string;
  readonly law: Law<Reference>;
}

export interface SetupPlan extends PlanDeclarations {
  /** The ledger that it begins from. By default that is empty. */
  readonly state?: TestState;
  readonly actions: readonly PlanAction[];
  readonly usage: readonly FunctionUsage[];
  readonly laws?: readonly PlannedLaw[];
  /** These four guide a search and tell its user. A repro has its own steps, and so needs none of them. */
  readonly starts: readonly PlannedStart[];
  readonly shut: readonly ShutFunction[];
  readonly delegated?: readonly DelegatedFunction[];
  /** The blocks of code that learning reached, where plans are to be compared. */
  readonly reach?: readonly number[];
}

export const EMPTY_PLAN: SetupPlan = {
  actors: [],
  tokens: [],
  standIns: [],
  mocks: [],
  blanks: [],
  actions: [],
  usage: [],
  starts: [],
  shut: [],
};

export const referenceTo = (name: string, kind: Reference["$ref"] = "address"): Reference => ({ $ref: kind, name });

export const isReference = (value: unknown): value is Reference =>
  isRecord(value) && REFERENCE_KINDS.some((kind) => kind === value.$ref) && typeof value.name === "string";

/** A copy of a value, with each reference in it replaced. */
export function mapReferences(value: unknown, replace: (reference: Reference) => unknown): unknown {
  const inner = (part: unknown): unknown => mapReferences(part, replace);
  if (isReference(value)) return replace(value);
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [inner(key), inner(item)]));
  return isRecord(value) ? mapFields(value, inner) : value;
}

export function referencesIn(value: unknown): Reference[] {
  const found: Reference[] = [];
  mapReferences(value, (reference) => found.push(reference));
  return found;
}

/** The actors, tokens and contracts, which share one set of names. */
export const namesIn = ({ actors, tokens, standIns, mocks, actions }: SetupPlan): string[] => [
  ...[...actors, ...tokens, ...standIns, ...mocks].map(({ name }) => name),
  ...actions.flatMap((action) => ("name" in action ? action.name : [])),
];

/** The actions that each give the suite a contract to test. */
export const contractsOf = ({ actions }: Pick<SetupPlan, "actions">): (DeployAction | AdoptAction)[] =>
  actions.filter((action) => action.kind === "deploy" || action.kind === "adopt");

/** A deployment has the name of no function. */
export function isDelegated(
  { delegated = [] }: SetupPlan,
  action: DeployAction | CallAction | DelegatedFunction,
): boolean {
  const [contract, name] = "function" in action ? [action.contract, action.function] : [action.name, ""];
  return delegated.some((it) => it.contract === contract && it.function === name);
}

/** The stuck calls that keep a run from holding. */
export const unsolvedIn = (plan: SetupPlan): StuckCall[] =>
  plan.actions.flatMap((action) =>
    "stuck" in action && action.stuck && !isDelegated(plan, action) ? action.stuck : [],
  );

/**
 * The name of the contract that a suite is mainly about.
 * @param origin The name of the first file's code, or the first address that was asked for in a snapshot.
 */
export function mainContractOf(plan: SetupPlan, origin: string): string | undefined {
  const contracts = contractsOf(plan);
  const main = contracts.find((it) => it.code === origin || (it.kind === "adopt" && it.address === origin));
  // A test need not have all the contracts.
  return (main ?? (plan.state && contracts[0]))?.name;
}

/** The test's own name, without those of its crate and modules. */
const shortTestName = ({ test }: TestState): string => test.split("::").at(-1) ?? test;

const LONGEST_STEM = 80;

/** What the names of a plan's files begin with. @param origin The name of the first file's code. */
export const stemOfPlan = ({ state }: Pick<SetupPlan, "state">, origin: string): string =>
  state ? `${origin}.${shortTestName(state).toLowerCase().replace(/\W+/g, "-").slice(0, LONGEST_STEM)}` : origin;

/** Repros name suites, so this must never change. @param origin The name of the first file's code. */
export const suiteNameOf = ({ state }: SetupPlan, origin: string): string =>
  state ? `${origin} from ${shortTestName(state)}` : origin;

/** Repros name handlers, so this must never change. */
export const handlerNameOf = (contract: string, name: string, mainContract: string | undefined): string =>
  contract === mainContract ? name : `${contract}.${name}`;
