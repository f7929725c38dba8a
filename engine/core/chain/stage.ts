import { type AcceptedCall, withAcceptedCalls } from "./accepted-calls.js";
import type { Call, ChainCall } from "./call.js";
import type { Chain, Holdings, Scope } from "./chain.js";
import { attempts, type CallError, Refusal, SuiteError } from "../errors.js";
import type { Gap } from "../time/gap.js";
import { Ghosts, type GhostSnapshot } from "../suite/ghosts.js";
import { identityOf, type Participant } from "./participant.js";
import { deepCopy } from "../values/plain-data.js";
import { rejectPromise, requireFunction } from "../synchronous.js";

export interface Checkpoint {
  readonly chain: number;
  readonly ghosts: GhostSnapshot;
  readonly lastAccepted: AcceptedCall | undefined;
}

export type Attempt<T> =
  | { readonly ok: true; readonly value: T; readonly error: undefined }
  | { readonly ok: false; readonly value: undefined; readonly error: CallError };

/** The stage on which the suite's code is running, for the functions that a suite imports. */
const running: Stage[] = [];

/** A chain and the ghosts that model it, which are saved and restored as one. */
export class Stage {
  readonly ghosts = new Ghosts();
  /** The newest call that changed the state. The calls of a scope are added when it ends. */
  lastAccepted: AcceptedCall | undefined;

  /** The state that set-up left, once it has. */
  start: Checkpoint | undefined;

  private listed: { readonly start: Checkpoint; readonly holdings: Holdings } | undefined;

  constructor(readonly chain: Chain) {}

  save(ghosts = this.ghosts.save()): Checkpoint {
    return { chain: this.chain.save(), ghosts, lastAccepted: this.lastAccepted };
  }

  restore(checkpoint: Checkpoint): void {
    this.chain.restore(checkpoint.chain);
    this.ghosts.restore(checkpoint.ghosts);
    this.lastAccepted = checkpoint.lastAccepted;
  }

  /** They are listed once, whatever the present state is. */
  startingHoldings(start: Checkpoint): Holdings {
    if (this.listed?.start !== start) {
      const present = this.chain.save();
      this.chain.restore(start.chain);
      this.listed = { start, holdings: this.chain.holdings() };
      this.chain.restore(present);
      this.chain.release(present);
    }
    return this.listed.holdings;
  }

  within<T>(scope: Scope, code: () => T): T {
    const outer = this.chain.scope;
    const earlierCalls = scope.calls?.length ?? 0;
    this.chain.scope = scope;
    running.push(this);
    try {
      return code();
    } finally {
      this.lastAccepted = withAcceptedCalls(this.lastAccepted, scope, earlierCalls);
      running.pop();
      this.chain.scope = outer;
    }
  }

  /** As `within`, for code that waits. Nothing else may use the stage meanwhile. */
  async during<T>(scope: Scope, code: () => Promise<T>): Promise<T> {
    this.chain.scope = scope;
    running.push(this);
    try {
      return await code();
    } finally {
      running.pop();
      this.chain.scope = undefined;
    }
  }

  /** Runs code and then undoes all that it did. Its result is copied first, as it may be part of a ghost. */
  excursion<T>(what: string, code: () => T): T {
    const present = this.save();
    try {
      return deepCopy(rejectPromise(code(), what));
    } finally {
      this.restore(present);
      this.chain.release(present.chain);
    }
  }

  probe<T>(signers: Scope["signers"], wait: Gap, code: () => T): T {
    requireFunction(code, "world.probe");
    const outer = this.chain.scope;
    // An invariant's probe is among its reads. A handler's is no part of its step.
    const calls = outer?.access === "read" || outer?.probes ? outer.calls : undefined;
    // Numbered by their place among the calls, so that a report is the same whatever ran before.
    const probes = calls && [...(outer?.probes ?? []), calls.length];
    return this.excursion("the function given to world.probe", () => {
      this.chain.advance(wait);
      return this.within({ access: "write", signers, calls, probes }, code);
    });
  }

  /** A probe that leaves no mark in a report or on the search. */
  quietProbe<T>(signers: Scope["signers"], wait: Gap, code: () => T): T {
    const scope: Scope = { access: "read", signers: undefined, calls: undefined };
    return this.chain.unobserved(() => this.within(scope, () => this.probe(signers, wait, code)));
  }

  /** Runs calls that are wanted only for their answers. Even in a probe they then change nothing, and a chain may remember them. */
  reading<T>(code: () => T): T {
    const { scope } = this.chain;
    return scope?.access === "write" && !scope.calls
      ? this.within({ ...scope, access: "read", signers: undefined }, code)
      : code();
  }

  callsMadeBy(code: () => unknown): Call[] {
    const outer = this.chain.scope as Scope;
    const calls: ChainCall[] = outer.calls ?? [];
    const earlierCalls = calls.length;
    if (outer.calls) this.attempt(code);
    else this.within({ ...outer, calls }, () => this.attempt(code));
    return calls.slice(earlierCalls);
  }

  attempt<T>(code: () => T): Attempt<T> {
    const calls = this.chain.scope?.calls ?? [];
    const earlierCalls = calls.length;
    const start = this.save();
    attempts.open++;
    try {
      return { ok: true, value: rejectPromise(code(), "the function given to attempt"), error: undefined };
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      this.restore(start);
      for (const call of calls.slice(earlierCalls)) call.rolledBack = !call.error;
      return { ok: false, value: undefined, error: thrown.error };
    } finally {
      attempts.open--;
      this.chain.release(start.chain);
    }
  }
}

function stageFor(name: string, code: unknown): Stage {
  const stage = running.at(-1);
  if (!stage) throw new SuiteError(`${name} was called outside a suite's set-up, handlers and invariants`);
  requireFunction(code, name);
  return stage;
}

/** Runs `code` and returns a refusal instead of throwing it. What `code` did before the refusal is rolled back. */
export const attempt = <T>(code: () => T): Attempt<T> => stageFor("attempt", code).attempt(code);

/** As `attempt`, but gives the calls that `code` made, each with its auth, events and storage changes. */
export const callsMadeBy = (code: () => unknown): Call[] => stageFor("callsMadeBy", code).callsMadeBy(code);

/** The name of an actor, a contract or an address. An address that the suite has not named is returned as it is. */
export function nameOf(value: Participant | string): string {
  return typeof value === "string" ? (running.at(-1)?.chain.nameOf(value) ?? value) : identityOf(value).name;
}
