// What the interpretation of one invariant has read from the chain and from the suite's own records.
import type { ChainCall } from "../../core/chain/call.js";
import type { Stage } from "../../core/chain/stage.js";
import type { Observation } from "../../core/suite/declarations.js";
import type { GhostSnapshot } from "../../core/suite/ghosts.js";
import { describeCall } from "../../core/verdict/evidence.js";
import type { Condition } from "../../protocol/report.js";
import { Branches } from "./branches.js";
import type { Closure } from "./scope.js";
import { NotUnderstood, ResultPart } from "./values.js";

const MOST_READS = 100;
const MOST_OPERATIONS = 50_000;
const DEEPEST_CALL = 40;

export type AnyFunction = (...args: never[]) => unknown;

export class Interpretation {
  readonly branches = new Branches();
  readonly reads: Condition["reads"] = [];
  /** What each of those returned. */
  readonly results: unknown[] = [];
  /** By each of the suite's functions that has been called. */
  readonly opened = new Map<object, Closure>();
  usesStepResults = false;
  private readonly keys: string[] = [];
  private readonly ghostParts: GhostSnapshot;
  private isBefore = false;
  private operations = 0;
  private depth = 0;

  /** @param call Calls a function of any kind, with values that may be symbolic. */
  constructor(
    readonly stage: Stage,
    readonly observation: Observation,
    private readonly call: (run: Interpretation, callee: unknown, self: unknown, args: unknown[]) => unknown,
  ) {
    this.ghostParts = stage.ghosts.save();
  }

  /** Every value passes through here. A suite may hold a part of a ghost without going through its `value`. */
  seen<T>(value: T): T {
    if (++this.operations > MOST_OPERATIONS) throw new NotUnderstood("too long a computation");
    if (this.ghostParts.has(value as object)) this.usesStepResults = true;
    return value;
  }

  apply(callee: unknown, args: unknown[], self?: unknown): unknown {
    if (this.depth >= DEEPEST_CALL) throw new NotUnderstood("too deep a recursion");
    this.depth++;
    try {
      return this.branches.split(callee, (each) => this.call(this, each, self, args));
    } finally {
      this.depth--;
    }
  }

  before(read: unknown): unknown {
    const outer = this.isBefore;
    this.isBefore = true;
    try {
      return this.observation.before(() => this.apply(read, []));
    } finally {
      this.isBefore = outer;
    }
  }

  /** Really makes a call of a contract, since its result tells the types of its parts. */
  read(method: AnyFunction, client: object, args: readonly unknown[]): ResultPart {
    const calls: ChainCall[] = [];
    this.stage.within({ access: "read", signers: undefined, calls }, (): unknown =>
      Reflect.apply(method, client, args),
    );
    const [call, ...others] = calls;
    if (!call || others.length > 0 || call.didWork || Reflect.get(client, call.function) !== method)
      throw new NotUnderstood("a method that is no plain read");
    const key = `${this.isBefore} ${Buffer.from(call.request).toString("hex")}`;
    if (!this.keys.includes(key)) {
      if (this.keys.length >= MOST_READS) throw new NotUnderstood("too many reads");
      this.reads.push({ call: describeCall(call), before: this.isBefore });
      this.results.push(call.value);
      this.keys.push(key);
    }
    return new ResultPart(this.keys.indexOf(key), [], call.value);
  }
}
