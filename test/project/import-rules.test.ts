// `npm run lint` holds the project to its import rules. This shows that each of the architecture's rules can fail.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { dirname, relative } from "node:path/posix";
import { test } from "node:test";
import { cruise, type IConfiguration, type ICruiseResult } from "dependency-cruiser";
import { project } from "../support/project.js";

const { forbidden, options } = createRequire(import.meta.url)("../../.dependency-cruiser.cjs") as IConfiguration;

/** A chain of imports, and the rules that its first file breaks. `@` is a new name each time. */
const CASES: [imports: string, ...rules: string[]][] = [
  ["core/@ chains/soroban/@", "core-knows-no-chain"],
  ["core/@ infer/@", "core-knows-no-chain"],
  ["contract/@ chains/evm/@", "the-port-knows-only-the-core"],
  ["contract/@ infer/@", "the-port-knows-only-the-core"],
  ["contract/@ core/@"],
  ["infer/@ chains/soroban/@", "inference-knows-only-the-port"],
  ["infer/@ run/@", "inference-knows-only-the-port"],
  ["infer/@ contract/@"],
  ["chains/soroban/@ run/@", "chains-lie-below"],
  ["chains/evm/@ packs/@", "chains-lie-below"],
  ["chains/evm/@ infer/solver/@", "chains-do-not-infer"],
  ["chains/evm/@ chains/soroban/@", "chains-know-no-other"],
  ["chains/evm/@ chains/evm/@ contract/@"],
  ["run/@ chains/soroban/@", "the-runner-knows-no-chain"],
  ["run/@ chains/evm/@", "the-runner-knows-no-chain"],
  ["run/@ chains/registry"],
  ["protocol/@ chains/soroban/@", "protocol-is-data", "results-know-no-chain"],
  ["repro/@ chains/registry", "results-know-no-chain"],
  ["terminal/@ chains/soroban/@", "results-know-no-chain"],
  ["../webview/@ chains/soroban/@", "results-know-no-chain", "viewer-runs-in-a-browser"],
  ["packs/soroban/@ packs/@ services/@ run/@", "packs-never-reach-the-runner"],
  ["packs/soroban/@ chains/soroban/@", "packs-use-the-public-api"],
  ["packs/soroban/@ chains/soroban/index"],
  ["packs/detectors/@ packs/@ chains/soroban/index", "detectors-know-no-chain"],
  ["packs/intents/@ chains/soroban/index", "detectors-know-no-chain"],
  ["packs/detectors/@ infer/@ contract/@"],
];

test("an import across a boundary breaks its rule, and one that is allowed breaks none", async (t) => {
  const files: Record<string, string> = {};
  let names = 0;
  const starts = CASES.map(([imports]) => {
    const paths = imports.split(" ").map((it) => relative(".", `engine/${it.replace("@", `file${names++}`)}.ts`));
    for (const [at, path] of paths.entries()) {
      const next = paths.at(at + 1);
      files[path] = next ? `import "./${relative(dirname(path), next)}";` : "export {};";
    }
    return paths[0];
  });
  const { folder } = project(t, files);
  const { output } = await cruise(["engine", "webview"], {
    ...options,
    baseDir: folder,
    validate: true,
    ruleSet: { forbidden },
  });
  const { violations } = (output as ICruiseResult).summary;
  const brokenBy = (file: string) =>
    [...new Set(violations.filter(({ from }) => from === file).map(({ rule }) => rule.name))].sort();
  assert.deepEqual(
    CASES.map(([imports], at) => [imports, ...brokenBy(starts[at])]),
    CASES,
  );
});
