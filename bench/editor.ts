// How long the editor makes a person wait: for discovery, for lenses, and for a failure.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEditor } from "../test/editor/support/code-server.js";
import { until } from "../test/editor/support/until.js";
import { copyExample, workbench } from "../test/editor/support/workbench.js";
import { startServer } from "../test/support/language-server.js";
import { printTable, ROOT, spreadOf } from "./figures.js";

const FILES = 500;
const EDITS = 20;
/** Long enough for TypeScript to load its project, as it has by the time that a person has read the file. */
const READING_MILLISECONDS = 8000;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function timeServer(folder: string, source: string): Promise<{ discovery: number; lenses: number[] }> {
  const started = performance.now();
  const server = await startServer(folder);
  try {
    await server.settle();
    const discovery = performance.now() - started;
    const lenses = [] as number[];
    const name = "0/token.squall.ts";
    const suites = [...server.files.values()].flatMap((it) => it.suites);
    if (suites.length !== FILES * 2) throw new Error(`${suites.length} suites were discovered`);
    await server.type(name);
    for (let edit = 0; edit < EDITS; edit++) {
      // Uneven pauses, so that some edits arrive while the server is publishing the one before.
      await sleep(edit * 15);
      const added = `added ${edit}`;
      const editAndAsk = async (): Promise<void> => {
        await server.type(name, source.replace("watch(", `invariant("${added}", () => true);\nwatch(`));
        if (!JSON.stringify(await server.ask("codeLens", name)).includes(added)) throw new Error("a lens is missing");
      };
      lenses.push(await timed(editAndAsk));
    }
    return { discovery, lenses };
  } finally {
    server.close();
  }
}

/** In a new window, and then again with the panel open. Nothing is saved, so each time the bug is found by search. */
async function timeClicks(folder: string): Promise<number[]> {
  const editor = await startEditor({ installsVsix: true, settings: { "squall.saveFindings": false } });
  try {
    const page = await editor.open(folder, { openFile: join(folder, "token.squall.ts") });
    const { lens, openFile, panel } = workbench(page);
    await page.locator(".view-line").first().waitFor();
    await openFile("token.squall.ts", 80);
    await until(async () => (await lens("Fuzz").count()) === 6);
    const violation = panel.getByText("the violation");
    const times = [] as number[];
    for (let click = 0; click < 2; click++) {
      await sleep(READING_MILLISECONDS);
      const { x = 0, y = 0 } = (await lens("Fuzz").nth(4).boundingBox()) ?? {};
      const clickAndWait = async (): Promise<void> => {
        await page.mouse.click(x + 20, y + 5);
        await until(async () => !(await violation.isVisible()));
        await until(() => violation.isVisible());
      };
      times.push(await timed(clickAndWait));
    }
    return times;
  } finally {
    await editor.close();
  }
}

export async function editor(rounds: number): Promise<void> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "squall-bench-")));
  const many = join(home, "many");
  const one = join(home, "token");
  const source = readFileSync(`${ROOT}examples/token/token.squall.ts`, "utf8");
  const servers = [] as Awaited<ReturnType<typeof timeServer>>[];
  const clicks = [] as number[][];
  try {
    copyExample("token", one);
    for (let file = 0; file < FILES; file++) {
      mkdirSync(join(many, String(file)), { recursive: true });
      writeFileSync(join(many, String(file), "token.squall.ts"), source.replaceAll('"./token', '"../../token/token'));
    }
    for (let round = 0; round < rounds; round++) servers.push(await timeServer(many, source));
    for (let round = 0; round < rounds; round++) clicks.push(await timeClicks(one));
  } finally {
    rmSync(home, { recursive: true });
  }
  printTable(
    ["editor, in ms", "least", "median", "most", "target"],
    [
      [`discovery of ${FILES} suite files`, ...spreadOf(servers.map((it) => it.discovery)), "2000"],
      ["lenses after an edit", ...spreadOf(servers.flatMap((it) => it.lenses)), "100"],
      ["click to failure, in a new window", ...spreadOf(clicks.map(([first = NaN]) => first)), "3000"],
      ["click to failure, with the panel open", ...spreadOf(clicks.map(([, second = NaN]) => second)), "3000"],
    ],
  );
}
