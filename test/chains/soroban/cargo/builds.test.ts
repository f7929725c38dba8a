import assert from "node:assert/strict";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openBuilder } from "../../../../engine/chains/registry.js";
import { environmentFor } from "../../../../engine/chains/soroban/cargo/compile/environment.js";
import { shakeSpec } from "../../../../engine/chains/soroban/cargo/compile/shake-spec.js";
import { Toolchain, tripleFor } from "../../../../engine/chains/soroban/cargo/compile/toolchain.js";
import { inspectWasm } from "../../../../engine/chains/soroban/wasm-file.js";
import { built, project } from "../../../support/project.js";
import {
  BUILDS,
  crate,
  importing,
  tinyWorkspace,
  withVariables,
  workspaceOf,
} from "../../../support/tiny-workspace.js";

const chain = (imported = `${BUILDS}/zinc.wasm`) => ({
  "Cargo.toml": workspaceOf("alloy", "zinc"),
  ...crate("alloy", { source: importing(`../${imported}`) }),
  ...crate("zinc"),
});

const MORE = '#[no_mangle]\npub extern "C" fn more() {}\n';

test("a clean clone is built in the order of its imports, and then only what is stale", async (t) => {
  const { find, folder, write } = tinyWorkspace(t, chain());
  assert.match((await find(["."], { build: false })).errors[0], /^alloy has not been built: there is no .*alloy\.wasm/);
  assert.deepEqual((await find()).built, ["zinc", "alloy"]);
  assert.deepEqual((await find()).built, []);
  appendFileSync(join(folder, "alloy/src/lib.rs"), MORE);
  assert.deepEqual((await find(["."], { build: false })).built, []);
  assert.deepEqual((await find()).built, ["alloy"]);
  appendFileSync(join(folder, "zinc/src/lib.rs"), MORE);
  assert.deepEqual((await find()).built, ["zinc", "alloy"]);
  write("alloy/build.rs", "fn main() {}\n");
  assert.deepEqual([(await find()).built, (await find()).built], [["alloy"], []]);
});

test("an import gets its Wasm when Cargo puts that in another folder, or builds it for another target", async (t) => {
  const imported = "target/wasm32-unknown-unknown/release/zinc.wasm";
  const { find, folder } = tinyWorkspace(t, {
    ...chain(imported),
    ".cargo/config.toml": '[build]\ntarget-dir = "out"\n',
  });
  const bytes = (path: string) => readFileSync(join(folder, path));
  assert.deepEqual((await find()).files, [["alloy", "zinc"].map((name) => `out/wasm32v1-none/release/${name}.wasm`)]);
  appendFileSync(join(folder, "zinc/src/lib.rs"), MORE);
  assert.deepEqual((await find()).built, ["zinc", "alloy"]);
  assert.deepEqual(bytes(imported), bytes("out/wasm32v1-none/release/zinc.wasm"));
});

