// A copy of examples/workspace in a user's folder, in which bugs can be planted and Cargo runs with no cold build.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { takeTurn } from "../../engine/io/take-turn.js";
import { borrowBuilds, borrowFile, copyWithTimes, filesBelow } from "./borrowed-builds.js";
import { project, ROOT } from "./project.js";

const EXAMPLE = join(ROOT, "examples/workspace");
const CACHE = join(ROOT, "build/example-workspace");
export const RELEASE = "target/wasm32v1-none/release";

/** Each is an edit of one line. */
export const BUGS = {
  /** Anyone can withdraw anyone's savings, which `assets_need_their_owner` finds in a few cases. */
  "no auth": {
    file: "contracts/vault/src/lib.rs",
    right: "        saver.require_auth();\n",
    wrong: "        // The saver is not asked.\n",
  },
  /** `claim` traps on a large grant, which `reads_and_exits_work` finds. */
  overflow: {
    file: "contracts/vesting/src/lib.rs",
    right: "    total / duration * elapsed + total % duration * elapsed / duration\n",
    wrong: "    total * elapsed * 10i128.pow(21) / duration / 10i128.pow(21)\n",
  },
  /** A loyal saver's withdrawal is not debited. Only the state of the test of half a year is near it. */
  "free withdrawal": {
    file: "contracts/vault/src/lib.rs",
    right: "            debit(&env, &saver, amount)?;\n",
    wrong: "            debit(&env, &saver, 0)?;\n",
  },
};

export type Bug = keyof typeof BUGS;

const ENV = {
  ...process.env,
  CARGO_TARGET_DIR: undefined,
  CARGO_TERM_COLOR: "never",
  SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V2: "1",
};

function cargoIn(cwd: string, args: string[]) {
  const { status, stdout, stderr } = spawnSync("cargo", args, { cwd, env: ENV, encoding: "utf8", maxBuffer: 1 << 28 });
  return { status, stdout, stderr };
}

function mustRun(cwd: string, args: string[]) {
  const { status, stdout, stderr } = cargoIn(cwd, args);
  assert.equal(status, 0, stderr + stdout);
}

/** Those from the registry. */
const dependencies = () =>
  [...readFileSync(join(EXAMPLE, "Cargo.lock"), "utf8").matchAll(/^name = "(.+)"\nversion.*\nsource/gm)].map(
    ([, name]) => name,
  );

function borrowHost(folder: string) {
  if (existsSync(join(folder, "target/debug"))) return;
  // This compiles the host only in a checkout where nothing has yet.
  mustRun(join(ROOT, "test/exported"), ["test", "--locked", "--lib", "--no-run"]);
  borrowBuilds(join(ROOT, "test/exported/target/debug"), join(folder, "target/debug"), dependencies());
}

function buildIn(folder: string, crates = ["loyalty", "savings-vault", "vesting"]) {
  for (const crate of crates)
    mustRun(folder, ["rustc", "-p", crate, "--crate-type=cdylib", "--target=wasm32v1-none", "--release"]);
}

/** Has its tests use the host that test/exported has compiled, which goes by features and profile. */
function shareHost(folder: string, sources: string[]) {
  const features = 'libc = "0.2"\nonce_cell = { version = "1", default-features = false, features = ["std"] }\n';
  for (const manifest of sources.filter((file) => /.Cargo\.toml$/.test(file)))
    appendFileSync(join(folder, manifest), features);
  appendFileSync(join(folder, "Cargo.toml"), "\n[profile.dev]\ndebug = false\n");
}

function prepare(folder: string, sources: string[]) {
  for (const file of sources) copyWithTimes(join(EXAMPLE, file), join(folder, file));
  shareHost(folder, sources);
  for (const profile of ["target/release", RELEASE])
    borrowBuilds(join(ROOT, profile), join(folder, profile), dependencies());
  borrowHost(folder);
  mustRun(folder, ["metadata", "--offline", "--format-version=1", "--filter-platform=wasm32v1-none"]);
  buildIn(folder);
  mustRun(folder, ["test"]);
  rmSync(join(folder, "target/debug"), { recursive: true });
}

/** The example after a build and its own tests. It is made once for each version of it and of the compiler. */
function prepared() {
  const sources = filesBelow(EXAMPLE).filter((file) => !/(^|[\\/])(target|test_snapshots|squall)[\\/]/.test(file));
  const hash = createHash("sha256").update(cargoIn(ROOT, ["--version"]).stdout);
  for (const file of sources.sort()) hash.update(file).update(readFileSync(join(EXAMPLE, file)));
  const folder = join(CACHE, hash.digest("hex").slice(0, 16));
  mkdirSync(CACHE, { recursive: true });
  takeTurn(`${folder}.lock`, () => {
    if (existsSync(folder)) return;
    const draft = mkdtempSync(`${folder}-`);
    prepare(draft, sources);
    if (!existsSync(folder)) renameSync(draft, folder);
  });
  return folder;
}

/** It is as after a build and `cargo test`, unless the Wasm or the snapshots are turned off. */
export function exampleWorkspace(t: TestContext, { wasm = true, snapshots = true } = {}) {
  const user = project(t);
  rmSync(join(user.folder, "lab.wasm"));
  const original = prepared();
  for (const file of filesBelow(original)) {
    const isLeftOut = (!wasm && file.endsWith(".wasm")) || (!snapshots && file.includes("test_snapshots"));
    if (!isLeftOut) borrowFile(join(original, file), join(user.folder, file));
  }
  /** Gives the number of the line. */
  function edit(file: string, before: string, after: string) {
    const [head, ...rest] = user.read(file).split(before);
    assert.equal(rest.length, 1, `${file} should have this once: ${before}`);
    user.write(file, head + after + rest[0]);
    return head.split("\n").length;
  }
  return {
    ...user,
    edit,
    /** Like `mend`, it only edits the source. */
    plant: (bug: Bug) => ({ file: BUGS[bug].file, line: edit(BUGS[bug].file, BUGS[bug].right, BUGS[bug].wrong) }),
    mend: (bug: Bug) => void edit(BUGS[bug].file, BUGS[bug].wrong, BUGS[bug].right),
    /** Builds the Wasm of some crates, or of all. */
    build: (...crates: string[]) => buildIn(user.folder, crates.length > 0 ? crates : undefined),
    cargo: (...args: string[]) => {
      if (args[0] === "test") borrowHost(user.folder);
      return cargoIn(user.folder, args);
    },
  };
}
