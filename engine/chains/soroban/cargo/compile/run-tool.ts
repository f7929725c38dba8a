// Runs Cargo or rustc. Through rustup, the folder decides which toolchain that is.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileFault, SuiteError } from "../../../../core/errors.js";

export class ToolMissing extends SuiteError {}

export interface ToolOptions {
  readonly cwd: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal;
  readonly onStderr?: (line: string) => void;
}

export interface ToolResult {
  readonly isSuccess: boolean;
  readonly stdout: readonly string[];
  readonly stderr: readonly string[];
}

const FOLDER_VARIABLES = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_HOME"];

function environmentWith(added: NodeJS.ProcessEnv | undefined): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    CARGO_TERM_COLOR: "never",
    CARGO_TERM_PROGRESS_WHEN: "never",
    ...added,
  };
  // The user gave these from their own folder, and the tool runs in another.
  for (const name of FOLDER_VARIABLES) env[name] &&= resolve(env[name]);
  return env;
}

function cannotStart(program: string, error: unknown): SuiteError {
  const advice = "Install Rust from https://rustup.rs, or name the contracts' Wasm files, which needs no Rust.";
  const reason = (error as NodeJS.ErrnoException).code === "ENOENT" ? "it is not on the PATH" : fileFault(error);
  return new ToolMissing(`${program} cannot be run: ${reason}. ${advice}`, null);
}

export async function runTool(
  program: string,
  args: readonly string[],
  { cwd, env, signal, onStderr }: ToolOptions,
): Promise<ToolResult> {
  const child = spawn(program, args, {
    cwd,
    env: environmentWith(env),
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const stdout: string[] = [];
  const stderr: string[] = [];
  createInterface(child.stdout).on("line", (line) => stdout.push(line));
  createInterface(child.stderr).on("line", (line) => {
    stderr.push(line);
    onStderr?.(line);
  });
  const end = (): void => void child.kill();
  process.on("exit", end);
  try {
    await once(child, "close");
  } catch (error) {
    // What the tool started may live a little longer, and would keep these open.
    child.stdout.destroy();
    child.stderr.destroy();
    throw signal?.aborted ? error : cannotStart(program, error);
  } finally {
    process.off("exit", end);
  }
  if (child.signalCode) stderr.push(`${program} was ended by ${child.signalCode}`);
  return { isSuccess: child.exitCode === 0, stdout, stderr };
}
