// The suite that `squall init` writes, and that a bare Wasm runs.
import { type Blueprint, type Deployment, isDeployed } from "../learn/blueprint.js";
import { isInitializerName } from "../../../infer/words/meaning.js";
import { isAnyToken, SEP41 } from "../sep41.js";
import type { Field, FunctionEntry } from "../spec/entries.js";
import type { Wasm } from "../wasm-file.js";
import { canDraw, handled, isLikelyAView, stateChanging } from "./functions.js";
import { contextLine, onceDeployed, SetUpSource } from "./set-up-source.js";
import { suiteFile } from "./suite-file.js";
import { asKey, asMember, quote } from "./source-text.js";
import { type ContractLayout, PACKS, Spelling } from "./spelling.js";
import { says } from "../../../infer/words/says.js";

const LESSER = 0.4;
const LEAST = 0.1;

function weightOf(entry: FunctionEntry, wasm: Wasm, isAdmins: boolean): number {
  const { name } = entry;
  // An admin's wild setting can spoil the rest of a case.
  if (isLikelyAView(entry, wasm) || (isAdmins && says(name, "rare for an admin"))) return LEAST;
  if (isAdmins && says(name, "occasional for an admin")) return LESSER;
  // A token's own functions are seldom where the bugs of a larger contract are.
  const isBoilerplate = Object.hasOwn(SEP41, name) && stateChanging(wasm).length > Object.keys(SEP41).length + 2;
  return isBoilerplate ? LESSER : 1;
}

/** A contract from a snapshot has no openings, and was initialised before that was taken. */
function isSpent({ name }: FunctionEntry, { openings }: Deployment): boolean {
  return openings.length > 0 ? openings.some((it) => it.function === name) : isInitializerName(name);
}

/** What a run needs of a function in order to hold. One that may be a view need only succeed. */
function demandOn(entry: FunctionEntry, deployment: Deployment, isTarget: boolean): string[] {
  if (isSpent(entry, deployment)) return ["  spent: true,"];
  // An asset's code is the network's own, and is not under test.
  if (!isTarget && deployment.wasm.code.length === 0) return ["  auxiliary: true,"];
  return isLikelyAView(entry, deployment.wasm) ? [] : ["  changesState: true,"];
}

function handlerSource(
  entry: FunctionEntry,
  deployment: Deployment,
  blueprint: Blueprint,
  spelling: Spelling,
): string[] {
  const { name, wasm } = deployment;
  const { parameters = [], roles = [], tokenParameters = [] } = blueprint.usage.get(name)?.get(entry.name) ?? {};
  const contract = spelling.variable(name);
  const isTarget = name === blueprint.target.name;
  const [caller, ...cosigners] = parameters;
  const named = roles.map((role) => spelling.variable(role));
  const actors = caller === undefined ? (named.shift() ?? "everyone") : "everyone";
  const signers = [...named, ...cosigners.map((it) => `args${asMember(it)}`)];
  const token = spelling.variable(blueprint.tokens[0]?.name ?? "");
  const undrawn = entry.inputs.filter((it) => !canDraw(it, wasm.spec));
  const isVal = ({ type }: Field): boolean => wasm.spec.shapeOf(type).kind === "val";
  const opaque = undrawn.map(
    (it) => `${asKey(it.name)}: ${isVal(it) ? `encode(${token}, "()", undefined)` : "undefined as never"}`,
  );
  const hasArgs = entry.inputs.length > opaque.length;
  const passed =
    opaque.length > 0 ? `{ ${[...(hasArgs ? ["...args"] : []), ...opaque].join(", ")} }` : hasArgs ? "args" : "";
  const weight = weightOf(entry, wasm, roles.length > 0);
  const fixed = [
    ...parameters.slice(0, 1).map((it) => `${asKey(it)}: actor`),
    ...tokenParameters.map((it) => `${asKey(it)}: oneOf(tokens)`),
  ];
  const given = fixed.length > 0 ? `, { ${fixed.join(", ")} }` : "";
  return [
    `handler(${quote(isTarget ? entry.name : `${name}.${entry.name}`)}, {`,
    `  actors: ${actors},`,
    ...demandOn(entry, deployment, isTarget),
    ...(weight < 1 ? [`  weight: ${weight},`] : []),
    ...(undrawn.every(isVal)
      ? []
      : [
          "  // Squall cannot make up one of its arguments. Give it below, and remove this line.",
          "  when: () => false,",
        ]),
    ...(hasArgs ? [`  args: (actor) => live(${contract}, ${quote(entry.name)}, actor${given}),`] : []),
    ...(signers.length > 0
      ? [`  signers: (${cosigners.length > 0 ? "_, args" : ""}) => [${signers.join(", ")}],`]
      : []),
    `  call: (${hasArgs ? "_, args" : ""}) => ${contract}${asMember(entry.name)}(${passed}),`,
    "});",
  ];
}

