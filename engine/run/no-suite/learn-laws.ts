// Plays some cases of a plan's suite, and learns the laws that they keep. Their seed is fixed, so the laws repeat.
import { dirname } from "node:path";
import { buildSuite } from "../../contract/build-suite.js";
import type { SuiteDefinition } from "../../contract/declare-suite.js";
import { type CommonContext, type Effects, type Law, portOf, type WorldPort } from "../../contract/index.js";
import type { Scaffolder } from "../../contract/scaffolder.js";
import { contractsOf, namesIn, type PlannedLaw, referenceTo, type SetupPlan } from "../../contract/set-up-plan.js";
import type { ContractsTarget } from "../../contract/target.js";
import { nameCodeFiles } from "../../contract/usual-names.js";
import type { Participant } from "../../core/chain/participant.js";
import { NO_LESSONS } from "../../core/search/rounds.js";
import { playCase } from "../../core/search/search.js";
import { emptyTally, timesEnded } from "../../core/search/tally.js";
import { tookEffect } from "../../core/suite/log.js";
import type { Suite } from "../../core/suite/suite.js";
import { isRecord, mapFields } from "../../core/values/plain-data.js";
import { lawsIn, lawText, Sampler } from "../../infer/laws/index.js";
import { FUNDS } from "../../infer/set-up/defaults.js";
import { tokenFunctionsOf } from "../../infer/tokens/index.js";
import { isAmount, mapScalars, scalarsOf } from "../../packs/arguments.js";
import { loadGenerated } from "../loader.js";
import { generatedSource } from "./generated-source.js";

const SAMPLING = "sampling";
const STRAY_TOKEN = "STRAY";
const SEED = 0;
/** Of those that are not replayed from a start. */
const STEPS_FOR_A_HANDLER = 80;
const MOST_STEPS = 1500;
/** By which the amounts of a rare call are divided. */
const DIVISORS = [3n, 7n, 13n, 29n];

type PlannedContracts = ContractsTarget & { readonly plan: SetupPlan };

interface Sampling {
  readonly sampler: Sampler;
  /** By address. */
  readonly names: ReadonlyMap<string, string>;
}

function isFungible(port: WorldPort, contract: Participant): boolean {
  const { balance, transfer } = tokenFunctionsOf(port.interfaceOf(contract));
  return transfer !== undefined && balance?.output?.kind === "integer";
}

/** A law needs several amounts to show, and chance may never get a hard call through again. */
function repeat(
  port: WorldPort,
  sampler: Sampler,
  { contract: address, function: name, args, authorizers }: Effects,
): void {
  const contract = port.contractAt(address);
  if (!contract || !scalarsOf(args).some(isAmount)) return;
  for (const divisor of DIVISORS) {
    const smaller = mapScalars(args, (value, field) => {
      const scalar = { name: field, value };
      return isAmount(scalar) ? scalar.value / divisor || scalar.value : value;
    });
    const request = { contract, function: name, args: smaller, sender: authorizers[0] };
    const effects = port.fits(request) ? port.call(request) : undefined;
    if (!effects || effects.error) continue;
    // Everyone signs in a probe, and no step could have had that.
    if (effects.authorizers.some((signer) => !authorizers.includes(signer))) return;
    sampler.add(effects, true);
  }
}

/** To be called at the end of set-up. */
function declareSampling(context: CommonContext, plan: SetupPlan): Sampling {
  const port = portOf(context.world, SAMPLING);
  const addressesOf = (some: readonly { readonly name: string }[]): string[] =>
    some.map(({ name }) => port.addresses.named(name));
  const clientsOf = (some: readonly { readonly name: string }[]): Participant[] =>
    addressesOf(some).flatMap((address) => port.contractAt(address) ?? []);
  const contracts = clientsOf(contractsOf(plan)).filter((contract) => port.codeHashOf(contract) !== undefined);
  const named = [...plan.tokens, ...contractsOf(plan)];
  const sampler = new Sampler(port, {
    contracts,
    tokens: clientsOf(named).filter((contract) => isFungible(port, contract)),
    people: addressesOf(plan.actors),
    admins: addressesOf(plan.actors.filter(({ isAdmin }) => isAdmin)),
  });
  context.invariant(SAMPLING, ({ step, before, isKnown }) => {
    for (const call of step?.calls.filter((it) => it.changedState && tookEffect(it)) ?? []) {
      const effects = port.effectsOf(call);
      if (effects && sampler.add(effects, !isKnown(SAMPLING)))
        before(() => sampler.instead(() => repeat(port, sampler, effects)));
    }
  });
  return { sampler, names: new Map(named.map(({ name }) => [port.addresses.named(name), name])) };
}

