// Hears the probes in a suite's files, for one load of them.
import type * as t from "@babel/types";
import type { Call } from "../../core/chain/call.js";
import { Concern } from "../../core/suite/concern.js";
import { isSlip } from "../../core/errors.js";
import {
  type CodeMonitor,
  type CodeUse,
  emptyCodeUse,
  mergeCodeUse,
  type Swallowed,
} from "../../core/slips/code-monitor.js";
import { isCostlyCase } from "../../core/slips/transcript.js";
import type { Declared, Suite } from "../../core/suite/suite.js";
import type { Doubt } from "../../protocol/report.js";
import { onlyLogs } from "./failures.js";
import { instrument, probeIn, type Probes } from "./instrument.js";
import { SetUpVariables } from "./set-up-variables.js";
import { locate, SourceFile } from "./source-file.js";

const NO_ARGUMENTS = [] as const;
/** With more values than this, comparing them would take longer than a case. */
const MOST_VALUES_COMPARED_OFTEN = 5000;
/** A key is a file's number times this, plus a node's id. A suite's file has at most 16 MiB. */
const IDS = 2 ** 25;

/** A model may throw a plain error to say "refused", for its handler to act on. */
function isFailure(thrown: unknown, clause: t.CatchClause): boolean {
  if (thrown instanceof Concern || isSlip(thrown)) return true;
  return (
    thrown instanceof Error && (thrown.name === "AssertionError" || (thrown.name === "Error" && onlyLogs(clause.body)))
  );
}

function changeDoubt(variable: t.Identifier): Doubt {
  const advice = "Keep it in world.ghost(...), which is restored with the ledger.";
  const message = `\`${variable.name}\` belongs to set-up, and changed during the search, so one case left its mark on the next. ${advice}`;
  return { kind: "state_outside_ghosts", location: locate(variable), message };
}

export class SuiteMonitor implements CodeMonitor {
  readonly files: SourceFile[] = [];
  readonly variables = new SetUpVariables();
  /** The keys of the calls that set-up made. */
  callsInSetUp: ReadonlySet<number> = new Set();
  path = 0;
  swallowed: Swallowed | undefined;
  private use = emptyCodeUse();
  private owner: Declared | undefined;
  private stepCalls: readonly Call[] | undefined;
  /** For each of those, the key of the last call that the source made before it, which is the one that made it. */
  private sites: number[] = [];
  private isStart = false;
  private isSetUp = true;
  private isComparing = false;

  /** Gives a file's source with probes in it. */
  instrument(path: string, text: string): string {
    const known = this.files.findIndex((file) => file.path === path && file.text === text);
    const index = known >= 0 ? known : this.files.push(new SourceFile(path, text)) - 1;
    return instrument(this.files[index] as SourceFile, index);
  }

  nodeAt(key: number): t.Node | undefined {
    return this.files[Math.floor(key / IDS)]?.nodes[key % IDS];
  }

  /** The source of a function, if it is in one of the suite's files. */
  sourceOf(code: unknown): t.Node | undefined {
    const probe = probeIn(code);
    return probe && this.nodeAt(probe.file * IDS + probe.id);
  }

  readonly probesOf = (file: number): Probes => {
    const base = file * IDS;
    return {
      call: (id) => {
        this.use.ran.add(base + id);
        if (this.stepCalls) this.sites[this.stepCalls.length] = base + id;
        if (this.owner) this.path = (Math.imul(this.path, 31) + file + id) | 0;
        return NO_ARGUMENTS;
      },
      enter: (id) => {
        if (!this.owner) return;
        const entered = this.use.functions.get(this.owner.id);
        if (entered) entered.add(base + id);
        else this.use.functions.set(this.owner.id, new Set([base + id]));
      },
      variable: (id, read) => {
        if (this.isSetUp) this.variables.add(this.nodeAt(base + id) as t.Identifier, read);
      },
      caught: (id, thrown) => {
        const clause = this.nodeAt(base + id) as t.CatchClause;
        if (this.owner && isFailure(thrown, clause)) this.swallowed = { thrown, location: locate(clause) };
      },
    };
  };

  endSetUp({ start }: Suite): void {
    this.isSetUp = false;
    this.callsInSetUp = this.use.ran;
    this.use = emptyCodeUse();
    this.variables.seal((object) => start.ghosts.has(object));
  }

  beginCase(index: number | undefined): void {
    this.use = emptyCodeUse();
    this.isStart = index === undefined;
    this.path = 0;
    this.isComparing = this.variables.size <= MOST_VALUES_COMPARED_OFTEN || isCostlyCase(index ?? 0);
    if (this.isComparing) this.variables.remember();
  }

  enter(owner: Declared, calls?: readonly Call[]): void {
    this.owner = owner;
    this.stepCalls = calls;
    if (calls) this.sites = [];
  }

  leave(wasRefused: boolean): void {
    const { accepted, refused, caught } = this.use;
    this.stepCalls?.forEach(({ error }, at, all) => {
      const site = this.sites[at];
      const hasEndedStep = wasRefused && at === all.length - 1;
      if (site !== undefined) (!error ? accepted : hasEndedStep ? refused : caught).add(site);
    });
    this.owner = undefined;
    this.stepCalls = undefined;
  }

  endCase(use: CodeUse): Doubt[] {
    mergeCodeUse(use, this.isStart ? { ...this.use, ran: new Set(), ranAtStart: this.use.ran } : this.use);
    return this.isComparing ? this.variables.changed().map(changeDoubt) : [];
  }
}
