import assert from "node:assert/strict";
import { test } from "node:test";
import { trapAt } from "../../../../engine/chains/soroban/explain/own-lines.js";
import { trapText } from "../../../../engine/wording/traps.js";

const CORE = "/rustc/0123/library/core/src/option.rs:9";
const SDK = "/home/me/.cargo/registry/src/index-0123456789abcdef/soroban-sdk-22.0.7/src/vec.rs:9";
const CUT_SDK = "index.crates.io-0123456789abcdef/soroban-sdk-22.0.7/src/vec.rs:9";

const frames = (places: string[]) =>
  places.map((place) => {
    const [file = "", line, name = ""] = place.split(":");
    return { file, line: Number(line), function: name };
  });

const CASES: [name: string, stack: string[], branch: string[], panic: string | undefined, expected: string][] = [
  ["libraries are passed over", [CORE, SDK, CUT_SDK, "a.rs:3", "b.rs:7"], [], undefined, "a.rs:3 < b.rs:7"],
  ["the SDK's wrapper is no caller", ["a.rs:3", "a.rs:1:invoke_raw_extern"], [], undefined, "a.rs:3"],
  ["a trap with none of the author's code has no line", [CORE, "a.rs:1:invoke_raw"], [], undefined, ""],
  ["a trap that lines share goes by its branch", [CORE, "a.rs:0", "b.rs:7"], ["a.rs:4"], undefined, "a.rs:4"],
  ["and a caller does not stand in for it", ["a.rs:0", "b.rs:7"], ["a.rs:0"], undefined, ""],
  ["a panic's own line wins", ["x/a.rs:3", "b.rs:7"], [], "panicked at a.rs:4:9:\nno", "x/a.rs:4: no < b.rs:7"],
  ["unless it is a library's", [CORE, "a.rs:3"], [], `panicked at ${CORE}:1:\nno`, "a.rs:3: no"],
  ["a recursion is told once", ["a.rs:3", "a.rs:5", "a.rs:5"], [], undefined, "a.rs:3 < a.rs:5"],
];

for (const [name, stack, branch, panic, expected] of CASES) {
  test(name, () => {
    const trap = trapAt({ stack: frames(stack), branch: frames(branch), panic });
    const lines = trap ? [trap, ...(trap.callers ?? []).map((location) => ({ location }))] : [];
    assert.equal(lines.map((it) => trapText(it)).join(" < "), expected);
  });
}