function playSample(suite: Suite, sampler: Sampler): void {
  const tally = emptyTally();
  const wanted = Math.min(STEPS_FOR_A_HANDLER * suite.handlers.length, MOST_STEPS);
  // Each case counts as a step too, or a suite whose handlers all give way would never end.
  for (let index = 0; tally.steps - tally.replayed + index < wanted; index++) {
    const costly = [...tally.handlers].filter(([, counts]) => timesEnded(counts, "over_limit") > 0);
    sampler.beginCase();
    Array.from(playCase(suite, SEED, index, { ...NO_LESSONS, costly: costly.map(([name]) => name) }, tally));
  }
}

function withReferences(value: unknown, names: Sampling["names"]): unknown {
  const name = typeof value === "string" ? names.get(value) : undefined;
  if (name !== undefined) return referenceTo(name);
  if (Array.isArray(value)) return value.map((item) => withReferences(item, names));
  return isRecord(value) ? mapFields(value, (field) => withReferences(field, names)) : value;
}

/** Whether some parameter should take only stored tokens, and the plan has no other to try it with. */
function lacksStrayToken(laws: readonly Law<string>[], { sampler, names }: Sampling, { tokens }: SetupPlan): boolean {
  const addresses = [...names].filter(([, name]) => tokens.some((it) => it.name === name)).map(([address]) => address);
  return laws.some((law) => law.kind === "listed" && addresses.every((it) => sampler.wasStored(law.contract, it)));
}

function withStrayToken(plan: SetupPlan): SetupPlan {
  if (namesIn(plan).includes(STRAY_TOKEN)) return plan;
  const holders = plan.actors.map(({ name }) => name);
  const funding = { kind: "fund", token: STRAY_TOKEN, holders, amount: FUNDS } as const;
  return { ...plan, tokens: [...plan.tokens, { name: STRAY_TOKEN }], actions: [...plan.actions, funding] };
}

/** The first file's handlers come first in a suite, and the laws must not depend on which that is. */
function inOrderOfNames(target: PlannedContracts): PlannedContracts {
  const files = nameCodeFiles([target.file, ...target.others]).sort((left, right) => (left.name < right.name ? -1 : 1));
  const first = files.find(({ name }) => contractsOf(target.plan).some(({ code }) => code === name));
  return first
    ? { ...target, file: first.path, others: files.filter((it) => it !== first).map(({ path }) => path) }
    : target;
}

export function withLaws(scaffolder: Scaffolder, target: PlannedContracts): SetupPlan {
  const { plan } = target;
  const [definition] = loadGenerated(generatedSource(scaffolder, inOrderOfNames(target))) as [SuiteDefinition];
  let sampling: Sampling | undefined;
  const body = (context: CommonContext): void => {
    definition.body(context as never);
    sampling = declareSampling(context, plan);
  };
  const overrides = { guide: false, invariant: SAMPLING };
  const { suite } = buildSuite({ ...definition, body }, dirname(target.file), overrides, () => undefined);
  const { sampler, names } = sampling as Sampling;
  playSample(suite, sampler);
  const found = lawsIn(sampler);
  const laws = found.map((law) => ({
    name: lawText(law, (text) => names.get(text) ?? text),
    law: withReferences(law, names) as PlannedLaw["law"],
  }));
  return { ...(lacksStrayToken(found, { sampler, names }, plan) ? withStrayToken(plan) : plan), laws };
}
