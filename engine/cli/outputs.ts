// The files that --json, --html, --junit and --lcov write.
import { resolve } from "node:path";
import { SuiteError } from "../core/errors.js";
import type { Report } from "../protocol/report.js";
import { isScript } from "../run/inputs.js";
import { prepareToWrite, writeWhole } from "../run/files.js";
import { printable } from "../wording/text.js";

export interface OutputFlags {
  readonly json?: string;
  readonly html?: string;
  readonly junit?: string;
  readonly lcov?: string;
}

const FORMATS: Record<keyof OutputFlags, { example: string; render(reports: readonly Report[]): Promise<string> }> = {
  json: {
    example: "run.json",
    render: (reports) => Promise.resolve(`${JSON.stringify(reports.length === 1 ? reports[0] : reports, null, 2)}\n`),
  },
  html: { example: "run.html", render: async (reports) => (await import("../../webview/page.js")).renderPage(reports) },
  junit: { example: "junit.xml", render: async (reports) => (await import("./junit.js")).renderJunit(reports) },
  lcov: { example: "lcov.info", render: async (reports) => (await import("./lcov.js")).renderLcov(reports) },
};

function chosen(flags: OutputFlags): { readonly flag: keyof OutputFlags; readonly file: string }[] {
  return (["json", "html", "junit", "lcov"] as const).flatMap((flag) =>
    flags[flag] === undefined ? [] : { flag, file: flags[flag] },
  );
}

/** Fails before a long run, and not after it. */
export function prepareOutputs(flags: OutputFlags, inputs: readonly string[] = []): void {
  const taken = new Set(inputs.map((input) => resolve(input)));
  for (const { flag, file } of chosen(flags)) {
    // `--json *.squall.ts` hands it the first suite.
    if (isScript(file) || /\.(wasm|rs|squall)$|^-/i.test(file) || taken.size === taken.add(resolve(file)).size) {
      throw new SuiteError(
        `--${flag} will not write a report to ${file}. Name a file for it, such as ${FORMATS[flag].example}.`,
        null,
      );
    }
    prepareToWrite(file);
  }
}

export async function writeOutputs(flags: OutputFlags, reports: readonly Report[]): Promise<void> {
  const write = async ({ flag, file }: ReturnType<typeof chosen>[number]): Promise<void> => {
    writeWhole(file, await FORMATS[flag].render(reports));
  };
  // One that cannot be written must not cost the others.
  const writes = (reports.length > 0 ? chosen(flags) : []).map(write);
  await Promise.allSettled(writes);
  await Promise.all(writes);
  // Not an error: the exit status is the verdict's.
  if (flags.lcov !== undefined && reports.length > 0) {
    const lack = (await import("./lcov.js")).whyNoLines(reports);
    if (lack) console.error(printable(`${flags.lcov} is empty: ${lack}`));
  }
}
