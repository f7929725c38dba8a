// A real VS Code: code-server's workbench and extension host, in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { launchChromium, onPath } from "../../support/browser.js";
import { ROOT } from "../../support/project.js";
import { PATH_WITHOUT_RUST } from "../../support/no-rust.js";
import { processesUnder, survivorsOf } from "./processes.js";
import { QUIET_SETTINGS } from "./settings.js";
import { PATIENCE, until } from "./until.js";

const OWN = join(ROOT, "build/code-server/bin/code-server");
const VSIX = join(ROOT, "build/squall.vsix");

interface Options {
  readonly installsVsix?: boolean;
  readonly asksForTrust?: boolean;
  readonly hasRust?: boolean;
  readonly settings?: object;
  readonly env?: NodeJS.ProcessEnv;
}

export async function startEditor({ installsVsix, asksForTrust, hasRust, settings, env: more }: Options) {
  const program = existsSync(OWN) ? OWN : onPath("code-server");
  if (!program) throw new Error("There is no code-server. scripts/install-code-server.sh installs it.");
  const home = realpathSync(mkdtempSync(join(tmpdir(), "squall-editor-")));
  mkdirSync(join(home, "data/User"), { recursive: true });
  writeFileSync(join(home, "data/User/settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  const places = [
    "--config",
    "config.yaml",
    "--user-data-dir",
    join(home, "data"),
    "--extensions-dir",
    join(home, "extensions"),
  ];
  // It runs on the first node that it finds, and needs its own.
  const PATH = `${dirname(program)}:${hasRust ? (process.env.PATH ?? "") : PATH_WITHOUT_RUST}`;
  // Without an empty gallery it looks up an outside host.
  const env = {
    ...process.env,
    ...more,
    PATH,
    EXTENSIONS_GALLERY: "{}",
    XDG_DATA_HOME: home,
    NODE_TEST_CONTEXT: undefined,
  };
  if (installsVsix) execFileSync(program, [...places, "--install-extension", VSIX], { cwd: home, env });
  const flags = [
    "--auth",
    "none",
    "--bind-addr",
    "127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  if (!asksForTrust) flags.push("--disable-workspace-trust");
  const server = spawn(program, [...places, ...flags], { cwd: home, env, stdio: ["ignore", "pipe", "ignore"] });
  let log = "";
  server.stdout.setEncoding("utf8").on("data", (text: string) => (log += text));
  const [host, browser] = await Promise.all([
    until(() => /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(log)?.[1]),
    launchChromium(),
  ]);
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  context.setDefaultTimeout(PATIENCE);
  const processes = () => processesUnder(server.pid as number);

  return {
    context,
    processes,
    /** @param payload Paths, by the names that the workbench knows, such as openFile. */
    async open(workspace: string, payload: Record<string, string> = {}) {
      const pairs = Object.entries(payload).map(([name, path]) => [name, `vscode-remote://${host}${path}`]);
      const kind = workspace.endsWith(".code-workspace") ? "workspace" : "folder";
      const page = await context.newPage();
      await page.goto(
        `http://${host}/?${kind}=${encodeURIComponent(workspace)}&payload=${encodeURIComponent(JSON.stringify(pairs))}`,
      );
      // With no GPU, one spinner takes a core.
      await page.addStyleTag({ content: "*, ::before { animation: none !important; }" });
      return page;
    },
    async close() {
      const own = [{ pid: server.pid as number }, ...processes()];
      await browser.close();
      for (const { pid } of survivorsOf(own).reverse()) end(pid);
      await until(() => survivorsOf(own).length === 0);
      rmSync(home, { recursive: true, force: true });
    },
  };
}

function end(pid: number) {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;
