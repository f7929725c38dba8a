import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { test } from "node:test";
import { defaultFeaturesOf, outlineCrate } from "../../../engine/chains/soroban/cargo/source/crate-outline.js";
import { outlineOf } from "../../../engine/chains/soroban/cargo/source/outline.js";
import { project } from "../../support/project.js";

const FEATURES = new Set(["default", "fees"]);

/** Such as `2 Token: mint@4`, with lines from 1. */
const exported = (text: string) =>
  outlineOf(text, FEATURES).impls.map(({ range, trait, takesDefaults, functions }) =>
    [
      `${range.start.line + 1}${trait ? ` ${trait}` : ""}${takesDefaults ? "+" : ""}:`,
      ...functions.map((it) => `${it.name}@${it.range.start.line + 1}`),
    ].join(" "),
  );

const VAULT = `#[contractimpl]
impl Vault {
    pub fn put(env: Env, amount: i128) {
        if amount > 0 {
            note(&env, "put");
        }
    }

    pub fn take(
        env: Env,
    ) -> [u8; 32] {
        [0; 32]
    }
}
`;

test("an impl exports its public functions, and a trait's impl all of them", () => {
  const text = `#[soroban_sdk::contractimpl]
#[allow(dead_code)]
impl A {
    pub fn open() { fn inner() {} }
    pub(crate) fn shared() {}
    fn private() {}
    #[only_owner]
    pub fn r#move<'a>(x: &'a u8) {}
}
impl A { pub fn plain() {} }
#[contractimpl(contracttrait)]
impl tokens::Fungible<Base> for B {
    type Kind = Base;
    fn mint() {}
}
mod nested { #[contractimpl] impl C { pub fn deep() {} } }`;
  assert.deepEqual(exported(text), ["1: open@4 move@8", "11 Fungible+: mint@14", "16: deep@16"]);
});

test("comments, strings and characters hold no code", () => {
  const text = `//! #[contractimpl] impl X { pub fn no() {} }
/* /* nested */ #[contractimpl] impl X { pub fn no() {} } */
const A: &str = "\\" #[contractimpl]
impl X { pub fn no() {} }";
#[contractimpl]
impl A {
    pub fn one() { f('}', b'{', '\\'', '"', r##"}"# "##, "// }"); }
    // pub fn no() {}
    pub fn two() {}
}`;
  assert.deepEqual(exported(text), ["5: one@7 two@9"]);
});

test("only what a build for Wasm has counts", () => {
  const under = (attribute: string) => exported(`${attribute}\nmod m { #[contractimpl] impl A {} }`).length === 1;
  const left = ["test", 'any(test, feature = "testutils")', "all(test, x)", 'not(target_family = "wasm")'];
  const kept = ["not(test)", 'feature = "fees"', 'not(feature = "library")', "any(test, unknown)", "not(unknown)"];
  assert.deepEqual(
    [...left, ...kept].filter((condition) => under(`#[cfg(${condition})]`)),
    kept,
  );
  assert.equal(under("#![cfg(test)]"), false);
  assert.deepEqual(exported("#[contractimpl] impl A { #[cfg(test)] pub fn a() {} pub fn b() {} }"), ["1: b@1"]);
  assert.deepEqual(
    exported("#[cfg_attr(not(test), contractimpl)] impl A {} #[cfg_attr(test, contractimpl)] impl B {}"),
    ["1:"],
  );
});

test("text that is being typed keeps its other functions", () => {
  for (const typed of ["note(&env, (", 'note(&env, "put);', "}}", "match x {", "'"])
    assert.deepEqual(exported(VAULT.replace('note(&env, "put");', typed)), ["1: put@3 take@9"], typed);
  assert.deepEqual(exported(VAULT.replace("\n\n", "\n    pub fn new(\n")), ["1: put@3 new@8 take@9"]);
  assert.deepEqual(exported(VAULT.replace("\n\n", "\n    pub fn\n")), ["1: put@3 take@9"]);
});

test("a byte order mark and CRLF change nothing, and only code changes the digest", () => {
  const outline = outlineOf(VAULT, FEATURES);
  assert.deepEqual(outlineOf(`\uFEFF${VAULT.replaceAll("\n", "\r\n")}`, FEATURES), outline);
  assert.deepEqual(outline.functions[0].parameters, ["env", "amount"]);
  assert.equal(outlineOf(`// A vault.\n${VAULT.replaceAll("    ", "\t")}`, FEATURES).digest, outline.digest);
  assert.equal(outlineOf(`${VAULT}mod test;\n#[cfg(test)]\nfn helper() {}`, FEATURES).digest, outline.digest);
  assert.equal(outlineOf(`#![cfg(test)]\n${VAULT}`, FEATURES).digest, undefined);
  assert.notEqual(outlineOf(VAULT.replace("> 0", "> 1"), FEATURES).digest, outline.digest);
});

test("a crate's files are those that its modules lead to", (t) => {
  const { folder } = project(t, {
    "Cargo.toml": '[features]\ndefault = ["a"]\na = ["b"]\nc = []\n',
    "src/lib.rs": `mod flat; mod folder; mod missing; #[cfg(test)] mod mocks;
#[cfg(feature = "b")] #[path = "../b.rs"] mod b; #[cfg(feature = "c")] mod c; mod inline { mod deep; }`,
    ...Object.fromEntries(
      ["b", "src/c", "src/mocks", "src/flat/below", "src/folder/below", "src/inline/deep"].map((it) => [
        `${it}.rs`,
        "",
      ]),
    ),
    "src/flat.rs": 'mod below; #[path = "lib.rs"] mod again;',
    "src/folder/mod.rs": "mod below;",
  });
  const crate = outlineCrate(join(folder, "src/lib.rs"), defaultFeaturesOf(join(folder, "Cargo.toml")));
  assert.deepEqual(
    [...crate].flatMap(([path, outline]) => (outline ? relative(folder, path) : [])).sort(),
    ["b", "src/flat", "src/flat/below", "src/folder/below", "src/folder/mod", "src/inline/deep", "src/lib"].map(
      (it) => `${it}.rs`,
    ),
  );
});
