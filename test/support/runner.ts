// Plays a job's use of action.yml. Its shell steps really run; GitHub's own actions are copies between folders.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { PATH_WITHOUT_RUST } from "./no-rust.js";
import { built, ROOT } from "./project.js";

type Words = Record<string, string>;
type Step = Partial<Record<"id" | "if" | "run" | "uses" | "working-directory", string> & Record<"env" | "with", Words>>;

const ACTION = parse(built("action.yml").toString()) as {
  inputs: Record<string, { default: string }>;
  runs: { steps: Step[] };
};

export const shell = (script: string, cwd: string, env: NodeJS.ProcessEnv) =>
  new Promise<{ status: number | null; log: string }>((done) => {
    const options = { cwd, env: { ...process.env, PATH: PATH_WITHOUT_RUST, npm_config_offline: "true", ...env } };
    const child = execFile("bash", ["-c", script], options, (_, stdout, stderr) => {
      done({ status: child.exitCode, log: stdout + stderr });
    });
  });

function copyIfThere(from: string, to: string) {
  if (existsSync(from)) cpSync(from, to, { recursive: true });
}

/** What GitHub would store goes in `artifacts` and `cache` in the workspace. */
export async function playAction(workspace: string, inputs: Words) {
  const [artifacts, cache] = ["artifacts", "cache"].map((name) => join(workspace, name));
  mkdirSync(artifacts, { recursive: true });
  const temp = mkdtempSync(join(workspace, ".runner-"));
  const [output, summary] = ["output", "summary"].map((name) => join(temp, name));
  for (const file of [output, summary]) writeFileSync(file, "");
  const context = new Map([["runner.temp", temp]]);
  for (const [name, input] of Object.entries(ACTION.inputs)) context.set(`inputs.${name}`, input.default);
  for (const [name, value] of Object.entries({ package: join(ROOT, "build/squall-fuzz.tgz"), ...inputs })) {
    if (!context.has(`inputs.${name}`)) throw new Error(`the action has no input ${name}`);
    context.set(`inputs.${name}`, value);
  }
  const expand = (text = "") => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name: string) => context.get(name) ?? "");
  const expandAll = (words: Record<string, string | number | boolean> = {}) =>
    Object.fromEntries(Object.entries(words).map(([name, text]) => [name, expand(String(text))]));

  let status: number | null = 0;
  let log: string = "";
  for (const step of ACTION.runs.steps) {
    const [, left, right] = /^(\S+) == '(.*)'$/.exec(step.if ?? "") ?? [];
    if (status !== 0 || (step.if && context.get(left) !== right)) continue;
    const { path, name, pattern } = expandAll(step.with);
    if (step.uses?.includes("cache/restore")) copyIfThere(cache, path);
    else if (step.uses?.includes("cache/save")) copyIfThere(path, cache);
    else if (step.uses?.includes("upload-artifact")) copyIfThere(path, join(artifacts, name));
    else if (step.uses?.includes("download-artifact")) {
      for (const it of readdirSync(artifacts).filter((it) => it.startsWith(pattern.slice(0, -1))))
        copyIfThere(join(artifacts, it), join(path, it));
    } else {
      const ran = await shell(
        step.run ?? assert.fail("a step does nothing"),
        resolve(workspace, expand(step["working-directory"])),
        {
          ...expandAll(step.env),
          RUNNER_TEMP: temp,
          GITHUB_ACTION_PATH: ROOT,
          GITHUB_WORKSPACE: workspace,
          GITHUB_OUTPUT: output,
          GITHUB_STEP_SUMMARY: summary,
        },
      );
      status = ran.status;
      log = log + ran.log;
      for (const [, key, value] of readFileSync(output, "utf8").matchAll(/^(.+?)=(.*)$/gm))
        context.set(`steps.${step.id}.outputs.${key}`, value);
    }
  }
  const commands = log.replace(/^::stop-commands::(.+)$[^]*?^::\1::$/gm, "").match(/^::.*/gm) ?? [];
  return { status, log, commands, summary: readFileSync(summary, "utf8") };
}