test("crates of one name that share a target folder never get each other's Wasm", async (t) => {
  const { find, folder } = tinyWorkspace(t, {
    ...crate("a", { name: "same" }),
    ...crate("b", { name: "same", source: MORE }),
  });
  withVariables(t, { CARGO_TARGET_DIR: join(folder, "shared") });
  const hasMore = async (path: string) =>
    (await find([path])).targets.map(({ file }) => readFileSync(file).includes("more"));
  assert.deepEqual(await hasMore("a"), [false]);
  assert.match((await find(["b"], { build: false })).errors[0], /same\.wasm is from another folder's source/);
  assert.deepEqual(await hasMore("b"), [true]);
  assert.deepEqual(await hasMore("."), [false, true]);
});

test("a failed build gives the compiler's errors, and the other groups go on", async (t) => {
  const { find } = tinyWorkspace(t, {
    "Cargo.toml": workspaceOf("hen", "egg", "sound"),
    ...crate("hen", { source: importing(`../${BUILDS}/egg.wasm`) }),
    ...crate("egg", { source: importing(`../${BUILDS}/hen.wasm`) }),
    ...crate("sound"),
  });
  const { errors, files } = await find();
  assert.match(errors.join(), /^hen does not build:\nerror: couldn't read .*egg\.wasm[^]*--> hen.src.lib\.rs:\d+/);
  assert.doesNotMatch(errors.join(), /warning:|Compiling/);
  assert.deepEqual(files, [[`${BUILDS}/sound.wasm`]]);
});

test("a Wasm that is named by its path is built there, unless Cargo does not make that file", async (t) => {
  const { folder } = tinyWorkspace(t, chain());
  const others = [
    `${BUILDS}/zinc.optimized.wasm`,
    "target/wasm32v1-none/optimized/zinc.wasm",
    `${BUILDS}/tin.wasm`,
    "zinc.wasm",
  ];
  const builder = openBuilder({});
  await builder.refresh(others.map((path) => join(folder, path)));
  assert.equal(existsSync(join(folder, "target")), false);
  await builder.refresh([join(folder, BUILDS, "alloy.wasm")]);
  assert.deepEqual(
    readdirSync(join(folder, BUILDS)).filter((name) => name.endsWith(".wasm")),
    ["alloy.wasm", "zinc.wasm"],
  );
});

test("a signal ends a build", async (t) => {
  const { folder } = tinyWorkspace(t, chain());
  const controller = new AbortController();
  const builder = openBuilder({ signal: controller.signal, onEvent: () => controller.abort() });
  await assert.rejects(builder.refresh([join(folder, BUILDS, "alloy.wasm")]), { name: "AbortError" });
  assert.equal(builder.builds, 0);
});

test("the target goes by Rust's version, and a Rust that cannot build for it is refused with the remedy", async (t) => {
  assert.deepEqual(["1.81.0", "1.84.0", "1.100.0-nightly"].map(tripleFor), [
    "wasm32-unknown-unknown",
    "wasm32v1-none",
    "wasm32v1-none",
  ]);
  const { folder } = project(t);
  await new Toolchain(folder, undefined).requireFit("wasm32v1-none");
  await assert.rejects(
    new Toolchain(folder, undefined).requireFit("wasm64-unknown-unknown"),
    /rustup target add wasm64-/,
  );
  for (const version of ["1.82.0", "1.91.0"]) {
    const unfit = new Toolchain(folder, undefined);
    t.mock.method(unfit, "version", () => Promise.resolve(version));
    await assert.rejects(unfit.requireFit("wasm32v1-none"), /cannot build Soroban contracts/);
  }
});

test("paths are remapped as by stellar-cli, unless the last build there did not", (t) => {
  const { folder, write } = project(t);
  withVariables(t, { CARGO_HOME: "/cargo", CARGO_BUILD_RUSTFLAGS: "-Cown" });
  const flags = () =>
    environmentFor({ targetFolder: join(folder, "target"), triple: "wasm32v1-none", profile: "release" })
      .CARGO_BUILD_RUSTFLAGS;
  const lastBuild = (rustflags: string[]) =>
    write(`${BUILDS}/.fingerprint/soroban-sdk-0123/lib-soroban_sdk.json`, JSON.stringify({ rustflags }));
  assert.equal(flags(), "-Cown --remap-path-prefix=/cargo/registry/src=");
  lastBuild(["--remap-path-prefix=/cargo/registry/src="]);
  assert.equal(flags(), "-Cown --remap-path-prefix=/cargo/registry/src=");
  lastBuild([]);
  assert.equal(flags(), "-Cown");
});

test("shaking keeps the functions and the types that the code uses, and leaves an older SDK's Wasm alone", () => {
  const code = built("test/contracts/types.wasm");
  const shaken = shakeSpec(code) as Buffer;
  assert.deepEqual(inspectWasm(shaken).spec.functions, inspectWasm(code).spec.functions);
  const oracle = built("dist/native/mock_oracle.wasm");
  const declares = (wasm: Buffer) => ["PriceData", "OracleError", "Terms"].filter((name) => wasm.includes(name));
  assert.deepEqual(declares(oracle), ["PriceData", "OracleError", "Terms"]);
  assert.deepEqual(declares(shakeSpec(oracle) as Buffer), ["PriceData", "OracleError"]);
  assert.deepEqual(shakeSpec(shaken), shaken);
  assert.equal(shakeSpec(built("examples/amm/comet.wasm")), undefined);
});
