import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";

export const onPath = (...names: string[]) =>
  spawnSync("sh", ["-c", 'for name; do command -v "$name"; done', "sh", ...names], { encoding: "utf8" }).stdout.split(
    "\n",
  )[0];

export const CHROMIUM = onPath("chromium", "chromium-browser", "google-chrome");

/** It can reach nothing but this machine. */
export function launchChromium() {
  if (!CHROMIUM) throw new Error("There is no Chromium on the PATH.");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath: CHROMIUM, args, chromiumSandbox: false });
}
