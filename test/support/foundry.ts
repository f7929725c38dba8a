// Foundry's own programs, kept to this machine.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { ROOT } from "./project.js";

const programOf = (tool: string) => createRequire(import.meta.url).resolve(`@foundry-rs/${tool}/bin.mjs`);

/** An empty chain on loopback, where gas is free as it is in Squall. */
export async function startAnvil(t: TestContext, timestamp = 1) {
  const flags = ["--host", "127.0.0.1", "--port", "0", "--hardfork", "osaka", "--accounts", "0"];
  const free = ["--base-fee", "0", "--gas-price", "0", "--disable-min-priority-fee"];
  // With a short history it writes no state to the user's home folder.
  const rest = ["--auto-impersonate", "--disable-default-create2-deployer", "--prune-history", "4"];
  const child = spawn(process.execPath, [programOf("anvil"), ...flags, ...free, ...rest, `--timestamp=${timestamp}`], {
    env: { PATH: process.env.PATH, TARGET_TOOL: "anvil" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  async function stop() {
    child.kill();
    await closed;
  }
  t.after(stop);
  /** Anvil prints the name of each method that it is asked for. */
  const methods: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      const found = /^Listening on (127\.0\.0\.1:\d+)/.exec(line);
      if (found) resolve(`http://${found[1]}`);
      if (/^[a-z]+_\w+$/.test(line)) methods.push(line);
    });
    void closed.then(() => reject(new Error("anvil ended before it listened")));
  });
  async function rpc(method: string, ...params: unknown[]) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const headers = { "content-type": "application/json" };
    const reply = await (await fetch(url, { method: "POST", headers, body })).json();
    assert.equal(reply.error, undefined, method);
    return reply.result;
  }
  return { url, rpc, stop, methods };
}

export type Rpc = Awaited<ReturnType<typeof startAnvil>>["rpc"];

/** Runs `forge test` offline, with the compiler that Squall carries. Its home is the project, so it leaves nothing behind. */
export async function forgeTest(folder: string, env: NodeJS.ProcessEnv = {}) {
  const own = { TARGET_TOOL: "forge", FOUNDRY_OFFLINE: "true", FOUNDRY_SOLC: join(ROOT, "bench/evm/solc.mjs") };
  const child = spawn(process.execPath, [programOf("forge"), "test", "--color", "never"], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ...own, ...env },
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status: child.exitCode, output: stdout + stderr };
}
