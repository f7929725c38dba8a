// The calls that one person has made so far in leaving, and the search for the next.
import type { FunctionForm } from "../../../contract/index.js";
import { type CallError, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { callText } from "../../arguments.js";
import type { CheckedContract, ProbeCall } from "./checked-contract.js";
import type { ExecutedCall } from "./executed-call.js";
import { type Guess, Guesser } from "./leaving-guesses.js";
import { Holdings } from "./leaving-holdings.js";
import { type CallRole, isNamedAsExit, mayHelpToLeave, roleOf, turnOf } from "./leaving-roles.js";

/** In one departure. It bounds the cost on a large protocol. */
const MOST_TRIES = 400;
/** Of one function in a row, as for each of a person's deposits. */
const MOST_REPEATS = 6;

export type LeavingMove =
  | { readonly kind: "call"; readonly call: ProbeCall; readonly isPayout: boolean }
  | { readonly kind: "wait"; readonly ledgers: number };

export interface RefusedExit {
  readonly call: ProbeCall;
  readonly error: CallError;
}

export interface LaterRefusal extends RefusedExit {
  /** The requests and waits that led to it, which were undone as they led to no payout. */
  readonly after: readonly LeavingMove[];
}

/** A function by which the person may leave. */
export interface Way {
  readonly member: CheckedContract;
  readonly called: FunctionForm;
  /** By action, what its calls have turned out to be. */
  readonly roles: Map<number | undefined, CallRole>;
}

export const hasShown = (roles: Way["roles"], role: CallRole): boolean => [...roles.values()].includes(role);

/** What is known of one state. */
interface StateKnowledge {
  readonly holdings: Holdings;
  readonly guessers: Map<CheckedContract, Guesser>;
  /** By the call's text. */
  readonly outcomes: Map<string, CallRole | RefusedExit>;
  readonly refusedLater: LaterRefusal[];
}

export class LeavingSearch {
  readonly moves: LeavingMove[] = [];
  readonly ways: readonly Way[];
  private known: StateKnowledge;
  private tries = 0;

  constructor(
    private readonly checked: CheckedContract,
    private readonly person: string,
    private readonly spendable: ReadonlySet<string>,
    among: readonly string[] | undefined,
  ) {
    this.known = this.freshKnowledge();
    const members = [...checked.members.values()].filter(({ address }) => among?.includes(address) ?? true);
    const dealtWith = members.filter((member) => this.holdings.hasDealtWith(member));
    const mayHaveStake = dealtWith.length > 0 || this.holdings.shares.size > 0;
    // One may leave through a contract that one has never used, as through a router, but only by a plain exit.
    const isWay = (member: CheckedContract, called: FunctionForm): boolean =>
      mayHelpToLeave(called) && (dealtWith.includes(member) || isNamedAsExit(called.name));
    this.ways = (mayHaveStake ? members : [])
      .flatMap((member) => member.functions.map((called): Way => ({ member, called, roles: new Map() })))
      .filter(({ member, called }) => isWay(member, called))
      .sort((left, right) => turnOf(left.called) - turnOf(right.called));
  }

  get holdings(): Holdings {
    return this.known.holdings;
  }

  get isExhausted(): boolean {
    return this.tries >= MOST_TRIES;
  }

  /** In the present state. */
  get refused(): RefusedExit[] {
    return [...this.known.outcomes.values()].filter((outcome) => typeof outcome === "object");
  }

  get refusedLater(): readonly LaterRefusal[] {
    return this.known.refusedLater;
  }

  /** Makes calls of one function that have this role, for as long as there are any. It tells whether there was one. */
  makeAll(way: Way, role: CallRole): boolean {
    let made = 0;
    while (made < MOST_REPEATS && this.makeOne(way, role)) made++;
    return made > 0;
  }

  mayRepay(way: Way): boolean {
    if (says(way.called.name, "repayment") || hasShown(way.roles, "repayment")) return true;
    return this.guessesFor(way).some(({ action }) => action !== undefined);
  }

  /** Makes a call that needs no search, and tells whether it worked. */
  make(call: ProbeCall): boolean {
    const { kept } = this.checked.try(call, ({ signers }) => signers.every((signer) => signer === this.person));
    if (kept) this.record({ kind: "call", call, isPayout: false });
    return kept !== undefined;
  }

  wait(ledgers: number): void {
    this.checked.port.stage.chain.advance({ ledgers, seconds: ledgers * SECONDS_PER_LEDGER });
    this.record({ kind: "wait", ledgers });
  }

  /** Undoes the moves that `attempt` makes, unless it says that they led somewhere. */
  tentatively(attempt: () => boolean): boolean {
    const { stage } = this.checked.port;
    const start = stage.save();
    const { known } = this;
    const count = this.moves.length;
    try {
      if (attempt()) return true;
      stage.restore(start);
      const undone = this.moves.splice(count);
      if (undone.length > 0) {
        const refusals = [...this.refused.map((refusal) => ({ ...refusal, after: [] })), ...this.refusedLater];
        known.refusedLater.push(...refusals.map((refusal) => ({ ...refusal, after: [...undone, ...refusal.after] })));
      }
      this.known = known;
      return false;
    } finally {
      stage.chain.release(start.chain);
    }
  }

  private freshKnowledge(): StateKnowledge {
    return {
      holdings: new Holdings(this.checked, this.person),
      guessers: new Map(),
      outcomes: new Map(),
      refusedLater: [],
    };
  }

  private record(move: LeavingMove): void {
    this.moves.push(move);
    this.known = this.freshKnowledge();
  }

  /** With nothing on record, a way is tried only until the person has moved. Their record may be filed under a hash. */
  private mayStillPay({ member, called, roles }: Way): boolean {
    const { holdings, moves } = this;
    if (holdings.hasStakeIn(member)) return true;
    if (holdings.shares.size > 0 && (isNamedAsExit(called.name) || roles.size > 0)) return true;
    const hasPaid = moves.some(
      (move) => move.kind === "call" && move.isPayout && move.call.contract === member.address,
    );
    const isWorthRetrying = moves.length === 0 || isNamedAsExit(called.name);
    return holdings.hasDealtWith(member) && isWorthRetrying && (!hasPaid || hasShown(roles, "payout"));
  }

  private guessesFor(way: Way): Guess[] {
    const { member, called, roles } = way;
    if (this.isExhausted || roles.get(undefined) === "unrelated" || !this.mayStillPay(way)) return [];
    const { guessers, holdings } = this.known;
    const guesser = guessers.get(member) ?? new Guesser(holdings, member);
    guessers.set(member, guesser);
    return guesser.guessesFor(called);
  }

  private makeOne(way: Way, wanted: CallRole): boolean {
    const isOpen = ({ action }: Guess): boolean => way.roles.get(action) !== "unrelated";
    return this.guessesFor(way).some((guess) => isOpen(guess) && this.tryGuess(way, guess, wanted));
  }

  /** Of its sizes, the largest that works decides. */
  private tryGuess(way: Way, guess: Guess, wanted: CallRole): boolean {
    const { member, called, roles } = way;
    const { outcomes } = this.known;
    for (const args of guess.sizes()) {
      const call = { contract: member.address, function: called.name, args, sender: this.person };
      const text = `${member.address} ${callText(call)}`;
      const earlier = outcomes.get(text);
      const outcome = earlier === undefined || earlier === wanted ? this.attempt(call, guess, wanted) : earlier;
      if (outcome === undefined) continue;
      outcomes.set(text, outcome);
      if (typeof outcome === "object" || outcome === "overpayment") continue;
      if (outcome !== "nothing") roles.set(guess.action, outcome);
      return outcome === wanted;
    }
    return false;
  }

  /** Keeps the call if it has the wanted role. Undefined if it could not be made. */
  private attempt(call: ProbeCall, guess: Guess, wanted: CallRole): CallRole | RefusedExit | undefined {
    if (this.isExhausted) return undefined;
    this.tries++;
    const member = this.checked.calleeOf(call);
    let role: CallRole = "nothing";
    const hasWantedRole = (made: ExecutedCall): boolean => {
      role = roleOf(made, guess, member, this.person, this.spendable);
      return role === wanted;
    };
    const { effects, kept } = member.try(call, hasWantedRole);
    if (kept) this.record({ kind: "call", call, isPayout: kept.payees.includes(this.person) });
    if (effects?.error) return { call, error: effects.error };
    return effects && role;
  }
}
