// Checks on what a handler's functions return.
import type { Arbitrary } from "fast-check";
import { SuiteError } from "../errors.js";
import { type Fields, isRecord } from "../values/plain-data.js";
import { findUnspellable } from "../values/spell.js";
import type { Handler } from "./suite.js";
import { rejectPromise } from "../synchronous.js";
import { brief } from "../validate.js";

export function requireBoolean(result: unknown, { label, location }: Handler): boolean {
  if (typeof result === "boolean") return result;
  rejectPromise(result, `\`when\` of ${label}`, location);
  throw new SuiteError(`\`when\` of ${label} returned ${brief(result)}, not a boolean`, location);
}

export function requireArbitrary(result: unknown, { label, location }: Handler): Arbitrary<Fields> {
  // Not instanceof: a library of generators may bring its own copy of fast-check.
  if (typeof (result as Arbitrary<Fields> | undefined)?.generate === "function") return result as Arbitrary<Fields>;
  rejectPromise(result, `\`args\` of ${label}`, location);
  throw new SuiteError(`\`args\` of ${label} must return an arbitrary, such as fc.record({ ... })`, location);
}

export function requireSpellable(args: unknown, { label, location }: Handler): void {
  if (!isRecord(args)) {
    throw new SuiteError(
      `\`args\` of ${label} drew ${brief(args)}. It must draw a record: use fc.record({ ... }).`,
      location,
    );
  }
  for (const name of Object.keys(args)) {
    const found = findUnspellable(args[name]);
    if (!found) continue;
    const message = `argument "${name}" of ${label} holds ${brief(found.part)}, which a repro cannot spell`;
    throw new SuiteError(`${message}. Draw plain data, and build the rest in \`call\`.`, location);
  }
}
