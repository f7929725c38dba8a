// Installs and builds whatever is missing or out of date. Name steps to run only those.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { filesUnder, unlessCurrent } from "./stamps.mjs";
import { fail, outputOf, requireRust, root, run } from "./tools.mjs";

const WASM_TARGET = "wasm32v1-none";
const COMET = {
  crate: "blend-contract-sdk",
  version: "2.25.0",
  sha256: "5d721fa580714291f6846fc01738e86d70acb47e449ea75312e272a0f7436dd8",
};
const addon = join("dist", "native", `sandbox-${process.platform}-${process.arch}.node`);

const announce = (what) => console.error(`Building ${what}`);

/** Renames into place: writing over a library crashes any process that has it loaded. */
function place(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, `${to}.new`);
  renameSync(`${to}.new`, to);
}

function packages() {
  const files = () => filesUnder("package.json", "package-lock.json", join("node_modules", ".package-lock.json"));
  return unlessCurrent("packages", files, () => run("npm", ["ci", "--include=dev", "--ignore-scripts"]));
}

function sandbox() {
  const profile = process.env.SQUALL_SANDBOX_PROFILE ?? "release";
  const library = { darwin: "libsquall_sandbox.dylib", win32: "squall_sandbox.dll" }[process.platform];
  const build = () => {
    requireRust();
    announce("the sandbox. The first time takes several minutes.");
    const target = join(root, "sandbox", "target");
    run("cargo", ["build", "--locked", "--profile", profile, "--manifest-path", join("sandbox", "Cargo.toml")], {
      CARGO_TARGET_DIR: target,
    });
    place(join(target, profile, library ?? "libsquall_sandbox.so"), join(root, addon));
    rmSync(join(root, "build", "stamps", `sandbox-${profile === "release" ? "quick" : "release"}`), { force: true });
  };
  return unlessCurrent(`sandbox-${profile}`, () => filesUnder("sandbox", addon), build);
}

/** Each contract's Wasm goes beside its crate's folder. */
function contracts() {
  const isRust = (file) => /\.(rs|toml|lock|wasm)$/.test(file) && !file.endsWith("comet.wasm");
  const folders = ["examples", join("test", "contracts"), join("bench", "contracts")];
  const build = () => {
    requireRust();
    announce("the contracts.");
    if (!existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]).trim())) {
      run("rustup", ["target", "add", WASM_TARGET]);
    }
    run("cargo", ["build", "--locked", "--release", "--target", WASM_TARGET]);
    const workspace = JSON.parse(outputOf("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
    for (const { name, manifest_path } of workspace.packages) {
      const built = join(workspace.target_directory, WASM_TARGET, "release", `${name}.wasm`);
      place(built, join(manifest_path, "..", "..", `${name}.wasm`));
    }
  };
  return unlessCurrent("contracts", () => filesUnder("Cargo.toml", "Cargo.lock", ...folders).filter(isRust), build);
}

/** The audited build ships inside a crate, which `cargo info` downloads and unpacks without compiling it. */
function comet() {
  const wasm = join("examples", "amm", "comet.wasm");
  const fetch = () => {
    outputOf("cargo", ["info", `${COMET.crate}@${COMET.version}`]);
    const sources = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
    const found = readdirSync(sources)
      .map((registry) => join(sources, registry, `${COMET.crate}-${COMET.version}`, "wasm", "comet.wasm"))
      .find(
        (path) => existsSync(path) && createHash("sha256").update(readFileSync(path)).digest("hex") === COMET.sha256,
      );
    if (!found) fail(`${COMET.crate} ${COMET.version} under ${sources} has no comet.wasm with the expected hash.`);
    place(found, join(root, wasm));
  };
  return unlessCurrent("comet", () => filesUnder(wasm), fetch);
}

function engine() {
  const compiled = () => filesUnder("dist").filter((file) => !file.endsWith(".node"));
  const build = async () => {
    announce("the engine.");
    for (const file of compiled()) rmSync(join(root, file));
    await (await import("./compile-engine.mjs")).compileEngine();
  };
  return unlessCurrent(
    "engine",
    () => [
      ...filesUnder("engine", "webview", join("scripts", "compile-engine.mjs"), "tsconfig.json", "package-lock.json"),
      ...compiled(),
    ],
    build,
  );
}

if (Number(process.versions.node.split(".")[0]) < 20) {
  fail(`Node.js 20 or later is needed, and this is ${process.versions.node}. Get it from https://nodejs.org.`);
}
const steps = { packages, sandbox, contracts, comet, engine };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps)) {
  if (!Object.hasOwn(steps, name)) fail(`There is no step ${name}. The steps are ${Object.keys(steps).join(", ")}.`);
  await steps[name]();
}
