import type { SuiteSite } from "../../../contract/driver.js";
import type { BuildNeed, BuildPurpose, Explainer, SecondBuild, WithNeeds } from "../../../contract/explainer.js";
import type { Explanation, Frame } from "../../../core/chain/call.js";
import type { CallError } from "../../../core/errors.js";
import type { SourceLocation, Trap } from "../../../protocol/report.js";
import type { NativeSandbox } from "../sandbox/addon.js";
import type { Executables } from "../sandbox/response.js";
import { XdrReader } from "../sandbox/xdr.js";
import { type ExplainedFrame, readExplainedFrames } from "./explanation.js";
import { trapAt } from "./own-lines.js";

/** A call as the sandbox needs it to run it again. */
export interface PastCall {
  readonly request: Uint8Array;
  /** Stands for the state that it met. */
  readonly serial: number;
  readonly error: CallError | undefined;
  /** The addresses of the contract that was called, and of that in which its failure began. */
  readonly contract: string;
  readonly origin: string | undefined;
  readonly executables: Executables;
}

const NO_BUILD = new Uint8Array();
const SITE_DIGITS = 6;

const allFrames = (frames: readonly Frame[]): Frame[] => frames.flatMap((it) => [it, ...allFrames(it.calls)]);

function fatalPath(frames: readonly ExplainedFrame[]): ExplainedFrame[] {
  const last = frames.at(-1);
  return last?.isFatal ? [last, ...fatalPath(last.calls)] : [];
}

/** @param isBuiltIn Whether the failure began in the Stellar Asset Contract, whose caller's line is the nearest. */
function trapOfCall(roots: readonly ExplainedFrame[], isBuiltIn: boolean): Trap | undefined {
  const path = fatalPath(roots).reverse();
  const [origin, ...outer] = isBuiltIn && !path[0]?.stop ? path.slice(1) : path;
  const linesOf = ({ stop }: ExplainedFrame): SourceLocation[] => {
    const trap = stop && trapAt(stop);
    return trap ? [trap.location, ...(trap.callers ?? [])] : [];
  };
  return origin?.stop && trapAt(origin.stop, outer.flatMap(linesOf));
}

/** The copies made the same calls as the original, so the three trees have one shape. */
function explainedTree(
  tree: readonly Frame[],
  lines: readonly ExplainedFrame[] | undefined,
  logs: readonly ExplainedFrame[] | undefined,
): Frame[] {
  return tree.map((frame, at) => {
    const stop = lines?.[at]?.stop;
    const logged = logs?.[at] ?? frame;
    return {
      ...frame,
      trap: stop && trapAt(stop),
      logs: logged.logs,
      logsBefore: logged.logsBefore,
      calls: explainedTree(frame.calls, lines?.[at]?.calls, logs?.[at]?.calls),
    };
  });
}

/** Tells where calls failed and what they logged, by running them again on copies of their code. */
export class SorobanExplainer implements Explainer {
  /** Those that the sandbox holds. It keeps them between uses, as it is slow to take one in. */
  private held: readonly SecondBuild[] = [];
  private inUse: readonly SecondBuild[] = [];
  private needs: BuildNeed[] | undefined;
  private readonly debugInfo = new Map<string, boolean>();

  /** Runs work that must not count towards the suite's timeout, as a second build's slow code must not. */
  excusing: SuiteSite["excusing"] = (work) => work();

  constructor(private readonly sandbox: NativeSandbox) {}

  using<T>(builds: readonly SecondBuild[], describe: () => T): WithNeeds<T> {
    const needs: BuildNeed[] = [];
    this.inUse = builds;
    this.needs = needs;
    try {
      return { result: describe(), needs };
    } finally {
      this.inUse = [];
      this.needs = undefined;
    }
  }

  get isInUse(): boolean {
    return this.needs !== undefined;
  }

  trapSite({ request, serial, error }: Pick<PastCall, "request" | "serial" | "error">): string | undefined {
    const isInHost = !error?.message.endsWith("UnreachableCodeReached");
    const site = this.sandbox.trapSite(request, serial, isInHost);
    return site?.toString(16).padStart(SITE_DIGITS, "0").slice(-SITE_DIGITS);
  }

  explain(call: PastCall, tree: readonly Frame[]): Explanation {
    // A copy would spend the budget elsewhere.
    if (call.error?.kind === "over_limit") return { tree };
    const hashOf = (address: string | undefined): string[] => {
      const hash = address === undefined ? undefined : call.executables.get(address);
      return hash?.length ? [hash.toString("hex")] : [];
    };
    const frames = allFrames(tree);
    const isBuiltIn = hashOf(call.origin).length === 0;
    // The caller's lines are worth a build only in a finding, or where the failure has none of its own.
    const blamed = call.error
      ? [call.origin, isBuiltIn || tree.length > 0 ? call.contract : undefined].flatMap(hashOf)
      : [];
    const failed = [
      ...blamed,
      ...frames.flatMap(({ contract, error }) => (error === undefined ? [] : hashOf(contract))),
    ];
    const ran = frames.flatMap(({ contract }) => hashOf(contract));
    const isTrap = call.error?.kind === "panic";
    for (const hash of failed) this.need({ hash, purpose: "lines", isForTrap: isTrap && blamed.includes(hash) });
    for (const hash of ran) this.need({ hash, purpose: "logs", isForTrap: false });

    const hasLines = failed.some((hash) => this.isBuilt(hash, "lines") || this.hasDebugInfo(hash));
    const lines = hasLines ? this.rerun(call, "lines") : undefined;
    const logs = ran.some((hash) => this.isBuilt(hash, "logs")) ? this.rerun(call, "logs") : undefined;
    return {
      tree: explainedTree(tree, lines, logs),
      trap: lines && trapOfCall(lines, isBuiltIn),
    };
  }

  private need(need: BuildNeed): void {
    const isSame = (it: BuildNeed): boolean =>
      it.hash === need.hash && it.purpose === need.purpose && it.isForTrap === need.isForTrap;
    if (!this.needs?.some(isSame)) this.needs?.push(need);
  }

  private isBuilt(hash: string, purpose: BuildPurpose): boolean {
    return this.inUse.some((it) => it.hash === hash && it.purpose === purpose);
  }

  private hasDebugInfo(hash: string): boolean {
    const has =
      this.debugInfo.get(hash) ?? this.sandbox.code(Buffer.from(hash, "hex"))?.includes(".debug_line") ?? false;
    this.debugInfo.set(hash, has);
    return has;
  }

  /** Gives nothing if the copies did not end as the original did. */
  private rerun({ request, serial }: PastCall, purpose: BuildPurpose): ExplainedFrame[] | undefined {
    this.holdBuildsInUse();
    const explanation = this.excusing(() => this.sandbox.explain(request, serial, purpose === "logs"));
    return explanation ? readExplainedFrames(new XdrReader(explanation, 0)) : undefined;
  }

  private holdBuildsInUse(): void {
    const { held, inUse } = this;
    if (held === inUse) return;
    const isAmong = (builds: readonly SecondBuild[], { hash, purpose, code }: SecondBuild): boolean =>
      builds.some((it) => it.hash === hash && it.purpose === purpose && Buffer.compare(it.code, code) === 0);
    const set = ({ hash, purpose }: SecondBuild, code: Uint8Array): void =>
      this.sandbox.setSecondBuild(Buffer.from(hash, "hex"), purpose === "logs", code);
    for (const build of held) if (!isAmong(inUse, build)) set(build, NO_BUILD);
    for (const build of inUse) if (!isAmong(held, build)) set(build, build.code);
    this.held = inUse;
  }
}
