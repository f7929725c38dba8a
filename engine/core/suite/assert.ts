import nodeAssert from "node:assert";
import { trails } from "../checks/trail.js";
import { isSlip, SuiteError } from "../errors.js";
import { noteAssertion } from "../verdict/activity.js";

function asserting<T>(assertion: () => T): T {
  // Of the checks that run at once, only the one that asserted has decided anything.
  const trail = trails.getStore();
  if (trail) trail.hasAsserted = true;
  return noteAssertion(assertion);
}

function counted(original: typeof nodeAssert): typeof nodeAssert {
  // Left to itself, node:assert would quote this line as the expression that failed.
  const ok = (value: unknown, message?: string | Error): void => {
    if (typeof value === "function")
      throw new SuiteError("assert was given a function, which is always truthy. Give it the condition itself.");
    if (!["string", "undefined"].includes(typeof message) && !(message instanceof Error))
      throw new SuiteError("assert takes a condition and a message. To compare two values, use assert.equal.");
    asserting(() => {
      original.ok(value, message ?? "the asserted value is not truthy");
    });
  };
  // A misspelt method throws too, and must not pass for the refusal that the author had in mind.
  const throws = (code: () => unknown, ...expected: []): void => {
    let mistake: unknown;
    const watched = (): unknown => {
      try {
        return code();
      } catch (thrown) {
        if (isSlip(thrown) || thrown instanceof SuiteError) mistake = thrown;
        throw thrown;
      }
    };
    asserting(() => {
      original.throws(watched, ...expected);
    });
    if (mistake instanceof Error) throw mistake;
  };
  const wrap = (name: string, member: unknown): unknown => {
    if (name === "ok") return ok;
    if (name === "strict") return original === member ? ok : counted(nodeAssert.strict);
    if (name === "rejects" || name === "doesNotReject") {
      return () => {
        throw new SuiteError(`assert.${name} returns a promise, which a suite cannot wait for`);
      };
    }
    if (name === "throws") return throws;
    if (typeof member !== "function" || /^[A-Z]/.test(name)) return member;
    return (...args: unknown[]): unknown => asserting((): unknown => Reflect.apply(member, original, args));
  };
  const members = Object.entries(original).map(([name, member]) => [name, wrap(name, member)]);
  return Object.assign(ok, Object.fromEntries(members)) as typeof nodeAssert;
}

/** node:assert, except that Squall can tell whether an invariant used it. */
export const assert: typeof nodeAssert = counted(nodeAssert);
