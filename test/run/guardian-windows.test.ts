// The guardian is told that it is on Windows, and leads no process group. Scripts stand in for the system's tools.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { livingProcesses } from "../editor/support/processes.js";
import { until } from "../editor/support/until.js";
import { project, ROOT } from "../support/project.js";

const TOOLS = {
  "System32/taskkill.exe": `#!/bin/sh
    [ "$1 $2 $3" = "/F /T /PID" ] || exit 1
    tree() { echo "$1"; for child in $(pgrep -P "$1"); do tree "$child"; done; }
    kill -9 $(tree "$4")`,
  "System32/WindowsPowerShell/v1.0/powershell.exe": `#!/bin/sh
    case "$4" in *"ParentProcessId=$(cat shell)'"*) printf '%s\\r\\n' "$(cat server)" ;; esac`,
};

async function guard(t: TestContext, command: string) {
  const { folder, read } = project(t, {
    ...TOOLS,
    "windows.cjs": 'Object.defineProperty(process, "platform", { value: "win32" });',
  });
  for (const tool of Object.keys(TOOLS)) chmodSync(join(folder, tool), 0o755);
  const guardian = spawn(process.execPath, ["-r", "./windows.cjs", join(ROOT, "dist/lib/guardian.js"), command], {
    cwd: folder,
    env: { ...process.env, SystemRoot: folder, comspec: "/bin/sh" },
    stdio: ["pipe", "ignore", "inherit", "ipc"],
  });
  const ending = once(guardian, "message");
  const server = await until(() => (existsSync(join(folder, "server")) && Number(read("server"))) || undefined);
  const isAlive = () => livingProcesses().some(({ pid }) => pid === server);
  t.after(() => isAlive() && process.kill(server));
  async function stop() {
    assert.ok(isAlive());
    guardian.stdin?.destroy();
    assert.deepEqual(await once(guardian, "exit"), [0, null]);
    await until(() => !isAlive());
  }
  return { ending, stop };
}

const SERVER = "echo $$ >shell; sleep 300 & echo $! >server";

test("on Windows a command is ended with its children", async (t) => {
  await (await guard(t, `${SERVER}; wait`)).stop();
});

test("on Windows a server that its command left behind is ended too", async (t) => {
  const { ending, stop } = await guard(t, SERVER);
  assert.equal((await ending)[0], "status 0");
  await stop();
});
