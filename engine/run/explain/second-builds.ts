import { resolve } from "node:path";
import pLimit from "p-limit";
import { toolsOf } from "../../chains/registry.js";
import type { BuildControls } from "../../contract/code-builder.js";
import type { BuildNeed, SecondBuild } from "../../contract/explainer.js";
import { messageOf } from "../../core/errors.js";
import type { BuildEvent } from "../../protocol/events.js";
import type { Report } from "../../protocol/report.js";

export type CodeUsed = Pick<Report, "chain" | "wasm">;

export interface ExplainOptions extends BuildControls {
  /** Whether anything may be compiled. */
  readonly build?: boolean;
  /** Also explains refusals that are no traps, and gets the contracts' logs. */
  readonly verbose?: boolean;
}

/** The second builds of one run. Each is made once, when it is first needed. */
export class SecondBuilds {
  private readonly made = new Map<string, Promise<SecondBuild | undefined>>();
  private readonly inTurn = pLimit(1);

  constructor(readonly options: ExplainOptions = {}) {}

  /** Those that can be had. It never fails, since a finding stands without its explanation. */
  async meeting(needs: readonly BuildNeed[], used: CodeUsed): Promise<SecondBuild[]> {
    const { build, verbose } = this.options;
    const wanted = needs.filter(({ isForTrap }) => build && (isForTrap || verbose));
    const builds = await Promise.all(wanted.map((need) => this.buildOnce(need, used)));
    return [...new Set(builds)].filter((it) => it !== undefined);
  }

  /** The code with this hash, built again with debug information, if that can be had. */
  async withLines(hash: string, used: CodeUsed): Promise<Uint8Array | undefined> {
    const need = { hash, purpose: "optimised lines", isForTrap: false } as const;
    return this.options.build ? (await this.buildOnce(need, used))?.code : undefined;
  }

  private buildOnce(need: BuildNeed, { chain, wasm }: CodeUsed): Promise<SecondBuild | undefined> {
    const file = wasm.find(({ hash }) => hash === need.hash)?.file;
    if (file === undefined) return Promise.resolve(undefined);
    const key = JSON.stringify([file, need.hash, need.purpose]);
    let made = this.made.get(key);
    if (!made) {
      made = this.inTurn(() => this.build(need, file, chain));
      this.made.set(key, made);
    }
    return made;
  }

  private async build(
    { hash, purpose }: BuildNeed,
    file: string,
    chain: string | undefined,
  ): Promise<SecondBuild | undefined> {
    const { signal, onEvent } = this.options;
    if (signal?.aborted) return undefined;
    const tell = (event: BuildEvent): void => onEvent?.("crate" in event ? { ...event, purpose } : event);
    try {
      const code = await toolsOf(chain).secondBuildOf?.(resolve(file), hash, purpose, { signal, onEvent: tell });
      return code && { hash, purpose, code };
    } catch (error) {
      if (!signal?.aborted) onEvent?.({ type: "unexplained", file, reason: messageOf(error) });
      return undefined;
    }
  }
}
