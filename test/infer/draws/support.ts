// Draws the arguments of a contract on the in-memory chain, in a state that a test has set up.
import assert from "node:assert/strict";
import fc from "fast-check";
import type { Form } from "../../../engine/contract/index.js";
import { liveArguments } from "../../../engine/infer/values/index.js";
import { buildInMemory, type Key, type MemoryFunction, tokenCode } from "../../support/memory-chain/index.js";

export const READ = { access: "read", signers: undefined, calls: undefined } as const;

/** A stored struct. */
export const struct = (fields: object) => new Map(Object.entries(fields));

/** A function that accepts anything, and changes the state without storing its arguments. */
export const accepting = (inputs: Record<string, Form>, result?: unknown): MemoryFunction => ({
  inputs,
  run(env) {
    env.set("calls", (env.get("calls") ?? 0) + 1);
    return result;
  },
});

export interface Scene {
  /** Those of `act`, whose arguments are drawn with alice as the actor. */
  readonly inputs: Record<string, Form>;
  readonly functions?: Record<string, MemoryFunction>;
  /** What the contract holds, and what another one does. */
  readonly stored?: (all: any) => [Key, unknown][];
  readonly storedElsewhere?: (all: any) => [Key, unknown][];
  readonly setUp?: (all: any) => void;
  readonly given?: (all: any) => object;
}

/** There are two actors, four tokens from `a` to `d`, the `contract` and an `other`. */
export function staged({ inputs, functions, stored, storedElsewhere, setUp, given }: Scene) {
  let all: any;
  const { suite } = buildInMemory(({ world }) => {
    const [alice, bob] = world.actors("alice", "bob");
    const tokens = ["a", "b", "c", "d"].map((name) => world.deploy(name, tokenCode()));
    const [a, b, c, d] = tokens;
    all = { world, alice, bob, a, b, c, d, tokens };
    const holding = (items: Scene["stored"]) => ({
      construct: { run: (env: any) => items?.(all).forEach(([key, value]) => env.set(key, value)) },
      functions: { act: accepting(inputs), ...functions },
    });
    all.contract = world.deploy("contract", holding(stored));
    all.other = world.deploy("other", holding(storedElsewhere));
    setUp?.(all);
    all.live = liveArguments(world, { actors: [alice, bob], tokens, contracts: [all.other] });
  });
  const { stage } = suite;
  const arbitrary = () => all.live(all.contract, "act", all.alice, given?.(all));
  const draw = (numRuns = 300): any[] => stage.within(READ, () => fc.sample(arbitrary(), { seed: 1, numRuns }));
  return { ...all, stage, arbitrary, draw };
}

/** Each line says what some draws are like, and between which percentages their share must lie. */
export function assertShares(draws: any[], table: [string, (args: any) => boolean, least: number, most: number][]) {
  const strays = table.flatMap(([what, holds, least, most]) => {
    const percent = (100 * draws.filter(holds).length) / draws.length;
    return percent >= least && percent <= most ? [] : `${what}: ${percent.toFixed(1)}%`;
  });
  assert.deepEqual(strays, []);
}
