// An input past each limit of docs/reference/formats.md, which must be refused under a cap on memory and time.
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../bench/figures.js";
import { runChild } from "./child.js";
import { packagePath } from "../engine/package/info.js";

interface Excess {
  readonly file: string;
  /** A size makes a file with a hole in it, which takes no room. */
  readonly content: string | number;
  readonly command: readonly string[];
  readonly refusal: RegExp;
}

const MEBIBYTE = 1 << 20;
const CAP_MILLISECONDS = 20_000;
const nest = (open: string, close: string): string => open.repeat(200_000) + close.repeat(200_000);
const CONTRACT = "CAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABSC4";
const snapshot = ["run", "--contract", CONTRACT, "--snapshot"];

export const EXCESSES: readonly Excess[] = [
  { file: "large.wasm", content: 16 * MEBIBYTE + 1, command: ["run"], refusal: /reads up to/ },
  { file: "large.squall.ts", content: 16 * MEBIBYTE + 1, command: ["run"], refusal: /reads up to/ },
  { file: "deep.squall.ts", content: nest("[", "]"), command: ["run"], refusal: /nested too deeply/ },
  { file: "large.squall", content: 16 * MEBIBYTE + 1, command: ["replay"], refusal: /reads up to/ },
  {
    file: "deep.squall",
    content: `squall 1\nalice f(a: ${nest("[", "]")})`,
    command: ["replay"],
    refusal: /nested more than 100 deep/,
  },
  { file: "large-report.json", content: 256 * MEBIBYTE + 1, command: ["report"], refusal: /reads up to/ },
  { file: "deep-report.json", content: nest("[", "]"), command: ["report"], refusal: /nested more than 1000 deep/ },
  { file: "large-snapshot.json", content: 1024 * MEBIBYTE + 1, command: snapshot, refusal: /reads up to/ },
  {
    file: "large-test.json",
    content: 64 * MEBIBYTE + 1,
    command: ["run", packagePath("test/contracts/lab.wasm"), "--snapshot"],
    refusal: /reads up to/,
  },
  {
    file: "deep-snapshot.json",
    content: `{"ledger_entries": ${nest("[", "]")}}`,
    command: snapshot,
    refusal: /deep-snapshot.json/,
  },
];

/** Gives what went wrong. */
export async function tryExcess({ file, content, command, refusal }: Excess): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), "squall-limit-"));
  const path = join(folder, file);
  writeFileSync(path, typeof content === "string" ? content : "");
  if (typeof content === "number") truncateSync(path, content);
  const args = [join(ROOT, "dist/lib/cli.js"), ...command, path, ...(command[0] === "run" ? ["--workers", "1"] : [])];
  const env = { NODE_OPTIONS: "--max-old-space-size=192" };
  const { status, output, faults } = await runChild(args, { env, deadline: performance.now() + CAP_MILLISECONDS });
  rmSync(folder, { recursive: true });
  return status === 2 && refusal.test(output)
    ? faults
    : [...faults, `it exited with ${String(status)}: ${output.slice(0, 500)}`];
}
