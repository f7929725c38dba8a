// The suite that `squall intents` runs, and `squall init --intents` writes.
import { type Blueprint, type Deployment, USERS } from "../learn/blueprint.js";
import { contextLine, onceDeployed, SetUpSource } from "./set-up-source.js";
import { type ContractLayout, Spelling } from "./spelling.js";
import { suiteFile } from "./suite-file.js";

export const INTENT_USERS = [...USERS, "carol", "dave"];

export function writeIntentsSource(
  blueprint: Blueprint,
  layouts: ReadonlyMap<string, ContractLayout>,
  hints: object,
): string {
  const { target, deployments } = blueprint;
  const spelling = new Spelling(layouts);
  const contract = spelling.variable(target.name);
  const setUp = new SetUpSource(blueprint, spelling, INTENT_USERS);
  const pack = [
    "intents(context, {",
    `  contract: ${contract},`,
    "  // The first four are the depositor, the solver, the recipient and a second solver.",
    "  actors: everyone,",
    "  admins,",
    `  tokens: [${setUp.tokens.join(", ")}],`,
    ...(Object.keys(hints).length > 0 ? [`  hints: ${JSON.stringify(hints)},`] : []),
    '  // functions: { settle: "settlement", sweep: "ignore" },',
    '  // fields: { "order.tag": "uniqueness" },',
    '  // arguments: { fill: { "order.version": 2 } },',
    "});",
  ];
  const body = [
    contextLine(blueprint, ["world", "configure"]),
    'configure({ cases: 128, overLimit: "reject" });',
    "",
    ...setUp.lines,
    "",
    ...onceDeployed(deployments.find(({ name }) => name === target.name) as Deployment, spelling, pack),
  ];
  return suiteFile(target.name, body, ["intents"], deployments, layouts);
}
