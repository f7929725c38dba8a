import * as z from "zod";
import {
  addressOf,
  assert,
  attempt,
  type Call,
  checkOptions,
  type Contract,
  functionsOf,
  type LoggedStep,
  nameOf,
  type Participant,
  type SuiteContext,
  SuiteError,
} from "../../../chains/soroban/index.js";
import { code, participant, packContext } from "../../options.js";
import {
  type CallComparer,
  contentsOf,
  contrast,
  differenceOf,
  endingOf,
  type Facts,
  ttlDifferenceOf,
} from "./differences.js";
import { type Read, Views } from "./views.js";

export interface DifferentialOptions {
  readonly contract: Participant;
  /** The new code, relative to the suite's file. */
  readonly wasm: string | URL;
  /** Runs once after the upgrade, as set-up does. It is given a client with the new code's functions. */
  readonly migrate?: (upgraded: Contract) => unknown;
  /** Whether the contract must write the same entries of its own. It must by default, unless there is a `migrate`. */
  readonly storage?: boolean;
  /** Whether it must emit the same events, as it must by default. */
  readonly events?: boolean;
  /** Whether it must give entries the same TTLs, as it must by default. */
  readonly ttls?: boolean;
  /** More to compare after each step, by name. */
  readonly reads?: Readonly<Record<string, () => unknown>>;
  /** Functions that are meant to differ, such as `version`. */
  readonly accept?: readonly string[];
}

const differentialOptions = z.strictObject({
  contract: participant("a contract"),
  wasm: z.union([z.string(), z.instanceof(URL)], "expected the path of a Wasm file"),
  migrate: code<(upgraded: Contract) => unknown>().optional(),
  storage: z.boolean().optional(),
  events: z.boolean().default(true),
  ttls: z.boolean().default(true),
  reads: z.record(z.string(), code<() => unknown>()).default({}),
  accept: z.array(z.string()).default([]),
});

/** One that forgot to return its answer would be the same for ever. */
function answerOf(label: string, read: () => unknown): unknown {
  const answer = read();
  if (answer !== undefined && !(answer instanceof Promise)) return answer;
  const advice = "It must return its answer, and not be async. Put one that may be nothing in a list.";
  throw new SuiteError(
    `differential: the read "${label}" returned ${answer ? "a promise" : "nothing"}. ${advice}`,
    null,
  );
}

/** Runs each sequence on a contract's present code and on new code, and reports the first difference. */
export function differential(suite: SuiteContext, options: DifferentialOptions): void {
  const context = packContext(suite, "differential");
  const { world, invariant } = context;
  const checked = checkOptions(differentialOptions, options, "differential");
  const { contract, wasm, migrate, storage = !migrate, events, ttls, reads, accept } = checked;
  const address = addressOf(contract);
  const name = nameOf(contract);
  const functions = functionsOf(contract);
  const unknown = accept.find((accepted) => !functions.some((it) => it.name === accepted));
  if (unknown !== undefined) throw new SuiteError(`differential: ${name} has no function "${unknown}" to accept`);
  const hash = world.upload(wasm);
  if (world.wasmHash(contract)?.equals(hash))
    throw new SuiteError(`differential: ${name} already runs ${String(wasm)}, so nothing could differ`);
  let remaining = functions;
  const twin = world.twin(() => {
    const upgraded = world.upgrade(contract, hash);
    remaining = functionsOf(upgraded);
    return migrate?.(upgraded);
  });
  const aspects = { events, unwatched: new Set(storage ? [] : [address]) };
  const views = new Views(context, contract as Contract, accept);
  const named = Object.entries(reads).map(([label, read]): Read => [`"${label}"`, () => answerOf(label, read)]);
  const undecided = `none of the suite's own handlers called a function of ${name} that is compared`;

  function compareCalls(step: LoggedStep, compare: CallComparer): true | undefined {
    const calls = step.calls.filter((it) => it.twin && !(it.contract === address && accept.includes(it.function)));
    for (const call of calls) {
      const difference = compare(call, call.twin as Call, aspects);
      if (difference) assert.fail(`${nameOf(call.contract)}.${call.function} ${difference}`);
    }
    return (!views.handlers.includes(step.handler) && calls.some((it) => it.touched.includes(address))) || undefined;
  }

  function compareReads(about: unknown): void {
    for (const [label, read] of [...views.readsOf(about), ...named]) {
      const was = endingOf(attempt(read));
      const is = twin.read(() => endingOf(attempt(read)));
      if (was !== is) assert.fail(`${label} ${was} on the old code, and ${is} on the new`);
    }
  }

  function compareStart(): undefined {
    const arityOf = (all: typeof functions, wanted: string): number | undefined =>
      all.find((it) => it.name === wanted)?.inputs.length;
    const lost = functions.find((it) => !accept.includes(it.name) && arityOf(remaining, it.name) !== it.inputs.length);
    if (lost) assert.fail(`the new code has no ${name}.${lost.name} with the same number of parameters`);
    const stored = (): Facts => new Map(world.entries({ contract }).flatMap((it) => [...contentsOf(it, it.value)]));
    const difference = migrate && storage && contrast(stored(), twin.read(stored), "absent");
    if (difference) assert.fail(`the storage that the migration leaves ${difference}`);
    compareReads([views.holders(), twin.read(() => views.holders())]);
  }

  invariant(
    "same_after_upgrade",
    ({ step }) => {
      if (!step) return compareStart();
      const isDecided = compareCalls(step, differenceOf);
      compareReads([step.signers, step.calls.map(({ args }) => args)]);
      return isDecided;
    },
    { undecided },
  );
  if (!ttls) return;
  invariant(
    "same_ttls_after_upgrade",
    ({ step, log }) => {
      // Once the two have parted, their TTLs part too.
      const hasParted = (): boolean =>
        log.some(({ calls }) => calls.some((it) => it.twin && differenceOf(it, it.twin, aspects)));
      if (step)
        return compareCalls(step, (...calls) => {
          const difference = ttlDifferenceOf(...calls);
          return difference === undefined || hasParted() ? undefined : difference;
        });
      // Extending an entry whose TTL is not known changes nothing. Reading that TTL makes this inconclusive.
      return world.entries({ contract, loaded: 1 }).every(({ liveUntil }) => liveUntil >= 0);
    },
    { undecided },
  );
}
