// The smallest parts of a report.
import * as z from "zod";

export const count = z.int().nonnegative();
export const integer = z.string().regex(/^-?\d+$/);
export const value = z.unknown().meta({
  description:
    "A value as JSON: an address is its strkey, bytes are 0x and hex, a map is a list of pairs, an absent value " +
    "is null, and an integer past 2^53 is a decimal string.",
});
export const named = z.record(z.string(), value);
export const spelled = z.string().meta({ description: "A value spelled with its type, such as 100n, 0x01 or alice." });
export const strkey = z.string();
export const location = z.object({ file: z.string(), line: count }).meta({ id: "location" });
export const gap = z.object({ ledgers: count, seconds: count });
export const timestamp = z.union([count, z.string().regex(/^\d+$/)]);

export type SourceLocation = z.infer<typeof location>;
