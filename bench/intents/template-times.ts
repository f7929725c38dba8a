// How long a template takes to play and judge, once its suite is set up.
import { NO_LESSONS } from "../../engine/core/search/rounds.js";
import { playCase } from "../../engine/core/search/search.js";
import { emptyTally } from "../../engine/core/search/tally.js";
import { loadSuites } from "../../engine/run/loader.js";
import { buildSuite } from "../../engine/contract/build-suite.js";
import { collectSuitesNow, type SuiteDefinition } from "../../engine/contract/declare-suite.js";
import { suite as evmSuite } from "../../engine/chains/evm/index.js";
import { intents, setUpBridge } from "../../engine/packs/index.js";
import { isEvmCode } from "../../engine/protocol/file-names.js";
import { learn } from "../../engine/run/no-suite/learn.js";

async function suitesOf(file: string): Promise<SuiteDefinition[]> {
  // A generated suite would import the built EVM, whose state this copy of the engine does not share.
  if (isEvmCode(file))
    return collectSuitesNow(() => {
      evmSuite("bridge", (context) => {
        intents(context, setUpBridge(context, { source: file }));
      });
    });
  const target = { kind: "contracts", file, others: [], pack: "intents" } as const;
  return (await loadSuites({ ...target, plan: await learn(target) })).suites;
}

/** In milliseconds: for each sequence of a template, and for each template with all of its sequences. */
export async function templateTimes(file: string): Promise<Record<"sequences" | "templates", number[]>> {
  const [definition] = await suitesOf(file);
  const { suite } = buildSuite(definition as SuiteDefinition, ".", { guide: false }, () => undefined);
  const sequences = [] as number[];
  const templates = new Map<string, number>();
  for (const [index, { name }] of suite.sequences.entries()) {
    const template = name.replace(/ \d+$/, "");
    const started = performance.now();
    if (!suite.invariants.some((it) => it.name === template)) continue;
    Array.from(playCase(suite, 1, index, NO_LESSONS, emptyTally()));
    const milliseconds = performance.now() - started;
    sequences.push(milliseconds);
    templates.set(template, (templates.get(template) ?? 0) + milliseconds);
  }
  return { sequences, templates: [...templates.values()] };
}
