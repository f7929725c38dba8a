import { existsSync } from "node:fs";
import { isSolidityFile } from "../../engine/chains/evm/artifacts/contract-path.js";
import { printable } from "../../engine/wording/text.js";
import { changedAmong } from "../code-digest.js";
import type { Declaration, FileOutline, SuiteOutline } from "../discovery/outline.js";
import { ERROR, OUTDATED, remark, type FileDiagnostic, WARNING } from "../remark.js";
import type { Sources } from "../sources.js";
import type { Workspace } from "../workspace.js";

function duplicates(declarations: readonly Declaration[]): FileDiagnostic[] {
  const firsts = new Map<string, Declaration>();
  return declarations
    .filter(({ isCertain }) => isCertain)
    .flatMap((it) => {
      const label = `${it.kind} "${printable(it.name)}"`;
      const first = firsts.get(label);
      firsts.set(label, first ?? it);
      const related = first && [{ site: first.nameSite, text: "It is first declared here." }];
      return related ? remark(it.nameSite, ERROR, "duplicate-name", `The ${label} is already declared.`, related) : [];
    });
}

function fromLastRun({ lastRun, handlers, invariants }: SuiteOutline, sources: Sources): FileDiagnostic[] {
  if (!lastRun) return [];
  const suite = `suite "${printable(lastRun.suite)}"`;
  const violations = lastRun.violations.flatMap(({ kind, source, warning, message, steps }) => {
    const site = (kind === "invariant" ? invariants : handlers).find(({ name }) => name === source)?.nameSite;
    if (!site) return [];
    const related = steps.map((step) => ({ site: step.anchor ? sources.locate(step.anchor) : site, text: step.text }));
    const title = `${kind === "invariant" ? "invariant" : "handler"} "${printable(source)}"`;
    const outdated = changedAmong(lastRun.digests ?? {}).length > 0 ? `\n${OUTDATED}` : "";
    return remark(site, warning ? WARNING : ERROR, kind, `${title}: ${message} (${suite})${outdated}`, related);
  });
  const idle = lastRun.handlers.flatMap(({ name, doubt }) => {
    const site = handlers.find((it) => it.name === name)?.nameSite;
    return site && doubt ? remark(site, WARNING, "never-succeeded", `In the last run of ${suite}, ${doubt}`) : [];
  });
  const doubts = (lastRun.doubts ?? [])
    .filter(({ anchor }) => sources.stillHas(anchor))
    .map(({ kind, message, anchor }) =>
      remark(sources.locate(anchor), WARNING, kind, `In the last run of ${suite}, ${message}`),
    );
  return [...violations, ...idle, ...doubts];
}

/** Why a Wasm is out of date, if it is. */
type Staleness = (wasm: string, all: readonly string[]) => string | undefined;

function ofContractFiles(
  { chain, contractFiles }: SuiteOutline,
  workspace: Workspace,
  staleness: Staleness,
): FileDiagnostic[] {
  const paths = contractFiles.map(({ path }) => path);
  return contractFiles.flatMap((file): FileDiagnostic | [] => {
    const { path, name, site, isCertain } = file;
    if (!existsSync(path)) {
      const remedy = isSolidityFile(path) ? "Correct" : "Build the contract, or correct";
      const message = `There is no ${printable(name)}. ${remedy} the path, which starts at the suite's folder.`;
      return remark(site, isCertain ? ERROR : WARNING, chain === "evm" ? "missing-contract" : "missing-wasm", message);
    }
    if (!workspace.sources.open.has(site.file)) return [];
    if (chain === "evm") {
      const { problem } = workspace.inspections.of(file);
      return problem === undefined ? [] : remark(site, WARNING, "unusable-contract", printable(problem));
    }
    const warning = staleness(path, paths);
    return warning === undefined ? [] : remark(site, WARNING, "stale-wasm", warning);
  });
}

export function suiteDiagnostics(
  { suites }: FileOutline,
  workspace: Workspace,
  staleness: Staleness,
): FileDiagnostic[] {
  return [
    ...duplicates(suites),
    ...suites.flatMap((suite) => [
      ...duplicates([...suite.handlers, ...suite.invariants, ...suite.gauges]),
      ...ofContractFiles(suite, workspace, staleness),
      ...fromLastRun(suite, workspace.sources),
    ]),
  ];
}
