// The suite that `squall init` writes, and that a bare Wasm runs.
import { type Blueprint, type Deployment, isDeployed } from "../learn/blueprint.js";
import { isToken, SEP41 } from "../sep41.js";
import type { Field, FunctionEntry } from "../spec/entries.js";
import type { Wasm } from "../wasm-file.js";
import { canDraw, stateChanging } from "./functions.js";
import { SetUpSource } from "./set-up-source.js";
import { suiteFile } from "./suite-file.js";
import { asKey, asMember, quote } from "./source-text.js";
import { type ContractLayout, PACKS, Spelling } from "./spelling.js";

const [LESSER, LEAST] = [0.4, 0.1];

function weightOf({ name, outputs }: FunctionEntry, wasm: Wasm, isTarget: boolean, isAdmins: boolean): number {
  const { writes, requiresAuth } = wasm.exports.get(name) ?? {};
  const isLikelyAView = !writes && !requiresAuth && outputs.length > 0;
  // An admin's wild setting can spoil the rest of a case.
  if (isLikelyAView || (isAdmins && /^(renounce|pause|upgrade)/.test(name))) return LEAST;
  if (isAdmins && /^(set|update|transfer|freeze|propose)/.test(name)) return LESSER;
  // A token's own functions are seldom where the bugs of a larger contract are.
  const isBoilerplate = Object.hasOwn(SEP41, name) && stateChanging(wasm).length > Object.keys(SEP41).length + 2;
  return isTarget && !isBoilerplate ? 1 : LESSER;
}

function handlerSource(
  entry: FunctionEntry,
  { name, wasm }: Deployment,
  blueprint: Blueprint,
  spelling: Spelling,
): string[] {
  const { parameters = [], roles = [], tokenParameters = [], works } = blueprint.usage.get(name)?.get(entry.name) ?? {};
  const [contract, isTarget, [caller, ...cosigners]] = [
    spelling.variable(name),
    name === blueprint.target.name,
    parameters,
  ];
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
  const weight = weightOf(entry, wasm, isTarget, roles.length > 0);
  const fixed = [
    ...parameters.slice(0, 1).map((it) => `${asKey(it)}: actor`),
    ...tokenParameters.map((it) => `${asKey(it)}: oneOf(tokens)`),
  ];
  const given = fixed.length > 0 ? `, { ${fixed.join(", ")} }` : "";
  return [
    `handler(${quote(isTarget ? entry.name : `${name}.${entry.name}`)}, {`,
    `  actors: ${actors},`,
    ...(isTarget && works && weight === 1 ? [] : [`  ${isTarget ? "optional" : "auxiliary"}: true,`]),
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

function donationSource({ target, tokens }: Blueprint, spelling: Spelling): string[] {
  const movesTokens = [...target.wasm.exports.values()].some(({ calls }) => calls);
  const to = spelling.variable(target.name);
  return (movesTokens ? tokens : []).flatMap(({ name }) => [
    "",
    `handler(${quote(`${name}.transfer`)}, {`,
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

/** @param layouts By the contract's name. */
export function writeSuiteSource(
  blueprint: Blueprint,
  layouts: ReadonlyMap<string, ContractLayout>,
  prologueOf = (spelling: Spelling): Prologue => new SetUpSource(blueprint, spelling),
): string {
  const { target, standIns, deployments } = blueprint;
  const spelling = new Spelling(layouts);
  const contract = spelling.variable(target.name);
  const setUp = prologueOf(spelling);
  const { upgrade } = setUp;
  const present = deployments.filter((it) => isDeployed(it) || it.name === target.name);
  const others = [...present.map(({ name }) => name).filter((name) => name !== target.name), ...standIns.keys()];
  const contracts =
    others.length > 0 ? `, contracts: [${others.map((name) => spelling.variable(name)).join(", ")}]` : "";
  const handlers = present
    .toSorted((left, right) => Number(right.name === target.name) - Number(left.name === target.name))
    .flatMap((it) => stateChanging(it.wasm).flatMap((entry) => ["", ...handlerSource(entry, it, blueprint, spelling)]));
  const packs = PACKS.filter((pack) => pack !== "tokenChecks" || isToken(target.wasm.spec));
  const body = [
    "const { world, handler, invariant, configure } = context;",
    "// The arguments are arbitrary, so a trap or a call that is too costly is only a refusal.",
    'configure({ panics: "reject", overLimit: "reject", advance: advance.oneOf(0, advance.aimed()) });',
    "",
    ...setUp.lines,
    "",
    `const tokens = [${setUp.tokens.join(", ")}];`,
    `const live = liveArguments(world, { actors: everyone, tokens${contracts} });`,
    "",
    "// A run may hold although an `optional` handler never succeeds. Take that off each one that must.",
    ...handlers.slice(1),
    ...donationSource(blueprint, spelling),
    "",
    '// To accept what one of these reports, give it { ...checked, accept: ["the_function"] }.',
    `const checked = { contracts: ${contract}, actors: everyone, admins, tokens };`,
    ...packs.map((pack) => `${pack}(context, checked);`),
    ...(upgrade === undefined ? [] : [`differential(context, { contract: ${contract}, ${upgrade} });`]),
    "",
    "// Those know nothing of what the contract is for. Say here what else must always hold.",
    `// ${sampleInvariant(target.wasm, contract)}`,
  ];
  return suiteFile(target.name, body, [...packs, ...(upgrade === undefined ? [] : ["differential"])], present, layouts);
}
