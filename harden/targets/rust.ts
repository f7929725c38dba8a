// Outlining Rust source. Each function must be where its name is, however the file was saved.
import assert from "node:assert/strict";
import { outlineOf } from "../../engine/chains/soroban/cargo/source/outline.js";
import { type MakeTarget, texts } from "../target.js";

const FEATURES = new Set(["default"]);

export const target: MakeTarget = (isPlanted) => ({
  seeds: texts(
    "#[contractimpl]\nimpl Vault {\n    /* a /* b */ */\n    pub fn put(env: Env, n: i128) {\n        log!(r#\"}\"#, '{');\n    }\n}\n",
    '#[cfg(not(test))]\nmod a {\n    #[path = "b.rs"]\n    mod b;\n    #[soroban_sdk::contractimpl(contracttrait)]\n    impl T for C {\n        fn r#in<\'a>() {}\n    }\n}\n',
    'cfg_if! { if #[cfg(test)] {} else {\n#[contractimpl] impl A {}\nmod a { contractimport!(file = "../a.wasm"); }\n} }\n',
  ),
  delimiters: texts("{", "}", "(", ")", "[", "]", "#", '"', "'", 'r#"', "/*", "*/", "//", "\\", "\n", "fn ", ";"),
  nested: (depth) => Buffer.from(`#[cfg(${"not(".repeat(depth)}a${")".repeat(depth)})] ${"mod a {".repeat(depth)}`),
  evaluate(input) {
    const lines = new TextDecoder()
      .decode(input)
      .replace(/^\uFEFF+/, "")
      .split(/\r\n?|\n/);
    const outline = outlineOf(lines.join("\n"), FEATURES);
    const saved = `\uFEFF${lines.join(isPlanted ? "\r\r\n" : "\r\n")}`;
    assert.deepEqual(outlineOf(saved, FEATURES), outline, "a byte order mark or CRLF changes it");
    for (const { name, range } of outline.functions)
      assert.ok(lines[range.start.line]?.slice(range.start.character, range.end.character).endsWith(name), name);
    return outline.impls.length > 0 ? { digest: outline } : { refusals: ["it has no #[contractimpl]"] };
  },
});
