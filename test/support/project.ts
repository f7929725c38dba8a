// A user's folder, outside the checkout, in which the built command runs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import type { Report } from "../../engine/index.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

// A file that is run alone must not share a cache with the user either. The test script sets the same folder.
if (!process.env.XDG_CACHE_HOME?.startsWith(tmpdir())) process.env.XDG_CACHE_HOME = join(ROOT, "build/test-cache");

export { labSuite } from "./lab-suite.js";

/** @param through A command that is to start it. */
export function startSquall(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}, through: string[] = []) {
  const words = [...through, process.execPath, join(ROOT, "dist/lib/cli.js"), ...args];
  const child = spawn(words.shift() as string, words, {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => (output[name] += text));
  }
  const finished = once(child, "close").then(([status]) => ({ status: status as number | null, ...output }));
  async function printed(text: string) {
    while (!(output.stdout + output.stderr).includes(text)) {
      const ended = await Promise.race([finished, new Promise((resolve) => setTimeout(resolve, 20))]);
      if (ended) throw new Error(`it ended without printing ${text}: ${JSON.stringify(ended)}`);
    }
  }
  return { pid: child.pid as number, finished, printed };
}

export function project(test: TestContext, files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "squall test ")));
  test.after(() => {
    rmSync(folder, { recursive: true });
  });
  copyFileSync(join(ROOT, "test/contracts/lab.wasm"), join(folder, "lab.wasm"));
  function write(name: string, content: string | Uint8Array) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  for (const [name, content] of Object.entries(files)) write(name, content);
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  return {
    folder,
    write,
    read,
    report: (name = "run.json") => JSON.parse(read(name)) as Report,
    start: (...args: string[]) => startSquall(folder, args),
    squall: (...args: string[]) => startSquall(folder, args).finished,
  };
}

export const built = (path: string) => readFileSync(join(ROOT, path));

export const withoutTiming = (report: Report) => ({ ...report, timing: undefined });
