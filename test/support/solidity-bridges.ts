// A Foundry project with the example bridges, in which `squall intents` runs.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { sourceOf, without } from "../../bench/intents/solidity/catalogue.js";
import type { RecoveredBridge } from "../../engine/packs/index.js";
import { project } from "./project.js";

export function bridgeProject(t: TestContext, files: Record<string, string> = {}) {
  const user = project(t, {
    "foundry.toml": "[profile.default]\noptimizer = true\n",
    "src/Payments.sol": sourceOf("Payments"),
    ...files,
  });
  async function intents(...args: string[]) {
    const ran = await user.squall("intents", ...args, "--seed", "1", "--cases", "1", "--json", "run.json");
    assert.notEqual(ran.status, 2, ran.stderr);
    const report = user.report();
    return {
      ...ran,
      report,
      recovered: report.notes?.[0].data as RecoveredBridge,
      violated: report.findings.map(({ violation }) => violation.source).sort(),
      doubts: report.doubts.map(({ message }) => message).join("\n"),
      statusOf: (name: string) => report.invariants.find((it) => it.name === name)?.status,
    };
  }
  /** Writes an example, less the lines that have these parts. */
  const place = (name: string, ...dropped: string[]) =>
    user.write(`src/${name}.sol`, dropped.reduce(without, sourceOf(name)));
  return { ...user, intents, place };
}
