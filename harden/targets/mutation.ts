// Loading a mutation report, and making every output of what was loaded.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../bench/figures.js";
import { SuiteError } from "../../engine/core/errors.js";
import { parseJson } from "../../engine/io/stored-json.js";
import type { MutationReport } from "../../engine/protocol/mutation.js";
import { mergeNamedMutations, mutationIn } from "../../engine/run/mutation/merge-mutations.js";
import { mutate } from "../../engine/run/mutation/mutate.js";
import { mutationText } from "../../engine/terminal/mutation-text.js";
import { colorsFor } from "../../engine/terminal/text.js";
import { renderMutationPage } from "../../webview/mutation/page.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

export const target: MakeTarget = async (isPlanted) => {
  const options = { suite: "token-fixed", kinds: ["auth"], cases: 8, effort: 8, workers: 1, shard: "1/1" } as const;
  const whole = { ...(await mutate(join(ROOT, "examples", "token"), options)), timing: { seconds: 1, workers: 1 } };
  const survivor = whole.mutants.filter(({ status }) => status === "survived").slice(0, 1);
  const small = JSON.stringify({
    ...whole,
    mutants: survivor.map((it) => ({ ...it, log: { steps: [] } })),
    functions: [],
  });
  const read = (bytes: Uint8Array): MutationReport => {
    const report = mutationIn(parseJson(bytes, "mutants.json"), "mutants.json");
    return isPlanted ? { ...report, total: report.total + 1 } : report;
  };
  return {
    seeds: texts(small, JSON.stringify(whole)),
    delimiters: JSON_DELIMITERS,
    nested: (depth) => Buffer.from(small.replace("{", `{"a":${"[".repeat(depth)}1${"]".repeat(depth)},`)),
    evaluate(input) {
      try {
        const loaded = read(input);
        assert.equal(
          JSON.stringify(read(Buffer.from(JSON.stringify(loaded)))),
          JSON.stringify(loaded),
          "it does not round-trip",
        );
        const merged = mergeNamedMutations([{ from: "mutants.json", report: loaded }]);
        return {
          digest: [loaded, merged].map((it) => [mutationText(it, colorsFor({}, false), true), renderMutationPage(it)]),
        };
      } catch (thrown) {
        if (thrown instanceof SuiteError) return { refusals: [thrown.message] };
        throw thrown;
      }
    },
  };
};
