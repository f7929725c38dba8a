// Reading Cargo's dep-info. What was read is written as Cargo writes it, and must then read the same.
import assert from "node:assert/strict";
import { type DepInfo, parseDepInfo } from "../../engine/chains/soroban/cargo/dep-info.js";
import { type MakeTarget, texts } from "../target.js";

const escaped = (path: string): string => path.replaceAll(" ", "\\ ");

const print = ({ target, sources }: DepInfo): string => `${escaped(target)}: ${sources.map(escaped).join(" ")}`;

export const target: MakeTarget = (isPlanted) => ({
  seeds: texts(
    "/a/target/wasm32v1-none/release/token.wasm: /a/src/lib.rs /b/src/lib.rs\n",
    "C:\\my\\ work\\target\\token.wasm: C:\\my\\ work\\src\\lib.rs\r\n",
  ),
  delimiters: texts(" ", "\\", "\\ ", ":", "\n", "\r\n", "/"),
  nested: (depth) => Buffer.from(`a.wasm: ${"a\\ b/".repeat(depth)}lib.rs`),
  evaluate(input) {
    const read = parseDepInfo(input.toString());
    if (!read) return { refusals: ["it is no dep-info"] };
    const again = parseDepInfo(print(read));
    assert.deepEqual(
      isPlanted ? { ...again, sources: again?.sources.slice(1) } : again,
      read,
      "it does not round-trip",
    );
    return { digest: read };
  },
});
