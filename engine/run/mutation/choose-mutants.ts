// The mutants of a run: those of all its suites' code, as far as the options keep them.
import { basename, resolve } from "node:path";
import { SuiteError } from "../../core/errors.js";
import { suggest } from "../../core/validate.js";
import type { MutantSite, MutationReport } from "../../protocol/mutation.js";
import { reopenSuite } from "../open-suite.js";
import type { RunContext, SearchedSuite } from "../run-suite.js";
import type { MutateOptions } from "./options.js";

type Code = MutationReport["wasm"][number];

export const codeOf = ({ report }: SearchedSuite): Code[] =>
  (report.coverage ?? []).map(({ file, hash }) => ({ file, hash }));

const isNamed = ({ file }: Code, name: string): boolean =>
  resolve(file) === resolve(name) || [basename(file), basename(file, ".wasm")].includes(name);

export function chooseCode(suites: readonly SearchedSuite[], { wasm: names }: MutateOptions): Code[] {
  const all = [...new Map(suites.flatMap(codeOf).map((it) => [it.hash, it])).values()];
  const unknown = names?.find((name) => !all.some((it) => isNamed(it, name)));
  if (unknown !== undefined)
    throw new SuiteError(
      `no suite uses ${unknown}. ${suggest(
        unknown,
        all.map(({ file }) => basename(file)),
      )}`,
      null,
    );
  if (all.length === 0)
    throw new SuiteError("there is no Wasm to mutate: set-up deploys no contract from a file", null);
  return all.filter((it) => names?.some((name) => isNamed(it, name)) ?? true);
}

async function mutantsOf(
  { hash }: Code,
  suites: readonly SearchedSuite[],
  { pool, secondBuilds }: RunContext,
): Promise<MutantSite[]> {
  const { job, opened, report } = suites.find((suite) => codeOf(suite).some((it) => it.hash === hash)) as SearchedSuite;
  const hasLines = report.coverage?.some((it) => it.hash === hash && it.sources.length > 0);
  const withLines = hasLines || report.chain !== undefined ? undefined : await secondBuilds.withLines(hash, report);
  await reopenSuite(pool.first, job, opened);
  const listed = await pool.first.ask("listMutants", { hash, withLines });
  if ("refusal" in listed) throw new SuiteError(listed.refusal.message, listed.refusal.location ?? null);
  return listed;
}

export async function chooseMutants(
  code: readonly Code[],
  suites: readonly SearchedSuite[],
  { kinds, functions }: MutateOptions,
  context: RunContext,
): Promise<MutantSite[]> {
  const all: MutantSite[] = [];
  for (const it of code) all.push(...(await mutantsOf(it, suites, context)));
  const files = code.map(({ file }) => file).join(", ");
  if (all.length === 0)
    throw new SuiteError(
      `${files} cannot be mutated: it has no guard, sum, write, auth check, event or transfer of its own`,
      null,
    );
  const names = [...new Set(all.flatMap((it) => it.functions))];
  const unknown = functions?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new SuiteError(`no function "${unknown}" has a mutant. ${suggest(unknown, names)}`, null);
  const chosen = all.filter(
    (it) => (kinds?.includes(it.kind) ?? true) && (functions?.some((name) => it.functions.includes(name)) ?? true),
  );
  if (chosen.length === 0)
    throw new SuiteError(
      `of the ${all.length} mutants of ${files}, none is of the kinds and functions that were asked for`,
      null,
    );
  return chosen;
}
