// After a search: the slips that the suite's source shows, given what of it ran.
import { createHash } from "node:crypto";
import type * as t from "@babel/types";
import type { CodeUse } from "../../core/slips/code-monitor.js";
import type { Handler, Invariant, Suite } from "../../core/suite/suite.js";
import type { Doubt } from "../../protocol/report.js";
import { constantConditions } from "./constant-conditions.js";
import { ContractCalls, type Signature } from "./contract-calls.js";
import { Excuses } from "./excuses.js";
import { decidesOnlyToPass, type IdleCheck, idleStatements, returnedVerdicts } from "./idle-checks.js";
import { idleGhosts } from "./idle-ghosts.js";
import { tailCallsOf } from "./results.js";
import { isCall, isFunction, locate } from "./source-file.js";
import { staleReads } from "./stale-reads.js";
import type { SuiteMonitor } from "./suite-monitor.js";
import { alwaysRefused, expectedIn, isRefusalIgnored, neverRan, ranOnlyAtStart } from "./unrun-code.js";

export interface Review {
  readonly doubts: Doubt[];
  /** For merging shards: the key that a doubt would have had, for each call that ran. */
  readonly callsRun: string[];
}

export const keyOfCallDoubt = ({ location, message }: Doubt): string =>
  createHash("sha256")
    .update(JSON.stringify([location?.file, location?.line, message]))
    .digest("hex")
    .slice(0, 16);

type Owner = Handler | Invariant;

/** A doubt, and whether the search answered it. */
interface Question {
  readonly node: t.Node;
  readonly doubt: Doubt;
  readonly isAnswered: boolean;
}

class Reviewer {
  private readonly calls: ContractCalls;
  private readonly entered: ReadonlySet<t.Node>;
  private readonly seen: Readonly<Record<Exclude<keyof CodeUse, "functions">, ReadonlySet<t.Node>>>;

  constructor(
    private readonly monitor: SuiteMonitor,
    private readonly use: CodeUse,
    signatures: readonly Signature[],
  ) {
    const nodesAt = (keys: Iterable<number>): Set<t.Node> => new Set(this.nodesAt(keys));
    this.calls = new ContractCalls(monitor.files, monitor.variables, signatures);
    this.entered = nodesAt([...use.functions.values()].flatMap((keys) => [...keys]));
    this.seen = {
      ran: nodesAt([...use.ran, ...monitor.callsInSetUp]),
      ranAtStart: nodesAt(use.ranAtStart),
      accepted: nodesAt(use.accepted),
      refused: nodesAt(use.refused),
      caught: nodesAt(use.caught),
    };
  }

  questionsOf(owner: Owner): Question[] {
    const functions = this.nodesAt(this.use.functions.get(owner.id) ?? []);
    if (functions.length === 0) return [];
    const idle = this.idleChecksOf(owner, functions).map(({ node, message }): Question => {
      const doubt = { source: owner.name, location: locate(node), message: `${owner.label} ${message}` };
      return { node, doubt: { kind: "cannot_fail", ...doubt }, isAnswered: false };
    });
    const isExcused = owner.optional === true || ("spent" in owner && owner.spent === true);
    return isExcused ? idle : [...idle, ...this.unrunOf(owner, functions)];
  }

  private idleChecksOf(owner: Owner, functions: readonly t.Node[]): IdleCheck[] {
    const { calls } = this;
    const isInvariant = "check" in owner;
    const statements = functions.flatMap((code) => [
      ...idleStatements(code, calls, isInvariant),
      ...constantConditions(code),
    ]);
    const own = this.monitor.sourceOf(isInvariant ? owner.check : owner.call);
    if (!isFunction(own)) return statements;
    if (!isInvariant) return [...statements, ...returnedVerdicts(own, calls)];
    const helpers = tailCallsOf(own).flatMap((call) =>
      isCall(call) && call.callee.type === "Identifier" ? calls.helpersOf(call).slice(0, 1) : [],
    );
    // A statement that does nothing is the better account of why its function cannot fail.
    const whole = statements.length > 0 ? [] : [own, ...helpers].flatMap((it) => decidesOnlyToPass(it, calls));
    const ghosts = functions.flatMap((code) => idleGhosts(code, this.monitor.variables));
    return [...statements, ...whole, ...staleReads(own, calls), ...ghosts];
  }

  private unrunOf(owner: Owner, functions: readonly t.Node[]): Question[] {
    const { ran, ranAtStart, accepted, refused, caught } = this.seen;
    const isInvariant = "check" in owner;
    const expected = functions.flatMap((code) => {
      const excuses = new Excuses(this.calls, code, isInvariant, (it) => this.entered.has(it));
      return expectedIn(code, this.calls, excuses, isInvariant);
    });
    const ask = (make: typeof neverRan, isAnswered: (node: t.Node) => boolean, nodes = expected): Question[] =>
      nodes.map((node) => ({ node, doubt: make(node, owner.name), isAnswered: isAnswered(node) }));
    const unrun = ask(neverRan, (node) => ran.has(node) || ranAtStart.has(node));
    if (isInvariant) {
      const hasRunLater = expected.some((node) => ran.has(node));
      const first = expected.filter((node) => ranAtStart.has(node)).slice(0, 1);
      return [...unrun, ...ask(ranOnlyAtStart, () => hasRunLater, first)];
    }
    if (owner.expect !== undefined) return unrun;
    const wasTried = (node: t.Node): boolean =>
      accepted.has(node) || refused.has(node) || (caught.has(node) && isRefusalIgnored(node));
    return [...unrun, ...ask(alwaysRefused, (node) => accepted.has(node), expected.filter(wasTried))];
  }

  private nodesAt(keys: Iterable<number>): t.Node[] {
    return [...keys].sort((left, right) => left - right).flatMap((key) => this.monitor.nodeAt(key) ?? []);
  }
}

export function reviewSource(
  { handlers, invariants }: Suite,
  monitor: SuiteMonitor,
  use: CodeUse,
  signatures: readonly Signature[],
): Review {
  const reviewer = new Reviewer(monitor, use, signatures);
  const all = [...handlers, ...invariants].flatMap((owner) => reviewer.questionsOf(owner));
  // Several handlers may share their code.
  const questions = all.filter(
    ({ node, doubt }, at) =>
      all.findIndex(
        (it) =>
          it.node === node &&
          (doubt.kind === "cannot_fail" ? it.doubt.kind === doubt.kind : it.doubt.message === doubt.message),
      ) === at,
  );
  return {
    doubts: questions.flatMap(({ doubt, isAnswered }) => (isAnswered ? [] : doubt)),
    callsRun: questions.flatMap(({ doubt, isAnswered }) => (isAnswered ? keyOfCallDoubt(doubt) : [])),
  };
}
