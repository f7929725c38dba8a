import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import { carriedCompiler } from "../../../../engine/chains/evm/artifacts/choose-compiler.js";
import { splitContractPath } from "../../../../engine/chains/evm/artifacts/contract-path.js";
import { readArtifact } from "../../../../engine/chains/evm/artifacts/read-artifact.js";
import { project, ROOT } from "../../../support/project.js";

/** No test may be answered by what an earlier run compiled. */
export const CACHE_HOME = mkdtempSync(join(tmpdir(), "squall cache "));
process.env.XDG_CACHE_HOME = CACHE_HOME;
delete process.env.FOUNDRY_PROFILE;
after(() => rmSync(CACHE_HOME, { recursive: true }));

/** A project that is the working folder, so that messages have short paths. */
export function solidityProject(t: TestContext, files: Record<string, string | Uint8Array>) {
  t.after(() => process.chdir(ROOT));
  const made = project(t, files);
  process.chdir(made.folder);
  function artifact(spelled: string) {
    const { path, contractName } = splitContractPath(spelled);
    return readArtifact(join(made.folder, path), contractName);
  }
  return { ...made, artifact };
}

/** Runs forge with no network, on the compiler that Squall carries. */
export function forge(folder: string, ...args: string[]) {
  const { version, path } = carriedCompiler();
  const solc = join(CACHE_HOME, "solc");
  const script = [
    "#!/bin/sh",
    `[ "$1" = --version ] && { echo "Version: ${version}+commit.00000000.Linux.g++"; exit; }`,
    `exec "${process.execPath}" "${join(ROOT, "dist/lib/solc.js")}" "${path}"`,
  ];
  writeFileSync(solc, `${script.join("\n")}\n`);
  chmodSync(solc, 0o755);
  const env = { PATH: process.env.PATH, HOME: CACHE_HOME, FOUNDRY_OFFLINE: "true", FOUNDRY_SOLC: solc };
  const program = join(ROOT, "node_modules/@foundry-rs/forge/bin.mjs");
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}
