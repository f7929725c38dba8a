// The cache of an EVM fork. What was read is printed, and must then read the same.
import assert from "node:assert/strict";
import { parseCache, printCache } from "../../engine/chains/evm/fork/cache-file.js";
import { SuiteError } from "../../engine/core/errors.js";
import { parseJson } from "../../engine/io/stored-json.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

const ACCOUNT = `0x${"ab".repeat(20)}`;
const WORD = "01".padStart(64, "0");
const SEED = printCache({
  chain_id: 10,
  block: 7,
  block_hash: `0x${WORD}`,
  timestamp: 1_800_000_000,
  entries: { [ACCOUNT]: `${WORD}${WORD}6000`, [`${ACCOUNT} ${WORD}`]: WORD },
});

export const target: MakeTarget = (isPlanted) => ({
  seeds: texts(SEED),
  delimiters: [...JSON_DELIMITERS, ...texts("0x", " ", "00", WORD, '"__proto__"')],
  nested: (depth) => Buffer.from(SEED.replace("7", `${"[".repeat(depth)}${"]".repeat(depth)}`)),
  evaluate(input) {
    try {
      const cache = parseCache(parseJson(input, "a.fork.json"), "a.fork.json");
      const printed = printCache(isPlanted ? { ...cache, entries: {} } : cache);
      assert.deepEqual(parseCache(JSON.parse(printed), "a.fork.json"), cache, "it does not round-trip");
      return { digest: printed };
    } catch (error) {
      if (error instanceof SuiteError) return { refusals: [error.message] };
      throw error;
    }
  },
});
