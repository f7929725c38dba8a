// The process in which an editor has the engine do one job.
import { constants, getPriority, setPriority } from "node:os";
import { resolve } from "node:path";
import { messageOf, SuiteError } from "../core/errors.js";
import { readJson } from "../io/stored-json.js";
import type { FromEngine, JobEvent, JobName, Jobs, ToEngine } from "../protocol/jobs.js";
import type { Fault } from "../protocol/messages.js";
import { run } from "../run/run.js";
import type { Scaffolded } from "../run/scaffold.js";
import type { OnSuiteError } from "../run/suite-errors.js";

// A run takes every core, and the editor must still get to draw it. The workers inherit this.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const stopping = new AbortController();
let isRun = false;

const emit = (event: JobEvent): void => void process.send?.({ event } satisfies FromEngine);

const faultOf = ({ message, location }: SuiteError): Fault => ({ message, location });

// Only a run is loaded at the start, so that it begins sooner.
const jobs: { [Name in JobName]: (input: Jobs[Name]["input"]) => Promise<Jobs[Name]["output"]> } = {
  async run({ file, options }) {
    isRun = true;
    // One group of a workspace's contracts may not build, and says nothing of the others.
    const onSuiteError: OnSuiteError | undefined =
      options.packages &&
      ((error, failed): void => emit({ type: "group-failed", file: failed.file, fault: faultOf(error) }));
    await run(file, { ...options, build: true, signal: stopping.signal, onEvent: emit, onSuiteError });
    return null;
  },

  async mutate({ file, options }) {
    isRun = true;
    const { mutate } = await import("../run/mutation/mutate.js");
    return mutate(file, { ...options, build: true, signal: stopping.signal, onEvent: emit });
  },

  async replay({ what, mode }) {
    const { replay, replayFinding } = await import("../run/repro/replay.js");
    const options = {
      build: true,
      onEvent: emit,
      onOutput: (text: string): void => emit({ type: "output", text }),
      onInspector: mode === "debug" ? (url: string): void => emit({ type: "awaiting-debugger", url }) : undefined,
    };
    if ("finding" in what) return [await replayFinding(what.report, what.finding, options)];
    return replay(what, { ...options, confirm: mode === "confirm" });
  },

  export: async ({ report, finding, format }) =>
    (await import("../run/export-beside.js")).exportBeside(report, finding, format),

  async init({ wasm }) {
    const { scaffold } = await import("../run/scaffold.js");
    return (await scaffold({ kind: "contracts", file: resolve(wasm), others: [] }))[0] as Scaffolded;
  },

  async read({ file }) {
    const { isMutationJson, mutationIn } = await import("../run/mutation/merge-mutations.js");
    const json = readJson(file);
    return isMutationJson(json)
      ? mutationIn(json, file)
      : (await import("../run/read-reports.js")).reportsIn(json, file);
  },
};

async function perform(message: Exclude<ToEngine, { job: "stop" }>): Promise<FromEngine> {
  try {
    return { output: await jobs[message.job](message.input as never) };
  } catch (thrown) {
    if (thrown instanceof SuiteError) return { fault: faultOf(thrown) };
    return { fault: { message: `Squall itself failed: ${messageOf(thrown)}`, location: undefined } };
  }
}

process.on("message", (message: ToEngine) => {
  if (message.job !== "stop") void perform(message).then((result) => process.send?.(result, () => process.exit()));
  else if (isRun) stopping.abort();
  else process.exit();
});
// The workers end themselves once their parent is gone.
process.on("disconnect", () => process.exit());
// Unlike the signal's own effect, this ends a build that is under way.
process.on("SIGTERM", () => process.exit());
