// What the commands' flags have in common.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ZodType } from "zod";
import { SuiteError } from "../core/errors.js";
import { isCheckId } from "../core/suite/choice.js";
import { runOptions } from "../run/run.js";

type Checked = Exclude<keyof typeof runOptions.shape, "signal" | "onEvent">;

export const wholeNumber = (text: string): number =>
  /^\d+(_\d+)*$/.test(text) ? Number(text.replaceAll("_", "")) : NaN;

/** A flag that is checked by the same rule as the library's option. */
export function checkedFlag(
  rule: ZodType,
  usage: string,
  description: string,
  read: (text: string) => unknown = String,
): Option {
  return new Option(usage, description).argParser((text) => {
    const { data, error } = rule.safeParse(read(text));
    if (!error) return data;
    const expected = error.issues[0]?.message ?? "";
    // Commander's own error would quote the URL, and however malformed that is, it may hold a key.
    if (usage.endsWith("<url>")) throw new SuiteError(`option '${usage}': ${expected}`, null);
    throw new InvalidArgumentError(`${expected.replace(/^e/, "E")}.`);
  });
}

export const flag = (
  name: Checked,
  placeholder: string,
  description: string,
  read?: (text: string) => unknown,
): Option => checkedFlag(runOptions.shape[name], `--${name} <${placeholder}>`, description, read);

/** One that takes several values, under the library's plural name for them. */
export function listFlag(usage: string, name: string, description: string): Option {
  return Object.assign(new Option(usage, description), { attributeName: () => name });
}

/** Its error does not repeat what was given, which may be a secret. */
export function headerOf(text: string): [name: string, value: string] {
  const [, name, value = ""] = /^\s*([\w-]+)\s*:\s*(.*?)\s*$/.exec(text) ?? [];
  if (name === undefined)
    throw new SuiteError('--header takes a name and a value, such as "Authorization: Bearer ..."', null);
  return [name, value];
}

/** It may be repeated, and gives the library's `headers`. */
export function headersFlag(description: string): Option {
  return listFlag("--header <name: value>", "headers", description).argParser((text, earlier: object | undefined) => {
    const [name, value] = headerOf(text);
    return { ...earlier, [name]: value };
  });
}

/** A name may have commas of its own, so only a list of ids is split at them. */
export const onlyFlag = (): Option =>
  new Option("--only <name>", "check only this invariant or check (repeatable)").argParser(
    (text, earlier: string[] | undefined) => {
      const ids = text.split(",").map((it) => it.trim());
      return [...(earlier ?? []), ...(ids.every(isCheckId) ? ids : [text])];
    },
  );

export const noBuildFlag = (): Option => new Option("--no-build", "do not have Cargo build what is stale");

export const verboseFlag = (): Option =>
  new Option("-v, --verbose", "print each step as a tree of calls, with events, logs and the suite's prints");

export function withCrates(command: Command): Command {
  const add = (name: string, earlier: string[] | undefined): string[] => [...(earlier ?? []), name];
  const description = "take this crate and those that it needs, with no suite (repeatable)";
  return command
    .addOption(listFlag("-p, --package <crate>", "packages", description).argParser(add))
    .addOption(noBuildFlag());
}

export function withOutputs(command: Command): Command {
  return command
    .option("--json <file>", "write the report to a file")
    .option("--html <file>", "write it as a page")
    .option("--junit <file>", "write it as JUnit XML")
    .addOption(checkedFlag(runOptions.shape.failOn, "--fail-on <warning>", "count a warning as a violation"));
}

export function range(text: string): unknown {
  if (/\.\.(?!=)/.test(text)) throw new InvalidArgumentError("Write a range as A..=B, which includes both ends.");
  return text.includes("..=") ? text.split("..=").map(wholeNumber) : wholeNumber(text);
}

export function percent(text: string): number {
  // A bare 0.05 could be meant as a fraction.
  if (/^\d+(\.\d+)?%$|^\d+$/.test(text)) return parseFloat(text);
  throw new InvalidArgumentError("Expected a percentage, such as 5% or 0.5%.");
}

export const minScoreFlag = (): Option =>
  new Option("--min-score <percent>", "exit 1 if a smaller share of the mutants is killed").argParser((text) => {
    if (percent(text) > 100) throw new InvalidArgumentError("Expected at most 100%.");
    return percent(text);
  });

export function withSnapshot(command: Command): Command {
  return command
    .addOption(flag("snapshot", "file", "begin from a ledger snapshot: a Rust test's, or one that has --contract"))
    .option("--no-snapshots", "do not begin from the snapshots that a workspace's tests left")
    .addOption(flag("fork", "url", "take them from a Stellar RPC server's network, or from a fork's cache file"))
    .addOption(headersFlag("with --fork: send it with each request"))
    .option("--refresh", "with --fork: begin from the latest ledger, and replace the cache")
    .addOption(
      listFlag(
        "--contract <address...>",
        "contracts",
        "with --snapshot or --fork: the one to check, and others to call too",
      ),
    )
    .addOption(flag("upgrade", "file.wasm", "with --snapshot or --fork: new code to compare with the contract's"));
}
