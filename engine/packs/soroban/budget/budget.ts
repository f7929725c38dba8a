import * as z from "zod";
import {
  assert,
  checkOptions,
  type LoggedStep,
  type Resources,
  type SuiteContext,
  type World,
} from "../../../chains/soroban/index.js";
import { grouped, listOf, packContext } from "../../options.js";

const FIELDS = {
  instructions: "instructions",
  memory_bytes: "memoryBytes",
  disk_read_entries: "diskReadEntries",
  disk_read_bytes: "diskReadBytes",
  write_entries: "writeEntries",
  write_bytes: "writeBytes",
  footprint_entries: "footprintEntries",
  event_bytes: "eventBytes",
  fee: "fee",
} as const satisfies Record<string, keyof Resources>;

/** As reports and budget files name it. */
export type Resource = keyof typeof FIELDS;
export const RESOURCES = Object.freeze(Object.keys(FIELDS) as Resource[]);

export type BudgetLimits = Readonly<Partial<Record<Resource, number>>>;

export interface BudgetOptions {
  /** The most that any step may use. It adds the invariant `within_budget`. */
  readonly limits?: BudgetLimits;
  /** Searches for the sequence whose last step uses the most of each of these. */
  readonly maximize?: Resource | readonly Resource[];
}

const budgetOptions = z.strictObject({
  limits: z.strictObject(Object.fromEntries(RESOURCES.map((name) => [name, z.number().min(0).optional()]))).optional(),
  maximize: listOf(z.enum(RESOURCES, `expected one of ${RESOURCES.join(", ")}`)).default([]),
});

/** `squall budget` adds the pack to suites that may have it already. */
const metered = new WeakSet<World>();

function usedBy(step: LoggedStep | undefined, resource: Resource): number | undefined {
  if (step?.outcome.kind !== "success") return undefined;
  const used = step.calls.flatMap((call) => (call.error || call.rolledBack ? [] : (call.resources ?? [])));
  return used.length > 0 ? used.reduce((total, resources) => total + resources[FIELDS[resource]], 0) : undefined;
}

/** Meters every step that succeeds, and reports each handler's median and worst. */
export function budget(suite: SuiteContext, options: BudgetOptions = {}): void {
  const context = packContext(suite, "budget");
  const { world, measure, maximize, invariant } = context;
  const { limits, maximize: wanted } = checkOptions(budgetOptions, options, "budget");
  if (!metered.has(world)) for (const resource of RESOURCES) measure(resource, ({ step }) => usedBy(step, resource));
  metered.add(world);
  for (const resource of wanted) maximize(resource, ({ step }) => usedBy(step, resource));
  if (!limits) return;
  const check = ({ step }: { readonly step: LoggedStep | undefined }): void => {
    for (const resource of RESOURCES) {
      const limit = limits[resource];
      const used = limit === undefined ? undefined : usedBy(step, resource);
      if (!step || limit === undefined || used === undefined) continue;
      assert(used <= limit, `${step.handler} used ${grouped(used)} ${resource}, and the budget is ${grouped(limit)}`);
    }
  };
  invariant("within_budget", check, { undecided: "no step that it has a limit for succeeded" });
}
