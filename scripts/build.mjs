// Installs and builds whatever is missing or out of date. Name steps to run only those.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { compileEvmMocks, EVM_MOCK_SOURCES } from "./compile-evm-mocks.mjs";
import { compileEvm, compileNative, compilePortable } from "./compile-sandbox.mjs";
import { licensesOfCrates } from "./licenses.mjs";
import { fetchPublished, PUBLISHED_FILES } from "./published-wasm.mjs";
import { filesUnder, isCurrent, unlessCurrent } from "./stamps.mjs";
import { fail, outputOf, place, requireTarget, root, run } from "./tools.mjs";

const WASM_TARGET = "wasm32v1-none";
const BRIDGES = join("examples", "intents");
const USERS_WORKSPACE = join("examples", "workspace");
const addon = join("dist", "native", `sandbox-${process.platform}-${process.arch}.node`);
const PORTABLE = join("dist", "native", "sandbox.wasm");
const EVM_CRATE = join("sandbox", "evm");
const EVM = join("dist", "native", "evm.wasm");

const announce = (what) => console.error(`Building ${what}`);

function packages() {
  const files = () => filesUnder("package-lock.json", join("node_modules", ".package-lock.json"));
  return unlessCurrent("packages", files, () =>
    run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]),
  );
}

/** The EVM's crate lies inside the folder of Soroban's, and is no part of it. */
const sorobanSandboxFiles = (built) => filesUnder("sandbox", built).filter((file) => !file.startsWith(EVM_CRATE + sep));

function sandbox() {
  const profile = process.env.SQUALL_SANDBOX_PROFILE ?? "release";
  const build = () => {
    announce("the sandbox. The first time takes several minutes.");
    place(compileNative(profile), join(root, addon));
  };
  return unlessCurrent(`sandbox-${profile}`, () => sorobanSandboxFiles(addon), build);
}

function portable() {
  const build = () => {
    announce("the portable sandbox. The first time takes several minutes.");
    place(compilePortable(), join(root, PORTABLE));
  };
  return unlessCurrent("portable", () => sorobanSandboxFiles(PORTABLE), build);
}

function evmMocks() {
  const file = join("dist", "native", "evm-mocks.json");
  const write = () => {
    mkdirSync(join(root, file, ".."), { recursive: true });
    writeFileSync(join(root, file), compileEvmMocks());
  };
  const files = () => filesUnder(EVM_MOCK_SOURCES, join("scripts", "compile-evm-mocks.mjs"), file);
  return unlessCurrent("evm-mocks", files, write);
}

async function evm() {
  await evmMocks();
  const build = () => {
    announce("the EVM. The first time takes a minute or two.");
    place(compileEvm(), join(root, EVM));
  };
  return unlessCurrent("evm", () => filesUnder(EVM_CRATE, EVM), build);
}

function notices() {
  // The mocks are in the workspace at the root.
  const crates = ["sandbox", EVM_CRATE, "."];
  const file = join("dist", "native", "THIRD-PARTY-LICENSES.txt");
  const write = () => {
    mkdirSync(join(root, file, ".."), { recursive: true });
    writeFileSync(join(root, file), licensesOfCrates(...crates.map((crate) => join(crate, "Cargo.toml"))));
  };
  return unlessCurrent("notices", () => filesUnder(...crates.map((crate) => join(crate, "Cargo.lock")), file), write);
}

const isRust = (file) => /\.(rs|toml|lock|wasm)$/.test(file) && !PUBLISHED_FILES.includes(file);

/** Builds a workspace's contracts, and gives each one's name, crate folder, features and Wasm. */
function buildWasm(workspace, flags = []) {
  requireTarget(WASM_TARGET);
  // Every workspace of contracts shares one build of the SDK.
  const manifest = ["--manifest-path", join(workspace, "Cargo.toml")];
  const target = join(root, "target");
  run("cargo", ["build", "--locked", "--release", "--target", WASM_TARGET, ...manifest, ...flags], {
    CARGO_TARGET_DIR: target,
  });
  const { packages } = JSON.parse(outputOf("cargo", ["metadata", "--no-deps", "--format-version", "1", ...manifest]));
  return packages.map(({ name, manifest_path, features }) => ({
    name,
    folder: join(manifest_path, ".."),
    features: Object.keys(features),
    wasm: join(target, WASM_TARGET, "release", `${name}.wasm`),
  }));
}

const MOCKS = ["mock_oracle", "mock_borrower", "mock_token"];
const mockFile = (name) => join("dist", "native", `${name}.wasm`);

const contractFiles = () =>
  filesUnder(
    ...["Cargo.toml", "Cargo.lock", "examples", join("test", "contracts"), join("bench", "contracts"), "mocks"],
    ...MOCKS.map(mockFile),
  ).filter((file) => isRust(file) && !file.startsWith(BRIDGES) && !file.startsWith(USERS_WORKSPACE));

