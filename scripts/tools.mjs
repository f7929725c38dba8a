// Runs the tools that a build needs. These scripts run before `npm ci`, so they use nothing but Node.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const RUSTUP = "Install Rust with rustup (https://rustup.rs), then open a new terminal.";
const HOW_TO_GET = {
  cargo: RUSTUP,
  rustc: RUSTUP,
  rustup: RUSTUP,
  npm: "It comes with Node.js (https://nodejs.org).",
  cc: "Install a C compiler: `apt install build-essential` on Debian or Ubuntu, `xcode-select --install` on macOS.",
};

export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function spawn(tool, args, options) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32" && tool === "npm";
  const result = spawnSync(tool, args, { cwd: root, encoding: "utf8", maxBuffer: Infinity, shell, ...options });
  if (result.error?.code === "ENOENT") fail(`${tool} was not found. ${HOW_TO_GET[tool]}`);
  if (result.status !== 0) fail(`\`${tool} ${args.join(" ")}\` failed. ${result.stderr ?? "Its output is above."}`);
  return result.stdout;
}

/** The tool's output goes to stderr, which leaves stdout to whatever the build is for. */
export const run = (tool, args, env = {}) => spawn(tool, args, { stdio: [0, 2, 2], env: { ...process.env, ...env } });

export const outputOf = (tool, args) => spawn(tool, args, {});

export function requireRust() {
  const [, minor] = /^rustc 1\.(\d+)/.exec(outputOf("rustc", ["--version"])) ?? [];
  if (Number(minor) < 95) fail(`Rust 1.95 or later is needed, and this is 1.${minor}. Run \`rustup update\`.`);
  if (process.platform !== "win32") outputOf(process.env.CC?.split(" ")[0] ?? "cc", ["--version"]);
}

export function requireTarget(target) {
  requireRust();
  if (!existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", target]).trim()))
    run("rustup", ["target", "add", target]);
}

/** Renames into place: writing over a library crashes any process that has it loaded. */
export function place(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, `${to}.new`);
  renameSync(`${to}.new`, to);
}
