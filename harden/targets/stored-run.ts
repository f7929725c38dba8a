// The runs that the editor keeps from one window to the next.
import assert from "node:assert/strict";
import { notRun } from "../../engine/cli/not-run.js";
import { readStoredRun, type StoredRun } from "../../engine/protocol/stored-run.js";
import { renderPage } from "../../webview/page.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

const RUN: StoredRun = {
  title: "vault",
  root: "/project",
  texts: { "/project/a.squall.ts": 'suite("vault", () => {});\n' },
  digests: { "/project/vault.wasm": "00ff" },
  isReplay: false,
  endedAt: 1_800_000_000_000,
  report: {
    ...notRun({ kind: "interrupted", message: "it was stopped" }),
    not_run: undefined,
    cases_run: 9,
    call_graph: [{ caller: "vault", callee: "USDC", functions: ["transfer"] }],
    coverage: [{ file: "vault.wasm", hash: "00ff", reached: 7, blocks: 20, functions: [], sources: [] }],
    guidance: {
      sequences: 1,
      steps_replayed: 0,
      calls_traced: 1,
      growth: [
        [0, 2],
        [4, 7],
      ],
    },
  },
};

export const target: MakeTarget = (isPlanted) => {
  const read = (text: string): StoredRun | undefined =>
    readStoredRun(isPlanted ? JSON.stringify(JSON.parse(text)) : text);
  const seed = JSON.stringify(RUN);
  return {
    seeds: texts(seed),
    delimiters: JSON_DELIMITERS,
    nested: (depth) => Buffer.from(`${seed.slice(0, -1)},"more":${"[".repeat(depth)}1${"]".repeat(depth)}}`),
    evaluate(input) {
      const run = read(input.toString());
      if (!run) return { refusals: ["it is no run"] };
      assert.equal(JSON.stringify(read(JSON.stringify(run))), JSON.stringify(run), "it does not round-trip");
      return { digest: [run, new Date(run.endedAt).toISOString(), renderPage([run.report])] };
    },
  };
};
