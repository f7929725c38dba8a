import type { Report, WasmCoverage } from "../protocol/report.js";
import { growthText, idleGuardTexts } from "../wording/gaps.js";
import { counted, grouped, percentOf, printable } from "../wording/text.js";
import type { Colors } from "./text.js";

const WIDTH = 100;
/** The rest are in the report. */
const MOST_NAMED = 12;

/** Items after a label, on as many lines as they need. */
function listed(label: string, items: readonly string[]): string[] {
  const shown =
    items.length > MOST_NAMED ? [...items.slice(0, MOST_NAMED), `and ${items.length - MOST_NAMED} more`] : items;
  const lines: string[] = [];
  for (const item of shown) {
    const last = lines.pop();
    if (last === undefined) lines.push(`  ${label}${item}`);
    else if (last.length + item.length + 2 > WIDTH) lines.push(`${last},`, `  ${item}`);
    else lines.push(`${last}, ${item}`);
  }
  return lines;
}

/** The least tried come first. */
function guardsTaken(functions: WasmCoverage["functions"]): string[] {
  return functions
    .flatMap(({ name, guards }) => (guards?.branches ? { name, ...guards } : []))
    .sort((a, b) => a.reached / a.branches - b.reached / b.branches)
    .map(({ name, reached, branches }) => `${printable(name)} ${reached}/${branches}`);
}

function wasmLines(coverage: WasmCoverage, colors: Colors): string[] {
  const { file, unguided, reached, blocks, functions, reached_with_earlier: together } = coverage;
  if (unguided)
    return [`${colors.yellow("!")} ${printable(`${file} ran unguided, and has no coverage: it ${unguided}`)}`];
  const called = functions.filter((it) => it.reached > 0).sort((a, b) => a.reached / a.blocks - b.reached / b.blocks);
  const { unhandled = [] } = coverage;
  const uncalled = functions.filter((it) => it.reached === 0 && !unhandled.includes(it.name));
  const withEarlier = together && blocks > 0 ? `, and ${percentOf(together, blocks)} with the suites before` : "";
  return [
    `${printable(file)}: ${grouped(reached)} of ${counted(blocks, "block")} reached${blocks > 0 ? ` (${percentOf(reached, blocks)})` : ""}${withEarlier}`,
    ...[
      ...listed(
        "",
        called.map((it) => `${printable(it.name)} ${it.reached}/${it.blocks}`),
      ),
      ...listed("guards seen to refuse: ", guardsTaken(called)),
      ...listed(
        "never called: ",
        uncalled.map((it) => printable(it.name)),
      ),
    ].map((line) => colors.dim(line)),
    ...listed("writing functions that no handler calls: ", unhandled.map(printable)),
    ...listed("guards that never refused: ", idleGuardTexts(coverage).map(printable)),
  ];
}

/** The least covered functions come first. */
export function coverageLines(report: Report, colors: Colors): string[] {
  const { coverage = [] } = report;
  const growth = growthText(report);
  return coverage.length > 0
    ? [...coverage.flatMap((wasm) => wasmLines(wasm, colors)), ...(growth ? [growth] : []), ""]
    : [];
}
