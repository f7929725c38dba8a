// How long the page of a 1,000-step finding takes to write, and to show in Chromium.
import { replayText } from "squall-fuzz";
import { launchChromium } from "../test/support/browser.js";
import { renderPage } from "../webview/page.js";
import { printTable, ROOT, spreadOf } from "./figures.js";

const STEPS = 1000;

function longRepro(): string {
  const pair = (_: unknown, id: number): string =>
    `alice create_stream(to: bob, amount: 100n, days: 60)\nwait 1h\nbob withdraw(id: ${id})`;
  const steps = Array.from({ length: STEPS / 2 }, pair).join("\n");
  return `squall 1\nsuite "keep-alive" from "./ttl-archival.squall.ts"\n${steps} -> unauthorized`;
}

export async function viewer(rounds: number): Promise<void> {
  const { report } = await replayText(longRepro(), `${ROOT}examples/ttl-archival/long.squall`);
  if (report?.findings[0]?.log.steps.length !== STEPS) throw new Error("the repro did not fail at its last step");
  const browser = await launchChromium();
  const writing = [] as number[];
  const showing = [] as number[];
  try {
    for (let round = 0; round < rounds; round++) {
      const page = await browser.newPage();
      const started = performance.now();
      const html = renderPage([report]);
      const written = performance.now();
      await page.setContent(html);
      await page.evaluate("new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)))");
      writing.push(written - started);
      showing.push(performance.now() - written);
      await page.close();
    }
  } finally {
    await browser.close();
  }
  printTable(
    [`Milliseconds, ${STEPS} steps`, "Least", "Median", "Most"],
    [
      ["Writing", ...spreadOf(writing)],
      ["Showing", ...spreadOf(showing)],
    ],
  );
}
