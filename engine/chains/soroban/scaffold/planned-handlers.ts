// Which handlers a suite that Squall writes has, and what it knows of each.
import { type FunctionUsage, handlerNameOf, isDelegated } from "../../../contract/set-up-plan.js";
import { isInitializerName } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { formOf } from "../interface.js";
import { SEP41 } from "../sep41.js";
import type { FunctionEntry } from "../spec/entries.js";
import type { Wasm } from "../wasm-file.js";
import { handled, isLikelyAView, stateChanging } from "./functions.js";
import { isAsset, type SuiteContract, type SuiteSubject, tokensOf } from "./suite-contracts.js";

const LESSER = 0.4;
const LEAST = 0.1;

/** What a run needs of a function in order to hold. One that may be a view need only succeed. */
export type Demand = "change" | "success" | "spent" | "auxiliary" | "delegated";

export interface FunctionHandler extends Omit<FunctionUsage, "isSpent" | "changesState"> {
  readonly name: string;
  readonly demand: Demand;
  readonly weight: number;
  /** Why the learner could not get it to take effect. */
  readonly shut: string | undefined;
  /** The parameters for which no step can make up a value. */
  readonly undrawable: readonly string[];
}

/** It sends tokens straight to a contract. */
export interface DonationHandler {
  readonly name: string;
  readonly token: string;
  readonly to: string;
  readonly weight: number;
}

function weightOf(entry: FunctionEntry, wasm: Wasm, demand: Demand, isAdmins: boolean): number {
  const { name } = entry;
  // An admin's wild setting can spoil the rest of a case.
  if (demand === "success" || (isAdmins && says(name, "rare for an admin"))) return LEAST;
  if (isAdmins && says(name, "occasional for an admin")) return LESSER;
  // A token's own functions are seldom where the bugs of a larger contract are.
  const isBoilerplate = Object.hasOwn(SEP41, name) && stateChanging(wasm).length > Object.keys(SEP41).length + 2;
  return isBoilerplate ? LESSER : 1;
}

function functionHandler(entry: FunctionEntry, contract: SuiteContract, subject: SuiteSubject): FunctionHandler {
  const { plan, main } = subject;
  const { wasm, initializers } = contract;
  const called = { contract: contract.name, function: entry.name };
  const isIts = (it: typeof called): boolean => it.contract === called.contract && it.function === called.function;
  const usage = plan.usage.find(isIts);
  const shut = plan.shut.find(isIts)?.reason;

  function demandOf(): Demand {
    if (usage?.isSpent || (initializers?.includes(entry.name) ?? isInitializerName(entry.name))) return "spent";
    // An asset's code is the network's own, and is not under test.
    if (contract !== main && isAsset(wasm)) return "auxiliary";
    if (isDelegated(plan, called)) return "delegated";
    return isLikelyAView(entry, wasm) && !usage?.changesState && shut === undefined ? "success" : "change";
  }

  // A plan may be older than the code, so it may name parameters that are gone.
  const present = (names: readonly string[] = []): string[] =>
    names.filter((name) => entry.inputs.some((input) => input.name === name));
  const signingAdmins = usage?.signingAdmins ?? [];
  const isAdmins = plan.actors.some(({ name, isAdmin }) => isAdmin && signingAdmins.includes(name));
  const onlyCaller = subject.contracts.find(({ name, isDeployed }) => isDeployed && name === usage?.onlyCaller)?.name;
  const demand = demandOf();
  // A Val that is left out is an empty one.
  const undrawable = entry.inputs.filter(
    ({ type }) => wasm.spec.shapeOf(type).kind !== "val" && !subject.isDrawable(formOf(type, wasm.spec)),
  );
  return {
    ...called,
    name: handlerNameOf(contract.name, entry.name, main.name),
    signingParameters: present(usage?.signingParameters),
    signingAdmins,
    tokenParameters: present(usage?.tokenParameters),
    onlyCaller,
    demand,
    // Such a function is expected to refuse every actor.
    weight: onlyCaller === undefined ? weightOf(entry, wasm, demand, isAdmins) : LEAST,
    shut,
    undrawable: undrawable.map(({ name }) => name),
  };
}

export const functionHandlersOf = (contract: SuiteContract, subject: SuiteSubject): FunctionHandler[] =>
  handled(contract.wasm).map((entry) => functionHandler(entry, contract, subject));

export function donationHandlersOf({ name: to, wasm }: SuiteContract, subject: SuiteSubject): DonationHandler[] {
  const movesTokens = [...wasm.exports.values()].some(({ calls }) => calls);
  if (!movesTokens) return [];
  const { assets } = tokensOf(subject);
  const weight = Math.max(0.01, Math.round((LESSER / assets.length) * 100) / 100);
  // An asset that has handlers has one of its own named `transfer`.
  const hasHandlers = (token: string): boolean => subject.contracts.some(({ name }) => name === token);
  return assets.map((token) => {
    const suffix = to === subject.main.name && !hasHandlers(token) ? "" : `_to_${to}`;
    return { name: `${token}.transfer${suffix}`, token, to, weight };
  });
}
