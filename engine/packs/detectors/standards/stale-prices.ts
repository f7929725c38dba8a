// SEP-40 tells a consumer always to check the timestamp of a price. This makes the mock oracle's a year old.
import { type ChainCall, describeCall } from "../../../contract/index.js";
import { nameOf, spell } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import type { CallArguments } from "../../arguments.js";
import { stepCall, takeStep } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import type { Detector, StepRule } from "../framework/detector.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";

const YEAR = 365 * 24 * 3600;
/** In basis points. A price that counts for anything shows at one of these. */
const PRICE_MOVES = [1, 5_000, 100_000_000];
/** Any two of the mock's eight groups of unlisted assets are parted by one of these, and each group is in one. */
const UNLISTED_GROUPS = [[0, 1, 2, 3], [0, 1, 4, 5], [0, 2, 4, 6], [7]];

const oracleReadBy = ({ checked, call }: JudgedStep): string | undefined =>
  call.effects.reached.find((address) => checked.port.mockAt?.(address) === "oracle");

/** Within a probe. */
function steer({ port }: CheckedContract, oracle: string, name: string, args: CallArguments): unknown {
  const contract = port.contractAt(oracle);
  return contract && port.read({ contract, function: name, args }).value;
}

/** Within a probe: what the step's call now does to tokens and to people's records. Undefined if it is refused. */
function outcomeOf(step: JudgedStep): string | undefined {
  const { checked } = step;
  const made = checked.try(stepCall(step)).kept;
  return made && spell([made.flows.map(({ change }) => change), recordChangesIn(made, checked)]);
}

/** A stored time may be the price's own, and is no value. */
const recordChangesIn = ({ changes }: ExecutedCall, { records }: CheckedContract): bigint[] =>
  changes
    .filter((change) => change.delta !== 0n && !records.isGlobal(change) && !says(change.slot.name, "time"))
    .map(({ delta }) => delta);

function dependsOnPrices(step: JudgedStep, oracle: string, usual: string): boolean {
  const { checked, instead } = step;
  const listed = instead(() => steer(checked, oracle, "assets", {})) as readonly unknown[];
  // Two prices that move together cancel out, so each listed asset moves alone, and the others by groups.
  const moves = PRICE_MOVES.flatMap((to_bps) => [
    ...listed.map((asset) => [{ name: "move_price", args: { asset, to_bps } }]),
    ...UNLISTED_GROUPS.map((groups) => groups.map((group) => ({ name: "move_unlisted", args: { group, to_bps } }))),
  ]);
  return moves.some((calls) =>
    instead(() => {
      for (const { name, args } of calls) steer(checked, oracle, name, args);
      // A move makes the price fresh, and a contract that passes over a stale one would then act otherwise too.
      steer(checked, oracle, "go_stale", { seconds: YEAR });
      return outcomeOf(step) !== usual;
    }),
  );
}

/** Such a contract has a limit, which set-up or a step made lax. What it compares differs with the price's age. */
function looksAtTheAge(step: JudgedStep, oracle: string): boolean {
  const { checked, instead } = step;
  const { port, contract } = checked;
  const orderedAt = (seconds: number, call: () => unknown): string[] =>
    instead(() => {
      steer(checked, oracle, "go_stale", { seconds });
      const comparisons = port.operandsOf?.(call).comparisons ?? [];
      return comparisons.filter(({ isEquality }) => !isEquality).map(({ left, right }) => spell([left, right]));
    });
  const callConsumer = (): unknown => port.read({ ...stepCall(step), contract });
  // The oracle compares the timestamp too, to see how to encode it.
  const byOracle = orderedAt(YEAR, () => steer(checked, oracle, "last_timestamp", {}));
  const unrelated = new Set([...byOracle, ...orderedAt(2 * YEAR, callConsumer)]);
  return orderedAt(YEAR, callConsumer).some((comparison) => !unrelated.has(comparison));
}

const membersIn = ({ checked, call }: JudgedStep): CheckedContract[] =>
  call.effects.reached.flatMap((address) => checked.members.get(address) ?? []);

/** An average has no timestamp, and a real feed gives none when it is stale. Only a record's reader names the field. */
const readsPriceRecords = ({ port, contract }: CheckedContract): boolean => {
  const { records, constants } = port.interfaceOf(contract);
  const fields = records.flatMap((record) => record.fields.map(({ name }) => name));
  return [...fields, ...constants.texts].some((text) => text.includes("timestamp"));
};

/** A limit of zero may turn the check off. */
const storesAnAgeLimit = ({ records, contract }: CheckedContract): boolean =>
  records.slotsOf(contract).some(({ name }) => says(name, "greatest age"));

const worksOnAStalePrice =
  (step: JudgedStep, oracle: string): ExploitPlan =>
  (script) => {
    const { checked } = step;
    const [staling] = checked.port.stage.callsMadeBy(() => steer(checked, oracle, "go_stale", { seconds: YEAR }));
    const call = describeCall((staling as ChainCall | undefined) ?? script.abandon(), false);
    script.actions.push({ kind: "call", call, ending: "works" });
    takeStep(step)(script);
  };

const pricesAreFresh: StepRule = (step) => {
  const { checked, call, isPrivileged, instead } = step;
  const oracle = oracleReadBy(step);
  if (oracle === undefined || isPrivileged) return undefined;
  if (call.flows.length === 0 && recordChangesIn(call, checked).length === 0) return undefined;
  const onStale = instead(() => {
    steer(checked, oracle, "go_stale", { seconds: YEAR });
    return outcomeOf(step);
  });
  const usual = onStale === undefined ? undefined : instead(() => outcomeOf(step));
  if (usual === undefined || onStale !== usual) return true;
  const members = membersIn(step);
  if (!members.some(readsPriceRecords) || !dependsOnPrices(step, oracle, usual)) return undefined;
  if (looksAtTheAge(step, oracle)) return true;
  return {
    isCertain: call.flows.length > 0 && !members.some(storesAnAgeLimit),
    message: `${call.function} moves value by a price from ${nameOf(oracle)} that is a year old. It never compares the price's timestamp, as SEP-40 tells a consumer to.`,
    plans: [worksOnAStalePrice(step, oracle)],
  };
};

function staleSuspicions(step: JudgedStep): Suspicion[] {
  const oracle = oracleReadBy(step);
  if (oracle === undefined) return [];
  return [
    { claim: `${step.call.function} accepts a price that is a year old.`, plan: worksOnAStalePrice(step, oracle) },
  ];
}

export const PRICE_DETECTOR: Detector = {
  name: "prices_are_fresh",
  rules: [pricesAreFresh],
  suspicions: staleSuspicions,
  needs: ["storage", "payments"],
  undecided: "no user's call moved value by a price from the mock oracle",
};
