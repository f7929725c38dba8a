// What the packs' options have in common.
import * as z from "zod";
import type { CommonContext } from "../contract/index.js";
import { checkOptions, isParticipant, type Participant } from "../core/index.js";

export const code = <T>(): z.ZodType<T> => z.custom<T>((value) => typeof value === "function", "expected a function");

export const participant = <T extends Participant = Participant>(expected: string): z.ZodType<T> =>
  z.custom<T>(isParticipant, `expected ${expected}`);

/** One alone stands for a list of one. */
export const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> => z.preprocess((value) => [value].flat(), z.array(item));

export const suiteContext = z.custom<CommonContext>(
  (value) => typeof (value as Partial<CommonContext> | undefined)?.prefer === "function",
  'expected all that the suite\'s body is given, as in suite("name", (context) => { ... })',
);

/** Checks the context that a pack was given. What is declared through the one that this gives is that pack's. */
export function packContext<Context extends CommonContext>(context: Context, pack: string): Context {
  checkOptions(suiteContext, context, pack);
  const named = (["handler", "invariant", "watch", "measure", "maximize"] as const).map((kind) => {
    const declare = context[kind] as (...args: unknown[]) => void;
    return [kind, (...args: unknown[]): void => context.asPack(pack, () => declare(...args))] as const;
  });
  return { ...context, ...Object.fromEntries(named) };
}

export const grouped = (count: number | bigint): string => count.toLocaleString("en-US");

/** Such as "1 ledger" or "17,280 ledgers (1 day)". */
export function span(ledgers: number): string {
  const inDays = Math.round(ledgers / 1728) / 10;
  const text = `${grouped(ledgers)} ledger${ledgers === 1 ? "" : "s"}`;
  return inDays < 1 ? text : `${text} (${inDays} day${inDays === 1 ? "" : "s"})`;
}
