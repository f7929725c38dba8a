// The figures of a mutation report, which all follow from its mutants.
import { type Mutant, MUTANT_STATUSES, type MutantCounts, type MutationReport } from "../../protocol/mutation.js";

type Figures = Pick<MutationReport, "counts" | "score">;

function figuresOf(mutants: readonly Mutant[]): Figures {
  const counts = Object.fromEntries(
    MUTANT_STATUSES.map((status) => [status, mutants.filter((it) => it.status === status).length]),
  ) as MutantCounts;
  const scored = counts.killed + counts.survived;
  // Rounded down, so that no survivor hides in 100%.
  return { counts, score: scored > 0 ? Math.floor((1000 * counts.killed) / scored) / 10 : null };
}

function functionsOf(mutants: readonly Mutant[], wasm: MutationReport["wasm"]): MutationReport["functions"] {
  return wasm.flatMap(({ hash }) => {
    const own = mutants.filter((it) => it.hash === hash);
    const names = [...new Set(own.flatMap(({ functions }) => functions))].sort();
    return names.map((name) => ({ hash, name, ...figuresOf(own.filter(({ functions }) => functions.includes(name))) }));
  });
}

/** Every invariant is listed, and a handler only if one of its outcomes killed. */
function invariantsOf(mutants: readonly Mutant[], suites: MutationReport["suites"]): MutationReport["invariants"] {
  const rows = new Map<string, MutationReport["invariants"][number]>();
  const rowOf = (
    suite: number,
    kind: MutationReport["invariants"][number]["kind"],
    name: string,
  ): MutationReport["invariants"][number] => {
    const key = JSON.stringify([suite, kind, name]);
    const row = rows.get(key) ?? { suite, name, kind, kills: 0, sole_kills: 0 };
    rows.set(key, row);
    return row;
  };
  for (const [suite, { invariants }] of suites.entries())
    for (const { name } of invariants) rowOf(suite, "invariant", name);
  for (const { killed_by: killers = [] } of mutants) {
    for (const { suite, kind, source } of killers) {
      const row = rowOf(suite, kind, source);
      row.kills++;
      if (killers.length === 1) row.sole_kills++;
    }
  }
  return [...rows.values()];
}

export function withScores(report: Omit<MutationReport, keyof Figures | "functions" | "invariants">): MutationReport {
  const { mutants, suites, wasm } = report;
  return {
    ...report,
    ...figuresOf(mutants),
    functions: functionsOf(mutants, wasm),
    invariants: invariantsOf(mutants, suites),
  };
}
