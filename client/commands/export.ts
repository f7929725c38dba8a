import * as vscode from "vscode";
import type { ExportFormat } from "../../engine/protocol/jobs.js";
import type { Report } from "../../engine/protocol/report.js";
import { reveal } from "../panel/navigation.js";
import type { KnownFinding } from "../runs.js";
import type { Services } from "../services.js";
import { saveEdits } from "../tests/prepare.js";
import { inform } from "../text.js";
import { type Choice, chooseOne, findingChoice } from "./choose.js";

const FORMATS: readonly Choice<ExportFormat>[] = [
  { label: "Squall repro", description: ".squall", detail: "The steps, to read, edit and replay", value: "squall" },
  { label: "Rust test", description: ".rs", detail: "For cargo test. It fails until the bug is fixed.", value: "rs" },
  { label: "TypeScript test", description: ".test.ts", detail: "For vitest or node:test", value: "ts" },
  { label: "Shell script", description: ".sh", detail: "The same calls through stellar-cli", value: "sh" },
  {
    label: "Foundry test",
    description: ".t.sol",
    detail: "For forge test. It fails until the bug is fixed.",
    value: "sol",
  },
];

/** A test in a contract's own language rebuilds its chain's set-up. In Solidity only a bridge's finding has one. */
function suits(format: ExportFormat, { chain, notes }: Report): boolean {
  if (format === "sol") return chain === "evm" && notes?.[0]?.data !== undefined;
  return chain === undefined || format === "squall" || format === "ts";
}

export async function exportRepro({ engine, runs, tree }: Services, given?: KnownFinding): Promise<void> {
  const onShow = runs.findings.filter(({ report }) => report === runs.shown?.view.report);
  const candidates = given ? [given] : onShow.length > 0 ? onShow : runs.findings;
  if (candidates.length === 0) {
    inform("There is no finding to export. Fuzz a suite, replay a repro or open a report first.");
    return;
  }
  const known = await chooseOne(candidates.map(findingChoice), "The finding to export");
  const formats = FORMATS.filter(({ value }) => known && suits(value, known.report));
  const format = known && (await chooseOne(formats, "Export repro as"));
  if (!known || !format) return;
  const { report, finding, snapshot } = known;
  // A Rust test adds its `mod` line to the crate, on disk.
  if (format === "rs") await saveEdits(tree.contractInputs);
  const { file, notes } = await engine.perform(snapshot.root, "export", { report, finding, format });
  await reveal(vscode.Uri.file(snapshot.path(file)));
  if (notes.length > 0) inform(notes.join(" "));
}
