import type { Doubt } from "../../protocol/report.js";
import { stepsOfCase } from "../search/investigation.js";
import type { Suite } from "../suite/suite.js";
import { emptyTally } from "../search/tally.js";
import type { Transcript } from "./transcript.js";

function playAgain(suite: Suite, seed: number, first: Transcript): Transcript["steps"] {
  const tally = emptyTally();
  stepsOfCase(suite, seed, { case: first.case, step: first.steps.length - 1 }, first.lessons, tally);
  return tally.transcripts[0]?.steps ?? [];
}

/** For the end of a search. It gives a doubt if one of its early cases now goes another way. */
export function replayEarlyCases(suite: Suite, seed: number, transcripts: readonly Transcript[]): Doubt | undefined {
  for (const first of transcripts) {
    const again = playAgain(suite, seed, first);
    const at = first.steps.findIndex(({ handler, digest }, step) => {
      return again[step]?.handler !== handler || again[step].digest !== digest;
    });
    if (at < 0) continue;
    const name = first.steps[at]?.handler;
    const message =
      `case ${first.case} went another way when it was played again, from step ${at} ("${name ?? ""}") or the invariants after it. ` +
      "So the suite has state that outlives a case. Keep that in world.ghost, and use neither the real clock nor Math.random.";
    return { kind: "state_outside_ghosts", message, location: suite.handlers.find((it) => it.name === name)?.location };
  }
  return undefined;
}
