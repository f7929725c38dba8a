// The builds of the sandbox crates. Each gives the path of what it made.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { outputOf, place, requireRust, requireTarget, root, run } from "./tools.mjs";

const TARGET_FOLDER = join(root, "sandbox", "target");
const PORTABLE_TARGET = "wasm32-unknown-unknown";
const LIBRARY =
  { darwin: "libsquall_sandbox.dylib", win32: "squall_sandbox.dll" }[process.platform] ?? "libsquall_sandbox.so";

/** @param flags For the compiler. With a target, Cargo keeps them from build scripts. */
function cargoBuild(profile, target, flags = []) {
  const args = ["build", "--locked", "--profile", profile, "--manifest-path", join("sandbox", "Cargo.toml")];
  const env = {
    CARGO_TARGET_DIR: TARGET_FOLDER,
    ...(flags.length > 0 && { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") }),
  };
  run("cargo", target ? [...args, "--target", target] : args, env);
  return join(TARGET_FOLDER, target ?? "", profile);
}

/** Builds it with counters, runs the examples on that, and builds it again for what they did. */
function compileTuned() {
  const [host, libraries] = ["host-tuple", "target-libdir"].map((it) => outputOf("rustc", ["--print", it]).trim());
  const tools = join(libraries, "..", "bin");
  const counts = join(root, "build", "counts");
  const merger = join(tools, process.platform === "win32" ? "llvm-profdata.exe" : "llvm-profdata");
  if (!existsSync(merger)) run("rustup", ["component", "add", "llvm-tools"]);
  const counting = join(root, "build", "counting-sandbox.node");
  const profile = join(root, "build", "sandbox.profdata");
  rmSync(counts, { recursive: true, force: true });
  place(join(cargoBuild("release", host, [`-Cprofile-generate=${counts}`]), LIBRARY), counting);
  run(process.execPath, ["--import", "tsx", join("bench", "train.ts")], { SQUALL_SANDBOX: counting });
  run(merger, ["merge", "--output", profile, counts]);
  return join(cargoBuild("release", host, [`-Cprofile-use=${profile}`]), LIBRARY);
}

/** @param profile One of Cargo's, or "tuned". */
export function compileNative(profile) {
  requireRust();
  return profile === "tuned" ? compileTuned() : join(cargoBuild(profile), LIBRARY);
}

export function compilePortable() {
  requireTarget(PORTABLE_TARGET);
  return join(cargoBuild("release", PORTABLE_TARGET), "squall_sandbox.wasm");
}

export function compileEvm() {
  requireTarget(PORTABLE_TARGET);
  const crate = join(root, "sandbox", "evm");
  const args = ["build", "--locked", "--release", "--target", PORTABLE_TARGET];
  run("cargo", [...args, "--manifest-path", join(crate, "Cargo.toml")], { CARGO_TARGET_DIR: join(crate, "target") });
  return join(crate, "target", PORTABLE_TARGET, "release", "squall_evm.wasm");
}
