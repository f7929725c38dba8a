import { spawn } from "node:child_process";
import { resolve } from "node:path";
import type { Launched, LaunchOptions } from "../../core/checks/declarations.js";
import { fileFault } from "../../core/errors.js";
import { packagePath } from "../../package/info.js";

const MOST_OUTPUT_KEPT = 8192;

export function launch(
  folder: string,
  command: string,
  { env, cwd = "." }: LaunchOptions = {},
): Launched & { stop(): Promise<void> } {
  const guardian = spawn(process.execPath, [packagePath("dist/lib/guardian.js"), command], {
    cwd: resolve(folder, cwd),
    env: { ...process.env, ...env },
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "ipc"],
  });
  let output = "";
  let ending = undefined as string | undefined;
  for (const stream of [guardian.stdout, guardian.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      // Cut between words, since half a secret would not be known for one.
      if (output.length > MOST_OUTPUT_KEPT) output = output.slice(-MOST_OUTPUT_KEPT).replace(/^\S*/, "…");
    });
  }
  guardian.on("message", (message: string) => (ending = message));
  guardian.on("error", (error) => (ending = `a failure to start in ${cwd}: ${fileFault(error)}`));
  const ended = new Promise((done) => guardian.on("exit", done).on("error", done));
  return {
    get ending() {
      return ending;
    },
    takeOutput() {
      const taken = output;
      output = "";
      return taken;
    },
    async stop() {
      guardian.stdin?.destroy();
      await ended;
    },
  };
}
