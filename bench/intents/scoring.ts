// Holds what was found and recovered against the catalogue.
import type { Finding } from "../../engine/index.js";
import type { RecoveredBridge } from "../../engine/packs/index.js";
import { EXPOSED_CLASSES, GUARDED_CLASSES, isAmong } from "../../engine/packs/intents/taxonomy.js";
import type { Bridge, Mutant } from "./catalogue.js";

export interface Counts {
  readonly right: number;
  readonly claimed: number;
  readonly labelled: number;
}

/** Empty if the mutant's violation was found, and nothing that its missing guard does not allow. */
export function faultsOf(
  { function: name, violation, also }: Pick<Mutant, "function" | "violation" | "also">,
  findings: readonly Finding[],
): string[] {
  const sources = findings.map((it) => it.violation.source);
  const wanted = `${name}.${violation}`;
  const isAllowed = (source: string): boolean => source === wanted || also.some((it) => source.endsWith(`.${it}`));
  return [
    ...(sources.includes(wanted) ? [] : [`missed ${wanted}`]),
    ...sources.filter((it) => !isAllowed(it)).map((it) => `wrongly ${it}`),
  ];
}

const countsOf = (claimed: readonly string[], labelled: readonly string[]): Counts => ({
  right: claimed.filter((it) => labelled.includes(it)).length,
  claimed: claimed.length,
  labelled: labelled.length,
});

/** @param labels Empty for a contract that is no bridge. Settlements and steps have none, and are left out. */
export function recoveryCounts(
  { functions }: RecoveredBridge,
  labels: Bridge["functions"],
): Record<"functions" | "fields", Counts> {
  const found = functions.filter(({ stage }) => isAmong(["deposit", "fill", "refund"], stage));
  const classed = (name: string, fields: Readonly<Record<string, string>>): string[] =>
    Object.entries(fields).flatMap(([path, role]) =>
      isAmong([...GUARDED_CLASSES, ...EXPOSED_CLASSES], role) ? `${name} ${path} ${role}` : [],
    );
  const labelled = Object.entries(labels);
  return {
    functions: countsOf(
      found.map(({ name, stage }) => `${name} ${stage}`),
      labelled.map(([name, { role }]) => `${name} ${role}`),
    ),
    fields: countsOf(
      found.flatMap(({ name, fields }) => classed(name, fields)),
      labelled.flatMap(([name, { fields }]) => classed(name, fields)),
    ),
  };
}
