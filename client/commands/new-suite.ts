import { dirname, sep } from "node:path";
import * as vscode from "vscode";
import { normalPath } from "../../server/paths.js";
import { requireTrust } from "../engine.js";
import { reveal } from "../panel/navigation.js";
import { activeFile, folderOf, pathFrom } from "../places.js";
import type { Services } from "../services.js";
import { inform, warn } from "../text.js";
import { chooseFile } from "./choose.js";

/** Never inside Cargo's build folder, which `cargo clean` removes, and never above the workspace. */
function folderFor(wasm: string): string {
  const beside = wasm.slice(0, Math.max(0, wasm.lastIndexOf(`${sep}target${sep}`)));
  const workspace = folderOf(wasm);
  return beside !== "" && (!workspace || folderOf(beside)) ? beside : dirname(wasm);
}

export async function newSuite({ engine }: Services, given?: vscode.Uri): Promise<void> {
  requireTrust();
  const active = activeFile();
  const shown = given ?? (active?.path.endsWith(".wasm") ? active : undefined);
  const wasm = (shown ?? (await chooseFile("The contract to write a suite for", { Contracts: ["wasm"] })))?.fsPath;
  if (wasm === undefined) return;
  const folder = folderFor(wasm);
  const { suiteFile, notes, obstacles } = await engine.perform(folder, "init", { wasm: pathFrom(folder, wasm) });
  await reveal(vscode.Uri.file(normalPath(folder, suiteFile)));
  inform(notes.join(" "));
  obstacles.forEach(warn);
}
