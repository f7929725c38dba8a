// The handlers of a suite that Squall writes.
import { type FunctionUsage, handlerNameOf } from "../../../contract/set-up-plan.js";
import { isInitializerName } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { formOf } from "../interface.js";
import { SEP41 } from "../sep41.js";
import type { Field, FunctionEntry } from "../spec/entries.js";
import type { Wasm } from "../wasm-file.js";
import { handled, isLikelyAView, stateChanging } from "./functions.js";
import { asKey, asMember, quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";
import { isAsset, type SuiteContract, type SuiteSubject, tokensOf } from "./suite-contracts.js";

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

/** What a run needs of a function in order to hold. One that may be a view need only succeed. */
function demandOn(entry: FunctionEntry, contract: SuiteContract, { plan, main }: SuiteSubject): string[] {
  const { name, wasm, initializers } = contract;
  const isIts = (it: Pick<FunctionUsage, "contract" | "function">): boolean =>
    it.contract === name && it.function === entry.name;
  const usage = plan.usage.find(isIts);
  if (usage?.isSpent || (initializers?.includes(entry.name) ?? isInitializerName(entry.name)))
    return ["  spent: true,"];
  // An asset's code is the network's own, and is not under test.
  if (contract !== main && isAsset(wasm)) return ["  auxiliary: true,"];
  const isView = isLikelyAView(entry, wasm) && !usage?.changesState && !plan.shut.some(isIts);
  return isView ? [] : ["  changesState: true,"];
}

/** A plan may be older than the code, so it may name parameters that are gone. */
function usageOf(
  entry: FunctionEntry,
  contract: string,
  all: readonly FunctionUsage[],
): Omit<FunctionUsage, "contract" | "function"> {
  const usage = all.find((it) => it.contract === contract && it.function === entry.name);
  const present = (names: readonly string[] = []): string[] =>
    names.filter((name) => entry.inputs.some((input) => input.name === name));
  return {
    signingParameters: present(usage?.signingParameters),
    signingAdmins: usage?.signingAdmins ?? [],
    tokenParameters: present(usage?.tokenParameters),
  };
}

function handlerSource(
  entry: FunctionEntry,
  contract: SuiteContract,
  subject: SuiteSubject,
  spelling: Spelling,
): string[] {
  const { name, wasm } = contract;
  const { signingParameters, signingAdmins, tokenParameters } = usageOf(entry, name, subject.plan.usage);
  const client = spelling.variable(name);
  const [caller, ...cosigners] = signingParameters;
  const admins = signingAdmins.map((admin) => spelling.variable(admin));
  const actors = caller === undefined ? (admins.shift() ?? "everyone") : "everyone";
  const signers = [...admins, ...cosigners.map((it) => `args${asMember(it)}`)];
  const undrawn = entry.inputs.filter((it) => !subject.isDrawable(formOf(it.type, wasm.spec)));
  const isVal = ({ type }: Field): boolean => wasm.spec.shapeOf(type).kind === "val";
  const opaque = undrawn.map(
    (it) => `${asKey(it.name)}: ${isVal(it) ? `encode(${client}, "()", undefined)` : "undefined as never"}`,
  );
  const hasArgs = entry.inputs.length > opaque.length;
  let passed = hasArgs ? "args" : "";
  if (opaque.length > 0) passed = `{ ${[...(hasArgs ? ["...args"] : []), ...opaque].join(", ")} }`;
  const weight = weightOf(entry, wasm, signingAdmins.length > 0);
  const fixed = [
    ...(caller === undefined ? [] : [`${asKey(caller)}: actor`]),
    ...tokenParameters.map((it) => `${asKey(it)}: oneOf(tokens)`),
  ];
  const given = fixed.length > 0 ? `, { ${fixed.join(", ")} }` : "";

  const lines = [
    `handler(${quote(handlerNameOf(name, entry.name, subject.main.name))}, {`,
    `  actors: ${actors},`,
    ...demandOn(entry, contract, subject),
  ];
  if (weight < 1) lines.push(`  weight: ${weight},`);
  if (!undrawn.every(isVal))
    lines.push(
      "  // Squall cannot make up one of its arguments. Give it below, and remove this line.",
      "  when: () => false,",
    );
  if (hasArgs) lines.push(`  args: (actor) => live(${client}, ${quote(entry.name)}, actor${given}),`);
  if (signers.length > 0)
    lines.push(`  signers: (${cosigners.length > 0 ? "_, args" : ""}) => [${signers.join(", ")}],`);
  return [...lines, `  call: (${hasArgs ? "_, args" : ""}) => ${client}${asMember(entry.name)}(${passed}),`, "});"];
}

/** Tokens that are sent straight to a contract, which its books may not expect. */
function donationsSource({ name, wasm }: SuiteContract, subject: SuiteSubject, spelling: Spelling): string[][] {
  const movesTokens = [...wasm.exports.values()].some(({ calls }) => calls);
  if (!movesTokens) return [];
  const { assets } = tokensOf(subject);
  const suffix = name === subject.main.name ? "" : `_to_${name}`;
  return assets.map((asset) => [
    `handler(${quote(`${asset}.transfer${suffix}`)}, {`,
    "  actors: everyone,",
    "  auxiliary: true,",
    `  weight: ${Math.max(0.01, Math.round((LESSER / assets.length) * 100) / 100)},`,
    "  args: () => fc.record({ amount: amount(1n, 10n ** 12n) }),",
    `  call: (from, args) => ${spelling.variable(asset)}.transfer({ from, to: ${spelling.variable(name)}, ...args }),`,
    "});",
  ]);
}

/** Those of one contract, with a blank line between each two. */
export function handlersSource(contract: SuiteContract, subject: SuiteSubject, spelling: Spelling): string[] {
  const own = handled(contract.wasm).map((entry) => handlerSource(entry, contract, subject, spelling));
  return [...own, ...donationsSource(contract, subject, spelling)].flatMap((lines) => ["", ...lines]).slice(1);
}
