// Searches, shrinks and judges a built suite of any chain, in this process.
import { Corpus } from "../../engine/core/guide/corpus.js";
import { coverageOf } from "../../engine/core/guide/coverage.js";
import { Investigation } from "../../engine/core/search/investigation.js";
import { KeptStates } from "../../engine/core/search/kept-states.js";
import { outlineOf } from "../../engine/core/suite/outline.js";
import { NO_LESSONS, Rounds } from "../../engine/core/search/rounds.js";
import { checkStart, playBatch } from "../../engine/core/search/search.js";
import { emptyTally } from "../../engine/core/search/tally.js";
import { reachVerdict } from "../../engine/core/verdict/verdict.js";
import type { Suite } from "../../engine/core/suite/suite.js";

export function searchInProcess(suite: Suite, seed = 1, keepsStates = true) {
  const kept = keepsStates ? new KeptStates(suite) : undefined;
  const start = checkStart(suite);
  const corpus = suite.tracer && new Corpus(seed, [], suite.sequences.length);
  const rounds = new Rounds(start, suite.settings.budget.cases, corpus);
  const discoveries = [...start.sightings.values()].map((sighting) => ({
    sighting,
    lessons: NO_LESSONS,
  }));
  for (let batch; (batch = rounds.take(Infinity));) {
    const tally = emptyTally();
    Array.from(playBatch(suite, seed, batch, tally, kept));
    discoveries.push(...rounds.finish(batch, tally));
  }
  const conclusions = discoveries.map((discovery) => {
    const investigation = new Investigation(suite, seed, discovery);
    Array.from(investigation.shrink());
    return investigation.conclude();
  });
  const verdict = reachVerdict(outlineOf(suite), rounds.total, conclusions, false);
  const coverage = suite.tracer?.charts().map((chart) => coverageOf(chart, (it) => corpus?.has(it) ?? false)) ?? [];
  return {
    ...verdict,
    coverage,
    notes: suite.notes,
    traces: rounds.total.traces,
    status: verdict.outcome.status,
    steps: rounds.total.steps,
    known: rounds.total.known,
    stepsSaved: kept?.stepsSaved ?? 0,
  };
}
