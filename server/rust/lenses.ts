// Fuzz on each `#[contractimpl]` and its functions, and how each function fared in the last run.
import type { CodeLens } from "vscode-languageserver";
import type { LibraryCrate } from "../../engine/chains/soroban/cargo/contract-crates.js";
import type { FunctionRate, Range } from "../../engine/protocol/editor.js";
import { counted, percentOf, printable } from "../../engine/wording/text.js";
import { lens } from "../lens.js";
import type { PlacedImpl } from "./crate-exports.js";
import type { Contracts } from "./contracts.js";

/** An icon in a contract's own text would be drawn. */
const plain = (text: string): string => printable(text).replaceAll("$(", "\\$(");

function rateText({ calls, successes, remark }: FunctionRate): string {
  const rate = calls === 0 ? "never ran" : `${counted(calls, "call")}, ${percentOf(successes, calls)} succeeded`;
  return remark === undefined ? rate : `${rate}: ${plain(remark)}`;
}

const briefText = ({ name, calls, successes }: FunctionRate): string =>
  `${plain(name)} ${calls === 0 ? "never ran" : percentOf(successes, calls)}`;

function lensesOf(crate: LibraryCrate, path: string, contracts: Contracts, isShared: boolean): CodeLens[] {
  const { impls, functions, fallback } = contracts.sourceOf(crate);
  const target = { file: crate.manifest, suite: crate.package };
  const title = isShared ? `$(play) Fuzz ${plain(crate.package)}` : "$(play) Fuzz";
  const lastRun = contracts.lastRuns.get(crate.manifest);
  const rates = lastRun?.rates ?? [];
  const isCurrent = lastRun !== undefined && contracts.isAsItWas(lastRun.code);
  const figures = (range: Range, text: string): CodeLens => ({
    range,
    command: { title: isCurrent ? text : `${text} (the code has changed since)`, command: "" },
  });

  function ofFunction(name: string, range: Range): CodeLens[] {
    const fuzz = lens(range, title, "squall.fuzz", [{ ...target, focus: `${crate.library}.${name}` }]);
    const rate = rates.find((it) => it.name === name);
    if (rate) return [fuzz, figures(range, rateText(rate))];
    // After an edit it may be a new function, of which the run says nothing.
    return isCurrent ? [fuzz, figures(range, "no step calls it")] : [fuzz];
  }

  /** Those that a trait or a macro supplies have no line here, so their rates go on the attribute. */
  function ofSupplied({ file, range, defaults }: PlacedImpl): CodeLens[] {
    const takesUnknown = isCurrent && file === fallback.file && range === fallback.range;
    const supplied = rates.filter(({ name }) =>
      functions.has(name) ? defaults?.some((it) => it.name === name) : takesUnknown,
    );
    return supplied.length > 0 ? [figures(range, `succeeded: ${supplied.map(briefText).join(", ")}`)] : [];
  }

  return impls
    .filter(({ file }) => file === path)
    .flatMap((impl) => [
      lens(impl.range, title, "squall.fuzz", [target]),
      ...ofSupplied(impl),
      ...impl.functions.flatMap(({ name, range }) => ofFunction(name, range)),
    ]);
}

export function contractLenses(path: string, contracts: Contracts): CodeLens[] {
  const crates = [...contracts.crates.values()].filter((crate) =>
    contracts.sourceOf(crate).impls.some(({ file }) => file === path),
  );
  return crates.flatMap((crate) => lensesOf(crate, path, contracts, crates.length > 1));
}
