import type { MutationReport } from "../../engine/index.js";
import { built } from "../support/project.js";

const SOURCE = built("test/contracts/pair/lib.rs").toString().split("\n");

/** The one line of the pair's source that has this text. */
export function lineOf(text: string): number {
  const lines = SOURCE.flatMap((line, at) => (line.includes(text) ? at + 1 : []));
  if (lines.length !== 1) throw new Error(`${lines.length} lines have ${text}`);
  return lines[0];
}

export const mutantsAt = <T extends Pick<MutationReport["mutants"][number], "location">>(
  all: readonly T[],
  text: string,
) => all.filter(({ location }) => location?.file.endsWith("lib.rs") && location.line === lineOf(text));

/** It keeps the pool's books, and says nothing of prices or limits. */
export const pairSuite = (more = "") => `import { amount, assert, fc, suite } from "squall-fuzz";
suite("pair", ({ world, handler, invariant, configure }) => {
  configure({ cases: 24, steps: [1, 8] });
  const users = world.actors("alice", "bob");
  const [a, b] = ["A", "B"].map((code) => world.asset(code).fund(users, 10n ** 12n));
  const pair = world.deploy("pair", "./pair.wasm", { token_a: a, token_b: b });
  pair.deposit({ user: users[0], a: 1_000_000n, b: 2_000_000n });
  const some = () => amount(1n, 100_000n);
  handler("deposit", { actors: users, args: () => fc.record({ a: some(), b: some() }), call: (user, args) => pair.deposit({ user, ...args }) });
  handler("swap", {
    actors: users,
    args: () => fc.record({ amount: some(), min_out: some() }),
    call: (user, args) => pair.swap({ user, ...args, deadline: 2n ** 60n }),
  });
  handler("withdraw", {
    actors: users,
    args: (user) => fc.record({ shares: amount(1n, pair.shares({ user }) / 10n), min_a: some(), min_b: some() }),
    call: (user, args) => pair.withdraw({ user, ...args }),
  });
  invariant("reserves are held", () => pair.reserves()[0] === a.balance({ id: pair }) && pair.reserves()[1] === b.balance({ id: pair }));
  invariant("the supply is no less than nothing", () => pair.supply() >= 0n);
  ${more}
});
`;

export const PRICES_AND_LIMITS = `
  const made = (step, name) => step?.handler === name && step.outcome.kind === "success";
  invariant("the fee is paid", ({ step, before }) => {
    if (!made(step, "swap")) return;
    const [was, is] = [before(() => pair.reserves()), pair.reserves()];
    assert((is[0] * 10_000n - step.args.amount * 30n) * is[1] >= was[0] * was[1] * 10_000n);
  });
  invariant("shares keep their worth", ({ step, before }) => {
    if (!made(step, "deposit")) return;
    const [was, supply] = before(() => [pair.reserves(), pair.supply()]);
    assert(pair.reserves().every((reserve, at) => reserve * supply >= was[at] * pair.supply()));
  });
  invariant("a swap keeps its limit", ({ step }) => (made(step, "swap") ? step.outcome.value >= step.args.min_out : undefined));
  invariant("a withdrawal keeps both limits", ({ step }) =>
    made(step, "withdraw") ? step.outcome.value[0] >= step.args.min_a && step.outcome.value[1] >= step.args.min_b : undefined);
`;

export const pairFiles = (more?: string) => ({
  "pair.wasm": built("test/contracts/pair.wasm"),
  "pair.squall.ts": pairSuite(more),
});
