// One default run of a protocol, and what it exercised.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Report, run, type RunOptions } from "squall-fuzz";
import { handled, isLikelyAView } from "../../engine/chains/soroban/scaffold/functions.js";
import { readWasm } from "../../engine/chains/soroban/wasm-file.js";
import {
  contractsOf,
  EMPTY_PLAN,
  handlerNameOf,
  mainContractOf,
  type SetupPlan,
} from "../../engine/contract/set-up-plan.js";
import { type CodeFile, nameCodeFiles } from "../../engine/contract/usual-names.js";
import { didItsPart } from "../../engine/core/verdict/idle-handlers.js";
import { parseRepro } from "../../engine/repro/parse.js";
import { planOf } from "../../engine/repro/read-plan.js";

export interface ContractFigures {
  /** Its file's. A function counts if it was exercised in any contract that runs this code. */
  readonly name: string;
  /** The state-changing functions. */
  readonly exercised: readonly string[];
  readonly unexercised: readonly string[];
  readonly blocks_reached: number;
  readonly blocks: number;
}

export interface ProtocolFigures {
  readonly name: string;
  readonly status: Report["outcome"]["status"] | "error";
  readonly error?: string;
  readonly seconds_to_learn?: number;
  readonly cases: number;
  readonly contracts: readonly ContractFigures[];
  readonly findings: readonly string[];
  readonly warnings: readonly string[];
  readonly doubts: Report["doubts"];
}

function planIn({ plan = [] }: Report): SetupPlan {
  return planOf(parseRepro(['squall 2\nsuite s from "s.wasm"', ...plan].join("\nsetup "))).plan ?? EMPTY_PLAN;
}

/** Code that set-up could not deploy has no handlers, and its functions count all the same. */
function figuresOf({ name, path }: CodeFile, report: Report, plan: SetupPlan): ContractFigures {
  const wasm = readWasm(path);
  const main = mainContractOf(plan, report.suite);
  const contracts = contractsOf(plan).filter(({ code }) => code === name);
  const exercised: string[] = [];
  const unexercised: string[] = [];
  for (const entry of handled(wasm)) {
    const tried = contracts.flatMap(({ name: contract }) => {
      const handler = report.handlers.find((it) => it.name === handlerNameOf(contract, entry.name, main));
      const isStuck = plan.actions.some(
        (it) => it.kind === "call" && it.stuck && it.contract === contract && it.function === entry.name,
      );
      return handler ? { handler, isSpent: handler.spent === true && !isStuck } : [];
    });
    const changers = tried.filter(({ handler }) => handler.changes_state ?? handler.spent);
    if (tried.length > 0 ? changers.length === 0 : isLikelyAView(entry, wasm)) continue;
    const isExercised = changers.some(({ handler, isSpent }) => isSpent || didItsPart(handler));
    (isExercised ? exercised : unexercised).push(entry.name);
  }
  const coverage = report.coverage?.find(({ file }) => resolve(file) === path);
  return { name, exercised, unexercised, blocks_reached: coverage?.reached ?? 0, blocks: coverage?.blocks ?? 0 };
}

const subjectsOf = (findings: Report["findings"]): string[] =>
  findings.map(({ violation: { source, subject } }) => (subject ? `${source} (${subject})` : source));

/** A protocol that ends in an error has that in its figures, so that the others are still measured. */
export async function measure(name: string, paths: readonly string[], options: RunOptions): Promise<ProtocolFigures> {
  // The workers inherit this, so they find no plan in the cache.
  const cache = (process.env.XDG_CACHE_HOME = mkdtempSync(join(tmpdir(), "squall-field-")));
  let seconds: number | undefined;
  const onEvent: RunOptions["onEvent"] = (event) => {
    if (event.type === "learned") seconds = event.seconds;
  };
  try {
    const [report] = (await run(paths, { ...options, replay: false, onEvent })) as [Report];
    const plan = planIn(report);
    const files = nameCodeFiles(paths).sort((left, right) => left.name.localeCompare(right.name));
    return {
      name,
      status: report.outcome.status,
      seconds_to_learn: seconds,
      cases: report.cases_run,
      contracts: files.map((file) => figuresOf(file, report, plan)),
      findings: subjectsOf(report.findings),
      warnings: subjectsOf(report.warnings),
      doubts: report.doubts,
    };
  } catch (error) {
    const nothing = { cases: 0, contracts: [], findings: [], warnings: [], doubts: [] };
    return { name, status: "error", error: (error as Error).message, seconds_to_learn: seconds, ...nothing };
  } finally {
    rmSync(cache, { recursive: true, force: true });
  }
}
