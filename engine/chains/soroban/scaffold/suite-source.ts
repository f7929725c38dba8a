// The suite that `squall init` writes, and that a run with no suite uses.
import { isAnyToken } from "../sep41.js";
import type { Wasm } from "../wasm-file.js";
import { handlersSource } from "./handler-source.js";
import { lawsSource } from "./laws-source.js";
import { donationHandlersOf } from "./planned-handlers.js";
import { contextLine, onceDeployed, setUpSource } from "./set-up-source.js";
import { asMember, bracketed } from "./source-text.js";
import { PACKS, type Spelling } from "./spelling.js";
import { startsSource } from "./starts-source.js";
import { isAsset, type SuiteContract, type SuiteSubject, tokensOf } from "./suite-contracts.js";
import { suiteFile } from "./suite-file.js";

function sampleInvariant({ spec }: Wasm, contract: string): string {
  const total = spec.callable.find(
    ({ name, inputs, outputs }) => spec.views.includes(name) && inputs.length === 0 && outputs[0] === "i128",
  );
  return total
    ? `invariant("never negative", () => ${contract}${asMember(total.name)}() >= 0n);`
    : `invariant("what must hold", () => /* read ${contract}, and compare */);`;
}

/** Each pack is applied once, to all the contracts that it fits. */
function checksSource(judged: readonly SuiteContract[], spelling: Spelling): { lines: string[]; packs: string[] } {
  const variablesOf = (some: readonly SuiteContract[]): string[] => some.map(({ name }) => spelling.variable(name));
  const listOf = (some: readonly SuiteContract[]): string => {
    const variables = variablesOf(some).join(", ");
    if (!some.every(({ isDeployed }) => isDeployed)) return `[${variables}].filter((it) => it !== undefined)`;
    return some.length > 1 ? `[${variables}]` : variables;
  };
  const tokens = judged.filter(({ wasm }) => isAnyToken(wasm.spec));
  const packs = PACKS.filter((pack) => pack !== "tokenChecks" || tokens.length > 0);
  const apply = (pack: string): string => {
    const own = pack === "tokenChecks" ? tokens : judged;
    const call = `${pack}(context, ${own.length < judged.length ? `{ ...checked, contracts: ${listOf(own)} }` : "checked"});`;
    return own.some(({ isDeployed }) => isDeployed) ? call : `if (${variablesOf(own).join(" ?? ")}) ${call}`;
  };
  const lines = [
    '// To accept what one of these reports, give it { ...checked, accept: ["the_function"] }.',
    `const checked = { contracts: ${listOf(judged)}, actors: everyone, admins, tokens };`,
    ...packs.map(apply),
  ];
  return { lines, packs };
}

export function writeSuiteSource(subject: SuiteSubject, spelling: Spelling): string {
  const { plan, main, snapshot } = subject;
  const listOf = (names: readonly string[]): string => `[${names.map((name) => spelling.variable(name)).join(", ")}]`;
  // It is named first, so that it gets the plainest variable.
  const mainVariable = spelling.variable(main.name);
  const setUp = setUpSource(subject, spelling);
  const contracts = [main, ...subject.contracts.filter((it) => it !== main)];
  const deployed = contracts.length > 1 ? subject.contracts.filter(({ isDeployed }) => isDeployed) : [];
  const passable = [...deployed, ...plan.standIns, ...plan.mocks].map(({ name }) => name);
  const handlers = contracts.flatMap((contract) => {
    const lines = handlersSource(contract, subject, spelling);
    return lines.length > 0 ? ["", ...onceDeployed(contract, spelling, lines)] : [];
  });
  const { lines: checks, packs } = checksSource(
    contracts.filter((it) => it === main || !isAsset(it.wasm)),
    spelling,
  );
  const laws = lawsSource(plan.laws ?? [], setUp);
  if (laws.length > 0) packs.push("lawChecks");
  if (snapshot?.upgrade !== undefined) {
    const options = `wasm: ${spelling.path(snapshot.upgrade)}${snapshot.knowsTtls ? "" : ", ttls: false"}`;
    checks.push(`differential(context, { contract: ${mainVariable}, ${options} });`);
    packs.push("differential");
  }
  const drawnFrom = ["actors: everyone", "tokens", ...(passable.length > 0 ? [`contracts: ${listOf(passable)}`] : [])];
  const mocks = plan.mocks.map(({ name }) => name);
  const starts = startsSource(subject, setUp, spelling);
  const donates = contracts.some((contract) => donationHandlersOf(contract, subject).length > 0);
  const body = [
    contextLine(plan, ["world", "handler", ...(starts.length > 0 ? ["start"] : []), "invariant", "configure"]),
    "// The arguments are arbitrary, so a trap or a call that is too costly is only a refusal.",
    'configure({ panics: "reject", overLimit: "reject", advance: advance.oneOf(0, advance.aimed()) });',
    "",
    ...setUp.lines,
    "",
    `const tokens = ${listOf(tokensOf(subject).all)};`,
    ...bracketed("const live = liveArguments(world, {", drawnFrom, "});"),
    `const { calling${donates ? ", donating" : ""} } = liveCalls(live, { actors: everyone });`,
    "",
    "// A run holds only if each of these changes the state, unless it says otherwise. `by` is who signs.",
    ...handlers.slice(1),
    ...(mocks.length > 0 ? ["", `mockHandlers(context, { mocks: ${listOf(mocks)}, actors: everyone });`] : []),
    ...(starts.length > 0
      ? ["", "// Some cases begin with these steps, which chance would seldom find.", ...starts]
      : []),
    "",
    ...checks,
    ...laws,
    "",
    "// Those know nothing of what the contract is for. Say here what else must always hold.",
    `// ${sampleInvariant(main.wasm, mainVariable)}`,
  ];
  return suiteFile(
    subject.name,
    body,
    [...packs, "liveCalls", ...(mocks.length > 0 ? ["mockHandlers"] : [])],
    spelling,
  );
}
