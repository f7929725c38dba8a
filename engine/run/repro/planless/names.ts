// Gives a plan the names that a repro uses, whatever the learner called them.
import { contractsOf, handlerNameOf, mainContractOf, type SetupPlan } from "../../../contract/set-up-plan.js";
import type { PlannedTarget } from "../../../contract/target.js";
import { ADMIN_NAME, TOKEN_NAMES, USER_NAMES } from "../../../contract/usual-names.js";
import { namesakeOf, namesIn, renamed, withActor, withToken } from "../../../infer/set-up/index.js";
import { evaluateFields } from "../../../repro/evaluate.js";
import type { CallNode, Repro } from "../../../repro/syntax.js";

/** Of the ways to match names that are not the usual ones. */
const MOST_MATCHINGS = 4;

const callsOf = ({ lines }: Repro): CallNode[] => lines.filter((line) => line.kind === "call");

const isAmong = (names: readonly string[], name: string): boolean => names.includes(name);

function namesUsedBy(repro: Repro): Set<string> {
  const names = new Set<string>();
  for (const { actor, handler, args } of callsOf(repro)) {
    names.add(actor.text);
    evaluateFields(args, ({ name, address }) => address === undefined && names.add(name));
    const [prefix = ""] = handler.text.split(".");
    if (isAmong(TOKEN_NAMES, prefix)) names.add(prefix);
  }
  return names;
}

/** All that the file may mean: its actors, its arguments, its suite, and the contracts whose handlers it takes. */
export const namesMeantBy = (repro: Repro): string[] => [
  ...namesUsedBy(repro),
  ...callsOf(repro).flatMap(({ handler }) => handler.text.split(/\.(?:transfer_to_)?/)),
  repro.suite?.name.text ?? "",
];

/** Users and tokens in order, the first admin, and each file's first contract. An address follows from such a name. */
function withUsualNames(target: PlannedTarget, suite: string): SetupPlan {
  const plan = { ...target.plan, starts: [], shut: [] };
  const newNames = new Map<string, string>();
  const inOrder = (all: readonly { readonly name: string }[], names: readonly string[]): void => {
    for (const [at, { name }] of all.slice(0, names.length).entries()) newNames.set(name, names[at] as string);
  };
  const users = plan.actors.filter(({ isAdmin, address }) => !isAdmin && address === undefined);
  const admins = plan.actors.filter(({ isAdmin }) => isAdmin);
  inOrder(users, USER_NAMES);
  inOrder(admins, [ADMIN_NAME]);
  if (target.kind === "snapshot") {
    const main = mainContractOf(plan, target.contracts[0] ?? "");
    if (main !== undefined) newNames.set(main, suite);
    return renamed(plan, newNames);
  }
  inOrder(plan.tokens, TOKEN_NAMES);
  const deployments = contractsOf(plan).filter((it) => it.kind === "deploy");
  for (const { name, code } of deployments)
    if (deployments.find((it) => it.code === code)?.name === name) newNames.set(name, code);
  return renamed(plan, newNames);
}

/** Each maps spare names to missing ones. A missing name may be left without a match. */
function* matchings(missing: readonly string[], spare: readonly string[]): Generator<Map<string, string>> {
  const [name, ...rest] = missing;
  if (name === undefined) {
    yield new Map();
    return;
  }
  const candidates = spare.map((it) => ({ name: it }));
  const likeliest = namesakeOf(name, candidates)?.name ?? [];
  for (const match of new Set([likeliest, spare].flat())) {
    const left = spare.filter((it) => it !== match);
    for (const others of matchings(rest, left)) yield others.set(match, name);
  }
  yield* matchings(rest, spare);
}

function withMissingNames(plan: SetupPlan, used: ReadonlySet<string>): SetupPlan {
  let whole = plan;
  const present = namesIn(plan);
  for (const name of [...used].filter((it) => !present.includes(it)))
    whole = isAmong(TOKEN_NAMES, name)
      ? withToken(whole, name)
      : withActor(whole, { name, isAdmin: name === ADMIN_NAME });
  return whole;
}

/** A handler that only an admin may take would not let the file's actor take it, though the contract might. */
function withStepsAllowed(plan: SetupPlan, repro: Repro, main: string | undefined): SetupPlan {
  const calls = callsOf(repro);
  const usage = plan.usage.map((it) => {
    const handler = handlerNameOf(it.contract, it.function, main);
    const isBarred = calls.some((call) => call.handler.text === handler && call.actor.text !== it.signingAdmins[0]);
    return isBarred && it.signingParameters.length === 0 ? { ...it, signingAdmins: [] } : it;
  });
  return { ...plan, usage };
}

/** The same plan under each naming that has all the file's names, the likeliest first. */
export function namingsFor(target: PlannedTarget, repro: Repro): SetupPlan[] {
  const suite = repro.suite?.name.text ?? "";
  const usual = withUsualNames(target, suite);
  const used = namesUsedBy(repro);
  const present = namesIn(usual);
  const missing = [...used].filter((it) => !isAmong([...present, ...USER_NAMES, ...TOKEN_NAMES, ADMIN_NAME], it));
  const isSpare = (name: string): boolean => !used.has(name) && !isAmong([...USER_NAMES, ADMIN_NAME], name);
  const spare = [...usual.actors, ...usual.standIns, ...usual.mocks].map(({ name }) => name).filter(isSpare);

  const namings: SetupPlan[] = [];
  for (const matching of matchings(missing.slice(0, MOST_MATCHINGS), spare)) {
    namings.push(renamed(usual, matching));
    if (namings.length === MOST_MATCHINGS) break;
  }
  const [likeliest = usual] = namings;
  // The file's admin may have held powers that this plan shares out.
  const spareAdmins = likeliest.actors.filter(({ name, isAdmin, address }) => isAdmin && !address && isSpare(name));
  namings.push(renamed(likeliest, new Map(spareAdmins.map(({ name }) => [name, ADMIN_NAME]))));
  // Its tokens may have been passed the other way round.
  const tokens = likeliest.tokens.filter(({ address }) => address === undefined).map(({ name }) => name);
  namings.push(renamed(likeliest, new Map(tokens.map((name, at) => [name, tokens.at(-1 - at) ?? name]))));
  return namings.map((plan) => withStepsAllowed(withMissingNames(plan, used), repro, suite));
}
