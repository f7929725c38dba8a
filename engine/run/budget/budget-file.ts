import { existsSync } from "node:fs";
import { SuiteError } from "../../core/errors.js";
import { RESOURCES } from "../../packs/index.js";
import { BUDGET_FORMAT, type BudgetFile, budgetSchema, type SuiteBudget } from "../../protocol/budget.js";
import type { Report } from "../../protocol/report.js";
import { parseStored, readJson } from "../../io/stored-json.js";

const BUDGET = { format: BUDGET_FORMAT, noun: "budget", schema: budgetSchema };

export function readBudget(path: string): BudgetFile | undefined {
  return existsSync(path) ? parseStored(readJson(path), path, BUDGET) : undefined;
}

export function budgetOf({ settings: { auth, ttl, advance, steps }, handlers }: Report): SuiteBudget {
  if (auth === undefined || !ttl) throw new SuiteError("a report with no auth mode or TTLs has no budget", null);
  const figuresOf = ({ measures }: Report["handlers"][number]): SuiteBudget["handlers"][string] =>
    Object.fromEntries(
      measures.flatMap(({ name, median, worst }) =>
        RESOURCES.some((it) => it === name) ? [[name, { median, worst }]] : [],
      ),
    );
  const ttlText = ttl.name === "custom" ? `custom (${ttl.min_persistent}, ${ttl.min_temporary}, ${ttl.max})` : ttl.name;
  return {
    settings: { auth, ttl: ttlText, advance, steps },
    handlers: Object.fromEntries(handlers.map((handler) => [handler.name, figuresOf(handler)])),
  };
}

/** A line a resource, so that a diff shows what grew. */
export function budgetText(budget: BudgetFile): string {
  return `${JSON.stringify(budget, null, 2).replace(/\{\n\s+("median": \S+)\n\s+("worst": \S+)\n\s+\}/g, "{ $1 $2 }")}\n`;
}