function donationSource(deployment: Deployment, { target, tokens }: Blueprint, spelling: Spelling): string[] {
  const movesTokens = [...deployment.wasm.exports.values()].some(({ calls }) => calls);
  const to = spelling.variable(deployment.name);
  const suffix = deployment.name === target.name ? "" : `_to_${deployment.name}`;
  return (movesTokens ? tokens : []).flatMap(({ name }) => [
    "",
    `handler(${quote(`${name}.transfer${suffix}`)}, {`,
    "  actors: everyone,",
    "  auxiliary: true,",
    `  weight: ${Math.round((LESSER / tokens.length) * 100) / 100},`,
    "  args: () => fc.record({ amount: amount(1n, 10n ** 12n) }),",
    `  call: (from, args) => ${spelling.variable(name)}.transfer({ from, to: ${to}, ...args }),`,
    "});",
  ]);
}

function sampleInvariant({ spec }: Wasm, contract: string): string {
  const total = spec.callable.find(
    ({ name, inputs, outputs }) => spec.views.includes(name) && inputs.length === 0 && outputs[0] === "i128",
  );
  return total
    ? `invariant("never negative", () => ${contract}${asMember(total.name)}() >= 0n);`
    : `invariant("what must hold", () => /* read ${contract}, and compare */);`;
}

/** A suite's set-up. It declares `everyone` and `admins`. */
export interface Prologue {
  readonly lines: readonly string[];
  /** The variables of the tokens that the target deals in. */
  readonly tokens: readonly string[];
  /** The options of the differential pack but `contract`, as source, if there is new code to compare. */
  readonly upgrade?: string;
}

/** Each pack is applied once, to all the contracts that it fits. */
function checksSource(judged: readonly Deployment[], spelling: Spelling): { lines: string[]; packs: string[] } {
  const listOf = (all: readonly Deployment[]): string => {
    const variables = all.map(({ name }) => spelling.variable(name)).join(", ");
    if (!all.every(isDeployed)) return `[${variables}].filter((it) => it !== undefined)`;
    return all.length > 1 ? `[${variables}]` : variables;
  };
  const tokens = judged.filter(({ wasm }) => isAnyToken(wasm.spec));
  const packs = PACKS.filter((pack) => pack !== "tokenChecks" || tokens.length > 0);
  const apply = (pack: string): string => {
    const own = pack === "tokenChecks" ? tokens : judged;
    const call = `${pack}(context, ${own.length < judged.length ? `{ ...checked, contracts: ${listOf(own)} }` : "checked"});`;
    return own.some(isDeployed) ? call : `if (${own.map(({ name }) => spelling.variable(name)).join(" ?? ")}) ${call}`;
  };
  const lines = [
    '// To accept what one of these reports, give it { ...checked, accept: ["the_function"] }.',
    `const checked = { contracts: ${listOf(judged)}, actors: everyone, admins, tokens };`,
    ...packs.map(apply),
  ];
  return { lines, packs };
}

/** @param layouts By the contract's name. */
export function writeSuiteSource(
  blueprint: Blueprint,
  layouts: ReadonlyMap<string, ContractLayout>,
  prologueOf = (spelling: Spelling): Prologue => new SetUpSource(blueprint, spelling),
): string {
  const { target, standIns } = blueprint;
  const isTarget = ({ name }: Deployment): boolean => name === target.name;
  const spelling = new Spelling(layouts);
  const contract = spelling.variable(target.name);
  const setUp = prologueOf(spelling);
  const { upgrade } = setUp;
  const deployments = blueprint.deployments.toSorted((left, right) => Number(isTarget(right)) - Number(isTarget(left)));
  const named = deployments.filter((it) => isDeployed(it) && (!isTarget(it) || deployments.length > 1));
  const others = [...named.map(({ name }) => name), ...standIns.keys()];
  const contracts =
    others.length > 0 ? `, contracts: [${others.map((name) => spelling.variable(name)).join(", ")}]` : "";
  const handlers = deployments.flatMap((it) => {
    const own = handled(it.wasm).flatMap((entry) => ["", ...handlerSource(entry, it, blueprint, spelling)]);
    const lines = [...own, ...donationSource(it, blueprint, spelling)].slice(1);
    return lines.length > 0 ? ["", ...onceDeployed(it, spelling, lines)] : [];
  });
  const checks = checksSource(
    deployments.filter((it) => isTarget(it) || it.wasm.code.length > 0),
    spelling,
  );
  const body = [
    contextLine(blueprint, ["world", "handler", "invariant", "configure"]),
    "// The arguments are arbitrary, so a trap or a call that is too costly is only a refusal.",
    'configure({ panics: "reject", overLimit: "reject", advance: advance.oneOf(0, advance.aimed()) });',
    "",
    ...setUp.lines,
    "",
    `const tokens = [${setUp.tokens.join(", ")}];`,
    `const live = liveArguments(world, { actors: everyone, tokens${contracts} });`,
    "",
    "// A run holds only if each of these succeeds, and changes the state where it says so. One that is `spent` need not.",
    ...handlers.slice(1),
    "",
    ...checks.lines,
    ...(upgrade === undefined ? [] : [`differential(context, { contract: ${contract}, ${upgrade} });`]),
    "",
    "// Those know nothing of what the contract is for. Say here what else must always hold.",
    `// ${sampleInvariant(target.wasm, contract)}`,
  ];
  const packs = [...checks.packs, ...(upgrade === undefined ? [] : ["differential"])];
  return suiteFile(target.name, body, packs, deployments, layouts);
}
