import { join } from "node:path";
import type { Participant, SuiteContext } from "../../engine/index.js";
import { intents, type IntentsOptions, type RecoveredBridge } from "../../engine/packs/index.js";
import { loadSuites } from "../../engine/run/loader.js";
import { learn } from "../../engine/run/no-suite/learn.js";
import { fuzz } from "./in-process.js";
import { ROOT } from "./project.js";

export const bridgePath = (name: string) => join(ROOT, "examples/intents/wasm", name.replace(/(\.wasm)?$/, ".wasm"));

function described(result: ReturnType<typeof fuzz>) {
  return {
    ...result,
    recovered: result.notes[0].data as RecoveredBridge,
    sources: result.findings.map(({ violation }) => violation.source),
    statusOf: (name: string) => result.invariants.find((it) => it.name === name)?.status,
    rowsOf: (title: string) =>
      result.notes.find((it) => it.title.startsWith(title))?.rows.map((row) => row.join(" | ")),
  };
}

/** As `squall intents` runs it. One case leaves only the sequences. */
export async function examine(name: string, cases = 1) {
  const target = { kind: "contracts", file: bridgePath(name), others: [], pack: "intents" } as const;
  const [{ body }] = (await loadSuites({ ...target, plan: await learn(target) })).suites;
  return described(fuzz(body, { cases }));
}

export function examineWith(
  path: string,
  options: Partial<IntentsOptions>,
  args: (admin: object) => object = () => ({}),
  more?: (context: SuiteContext, actors: Participant[]) => void,
) {
  const body = (context: SuiteContext) => {
    const [admin, ...actors] = context.world.actors("admin", "alice", "bob", "carol", "dave");
    const tokens = context.world.asset("USDC").fund([admin, ...actors], 10n ** 15n);
    intents(context, {
      contract: context.world.deploy("bridge", path, args(admin)),
      actors,
      admins: admin,
      tokens,
      ...options,
    });
    more?.(context, actors);
  };
  return described(fuzz(body, { cases: 60, guide: false }));
}
