// Holds what was recovered of a bridge against its labels.
import type { RecoveredBridge } from "../../../engine/packs/index.js";
import type { Labels } from "./catalogue.js";

export interface RecoveryScore {
  readonly hasRightOrder: boolean;
  /** These count deposits and fills. One that no call got through is claimed as what it was taken for. */
  readonly labelled: number;
  readonly claimed: number;
  readonly right: number;
  /** Those that are right, and of which an honest call succeeded. */
  readonly called: number;
  readonly faults: readonly string[];
}

export function scoreRecovery({ order, functions, stuck }: RecoveredBridge, labels: Labels): RecoveryScore {
  const classed = (some: readonly { name: string; stage: string }[]): string[] =>
    some.filter(({ stage }) => stage === "deposit" || stage === "fill").map(({ name, stage }) => `${stage} ${name}`);
  const labelled = [...labels.deposits.map((it) => `deposit ${it}`), ...labels.fills.map((it) => `fill ${it}`)];
  const called = classed(functions);
  const claimed = [...called, ...classed(stuck)];
  const right = claimed.filter((it) => labelled.includes(it));
  return {
    hasRightOrder: order === labels.order,
    labelled: labelled.length,
    claimed: claimed.length,
    right: right.length,
    called: called.filter((it) => labelled.includes(it)).length,
    faults: [
      ...(order === labels.order ? [] : [`order ${order ?? "none"}`]),
      ...labelled.filter((it) => !claimed.includes(it)).map((it) => `missed ${it}`),
      ...claimed.filter((it) => !labelled.includes(it)).map((it) => `wrongly ${it}`),
      ...right.filter((it) => !called.includes(it)).map((it) => `stuck ${it}`),
    ],
  };
}