/**
 * Each contract's Wasm goes beside its crate's folder, but for the mocks that the package ships.
 * @param only The crates to build, if not all.
 */
function buildContracts(only) {
  const built = buildWasm(
    ".",
    only?.flatMap((name) => ["--package", name]),
  );
  for (const { name, folder, wasm } of built.filter(({ name }) => only?.includes(name) ?? true))
    place(wasm, MOCKS.includes(name) ? join(root, mockFile(name)) : join(folder, "..", `${name}.wasm`));
}

function contracts() {
  const build = () => {
    announce("the contracts.");
    buildContracts();
  };
  return unlessCurrent("contracts", contractFiles, build, { withTimes: true });
}

/** Those of the contracts that the package has. The demo and an install from git need no others. */
function shipped() {
  if (isCurrent("contracts", contractFiles, { withTimes: true })) return;
  const build = () => {
    announce("the token example and the mocks.");
    buildContracts(["token", "token_fixed", ...MOCKS]);
  };
  return unlessCurrent("shipped", contractFiles, build, { withTimes: true });
}

/** The contracts with planted bugs, and then their corrected versions. */
function bugs() {
  const workspace = join("bench", "bugs");
  const build = () => {
    announce("the contracts with planted bugs.");
    for (const [suffix, flags] of Object.entries({ "": [], _fixed: ["--features", "fixed"] })) {
      for (const { name, wasm } of buildWasm(workspace, flags))
        place(wasm, join(root, workspace, "wasm", `${name}${suffix}.wasm`));
    }
  };
  return unlessCurrent("bugs", () => filesUnder(workspace).filter(isRust), build, { withTimes: true });
}

/** The example bridges, and then a variant for each of their features. */
function intents() {
  const build = () => {
    announce("the bridges and their variants.");
    const output = join(root, BRIDGES, "wasm");
    const bridges = buildWasm(BRIDGES);
    for (const { name, wasm } of bridges) place(wasm, join(output, `${name}.wasm`));
    // Cargo builds a crate one way at a time, so each round takes one variant of every bridge.
    for (let round = 0; ; round++) {
      const variants = bridges.filter(({ features }) => round < features.length);
      if (variants.length === 0) return;
      const selected = variants.map(({ name, features }) => `${name}/${features[round]}`);
      buildWasm(BRIDGES, ["--quiet", "--features", selected.join(",")]);
      for (const { name, features, wasm } of variants) place(wasm, join(output, `${name}_${features[round]}.wasm`));
    }
  };
  return unlessCurrent("intents", () => filesUnder(BRIDGES).filter(isRust), build, { withTimes: true });
}

const published = () =>
  unlessCurrent(
    "published",
    () => filesUnder(join("scripts", "published-wasm.mjs"), ...PUBLISHED_FILES),
    fetchPublished,
  );

function engine() {
  const compiled = () => filesUnder("dist").filter((file) => !file.startsWith(join("dist", "native")));
  const build = async () => {
    announce("the engine.");
    for (const file of compiled()) rmSync(join(root, file));
    await (await import("./compile-engine.mjs")).compileEngine();
  };
  return unlessCurrent(
    "engine",
    () => [
      ...filesUnder("engine", "webview", join("scripts", "compile-engine.mjs"), "tsconfig.json", "package-lock.json"),
      ...filesUnder(join("scripts", "bundle-engine.mjs"), join("scripts", "compile-type-check.mjs")),
      ...compiled(),
    ],
    build,
  );
}

function extension() {
  const sources = [
    "client",
    "server",
    "webview",
    "syntaxes",
    "dist",
    "package.json",
    join("docs", "guides", "editor.md"),
  ];
  const rest = [join("examples", "token"), join("scripts", "compile-extension.mjs"), join("build", "extension")];
  const build = async () => {
    announce("the extension.");
    await (await import("./compile-extension.mjs")).compileExtension();
  };
  return unlessCurrent("extension", () => filesUnder(...sources, ...rest), build);
}

if (process.versions.node.localeCompare("20.19.0", "en", { numeric: true }) < 0) {
  fail(`Node.js 20.19 or later is needed, and this is ${process.versions.node}. Get it from https://nodejs.org.`);
}
const steps = {
  packages,
  contracts,
  shipped,
  bugs,
  intents,
  published,
  engine,
  sandbox,
  portable,
  evm,
  notices,
  extension,
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps)) {
  if (!Object.hasOwn(steps, name)) fail(`There is no step ${name}. The steps are ${Object.keys(steps).join(", ")}.`);
  await steps[name]();
}
