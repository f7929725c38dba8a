// The part of a suite that takes up contracts from a snapshot.
import { ALLOWANCE, FUNDS, USERS } from "../learn/blueprint.js";
import { type Resident, SPARE_ASSET, type Survey } from "../learn/survey.js";
import { isToken } from "../sep41.js";
import { digits, mintLines } from "./set-up-source.js";
import { bracketed, quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";
import type { Prologue } from "./suite-source.js";

/**
 * @param survey With its `codeFiles` as the suite is to spell them.
 * @param upgrade The path of new code, likewise.
 */
export function surveySource(survey: Survey, spelling: Spelling, upgrade: string | undefined): Prologue {
  const { target, contracts, admins, holders, tokens, needsAllowances } = survey;
  const variable = (name: string): string => spelling.variable(name);
  const funds = `${digits(FUNDS)}n`;
  const at = ({ name, address }: Resident): string => `(${quote(address)}, { name: ${quote(name)} })`;
  const spare = tokens.some(({ name }) => name === SPARE_ASSET && !contracts.some((it) => it.name === name));
  const lines = [
    `world.load(${quote(spelling.pathOf(target.name))});`,
    ...survey.codeFiles.map((file) => `world.upload(${quote(file)});`),
    `const users = world.actors(${USERS.map(quote).join(", ")});`,
    ...contracts.flatMap((it) => {
      const name = variable(it.name);
      const types = spelling.layouts.get(it.name)?.types;
      return it.isAsset
        ? [`const ${name} = world.asset${at(it)};`, `attempt(() => ${name}.fund(users, ${funds}));`]
        : [
            `const ${name} = world.contract${types ? `<${types.methods}>` : ""}${at(it)};`,
            ...mintLines(name, it.wasm.spec, "users"),
          ];
    }),
    ...(spare ? [`const ${variable(SPARE_ASSET)} = world.asset(${quote(SPARE_ASSET)}).fund(users, ${funds});`] : []),
    "",
    "// The contract's settings name these, or its calls asked for their signatures.",
    ...admins.map((it) => `const ${variable(it.name)} = world.actor${at(it)};`),
    `const admins = [${admins.map(({ name }) => variable(name)).join(", ")}];`,
    ...bracketed("const everyone = [", ["...users", ...holders.map((it) => `world.actor${at(it)}`), "...admins"], "];"),
  ];
  if (needsAllowances) {
    const until = "world.now.ledger + world.settings.ttl.max - 1";
    lines.push(`const allowance = { amount: ${digits(ALLOWANCE)}n, live_until_ledger: ${until} };`);
    for (const { name } of tokens)
      lines.push(
        `for (const from of users) ${variable(name)}.approve({ from, spender: ${variable(target.name)}, ...allowance });`,
      );
  }
  const wasmTokens = contracts.filter((it) => !it.isAsset && it.name !== target.name && isToken(it.wasm.spec));
  return {
    lines,
    tokens: [...tokens, ...wasmTokens].map(({ name }) => variable(name)),
    upgrade: upgrade && `wasm: ${quote(upgrade)}${survey.knowsTtls ? "" : ", ttls: false"}`,
  };
}
