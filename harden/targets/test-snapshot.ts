// Making a state of a Rust test's snapshot. What is made must read back as it was written.
import assert from "node:assert/strict";
import { fitSnapshot } from "../../engine/chains/soroban/test-states/fit-snapshot.js";
import { KnownCode } from "../../engine/chains/soroban/test-states/known-code.js";
import { CodeMatcher } from "../../engine/chains/soroban/test-states/match-code.js";
import {
  readSnapshotJson,
  UnfitSnapshot,
  writeSnapshotJson,
} from "../../engine/chains/soroban/test-states/snapshot-json.js";
import { asStateFile } from "../../engine/chains/soroban/test-states/state-file.js";
import { SuiteError } from "../../engine/core/errors.js";
import { packagePath } from "../../engine/package/info.js";
import { cardTest, testSnapshot } from "../../test/support/test-snapshots.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

export const target: MakeTarget = (isPlanted) => {
  const matcher = new CodeMatcher([
    new KnownCode({ name: "card", path: packagePath("bench/bugs/wasm/prepaid_card.wasm") }),
  ]);
  function stateOf(bytes: Uint8Array): string {
    const snapshot = readSnapshotJson(bytes, true);
    return writeSnapshotJson(asStateFile(snapshot) ?? fitSnapshot(snapshot, matcher, { name: "pays" }));
  }
  const seeds = ([22, 27] as const).map((sdk) => testSnapshot(cardTest(), sdk).replace(/\n */g, ""));
  return {
    seeds: texts(...seeds, ...seeds.map((it) => stateOf(Buffer.from(it)))),
    delimiters: JSON_DELIMITERS,
    nested: (depth) =>
      Buffer.from((seeds[1] ?? "").replace('{"symbol": "ASSET"}', '{"vec":['.repeat(depth) + "]}".repeat(depth))),
    evaluate(input) {
      try {
        const state = stateOf(input);
        const again = stateOf(Buffer.from(isPlanted ? state.replace('"pays"', '"lays"') : state));
        assert.equal(again, state, "it does not round-trip");
        return { digest: state };
      } catch (thrown) {
        if (!(thrown instanceof UnfitSnapshot || thrown instanceof SuiteError)) throw thrown;
        return { refusals: [thrown.message] };
      }
    },
  };
};
