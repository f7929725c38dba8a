// The suite that `squall intents` runs, and `squall init --intents` writes.
import type { Hints } from "../../../contract/target.js";
import { contextLine, onceDeployed, setUpSource } from "./set-up-source.js";
import type { Spelling } from "./spelling.js";
import { type SuiteSubject, tokensOf } from "./suite-contracts.js";
import { suiteFile } from "./suite-file.js";

export function writeIntentsSource(subject: SuiteSubject, spelling: Spelling, hints: Hints): string {
  const { plan, main } = subject;
  const contract = spelling.variable(main.name);
  const setUp = setUpSource(subject, spelling);
  const { assets, all } = tokensOf(subject);
  // The pack deals in the first token, and one that was given as a file is the one that the user means to be used.
  const given = all.filter((name) => name !== main.name && !assets.includes(name));
  const tokens = [...given, ...assets].map((name) => spelling.variable(name));
  const pack = [
    "intents(context, {",
    `  contract: ${contract},`,
    "  // The first four are the depositor, the solver, the recipient and a second solver.",
    "  actors: everyone,",
    "  admins,",
    `  tokens: [${tokens.join(", ")}],`,
    ...(Object.keys(hints).length > 0 ? [`  hints: ${JSON.stringify(hints)},`] : []),
    '  // functions: { settle: "settlement", sweep: "ignore" },',
    '  // fields: { "order.tag": "uniqueness" },',
    '  // arguments: { fill: { "order.version": 2 } },',
    "});",
  ];
  const body = [
    contextLine(plan, ["world", "configure"]),
    'configure({ cases: 128, overLimit: "reject" });',
    "",
    ...setUp.lines,
    "",
    ...onceDeployed(main, spelling, pack),
  ];
  return suiteFile(subject.name, body, ["intents"], spelling);
}
