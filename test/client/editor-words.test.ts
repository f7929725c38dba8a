import assert from "node:assert/strict";
import { test } from "node:test";
import { inEditorWords } from "../../engine/wording/editor-words.js";
import { built, project } from "../support/project.js";

test("the advice of a run with no suite names the editor's command, and other text stays as it is", async (t) => {
  const { squall, report } = project(t, { "token.wasm": built("examples/token/token.wasm") });
  await squall("run", "token.wasm", "--cases", "1", "--steps", "1", "--no-save", "--json", "run.json");
  const said = JSON.stringify([report().doubts, report().warnings, report().findings]);
  const { stdout } = await squall("report", "run.json");
  assert.match(said + stdout, /squall init/);
  assert.doesNotMatch(inEditorWords(said + stdout), /squall init/);
  assert.equal(inEditorWords("run: the time is up"), "run: the time is up");
});
