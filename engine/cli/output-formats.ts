// The forms in which --json, --html, --junit and --lcov write reports.
import { dirname, relative, sep } from "node:path";
import type { Report } from "../protocol/report.js";

interface OutputFormat {
  readonly example: string;
  /** Matches a file that Squall wrote in this form. */
  readonly mark: RegExp;
  render(reports: readonly Report[], file: string): Promise<string>;
}

export const OUTPUT_FLAGS = ["json", "html", "junit", "lcov"] as const;

export type OutputFlag = (typeof OUTPUT_FLAGS)[number];

export const FORMATS: Record<OutputFlag, OutputFormat> = {
  json: {
    example: "run.json",
    mark: /^\s*[[{].*"format":\s*"squall-(run|mutation)-v\d/s,
    render: (reports) => Promise.resolve(`${JSON.stringify(reports.length === 1 ? reports[0] : reports, null, 2)}\n`),
  },
  html: {
    example: "run.html",
    mark: /^<!doctype html>.*<title>Squall: /s,
    async render(reports, file) {
      const { renderPage } = await import("../../webview/page.js");
      return renderPage(reports, relative(dirname(file), ".").split(sep).join("/"));
    },
  },
  junit: {
    example: "junit.xml",
    mark: /^<\?xml[^>]*>\s*<testsuites name="squall"/,
    render: async (reports) => (await import("./junit.js")).renderJunit(reports),
  },
  lcov: {
    example: "lcov.info",
    mark: /^SF:.*\r?\nDA:/,
    render: async (reports) => (await import("./lcov.js")).renderLcov(reports),
  },
};
