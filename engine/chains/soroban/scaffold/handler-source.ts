// The handlers of a suite that Squall writes.
import {
  type Demand,
  type DonationHandler,
  donationHandlersOf,
  type FunctionHandler,
  functionHandlersOf,
} from "./planned-handlers.js";
import { asComment, asKey, bracketed, quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";
import type { SuiteContract, SuiteSubject } from "./suite-contracts.js";

const DEMANDS: Readonly<Record<Demand, readonly string[]>> = {
  change: [],
  success: ["changesState: false"],
  spent: ["spent: true"],
  auxiliary: ["auxiliary: true"],
  delegated: ["optional: true"],
};

function optionsSource(handler: FunctionHandler, spelling: Spelling): string[] {
  const { signingParameters, signingAdmins, tokenParameters, onlyCaller, weight, shut } = handler;
  const signers = [...signingParameters.map(quote), ...signingAdmins.map((name) => spelling.variable(name))];
  const tokens = tokenParameters.map((name) => `${asKey(name)}: oneOf(tokens)`);
  const options: string[] = [];
  if (signers.length > 0) options.push(`by: ${signers.length > 1 ? `[${signers.join(", ")}]` : signers.join()}`);
  if (tokens.length > 0) options.push(`given: { ${tokens.join(", ")} }`);
  if (onlyCaller !== undefined) options.push(`onlyCaller: ${spelling.variable(onlyCaller)}`);
  options.push(...DEMANDS[handler.demand]);
  if (weight < 1) options.push(`weight: ${weight}`);
  if (handler.undrawable.length > 0) options.push("when: () => false");
  if (shut !== undefined && onlyCaller === undefined) options.push(`shut: ${quote(shut)}`);
  return options;
}

function functionSource(handler: FunctionHandler, spelling: Spelling): string[] {
  const { name, contract, undrawable } = handler;
  const head = `handler(${quote(name)}, calling(${spelling.variable(contract)}, ${quote(handler.function)}`;
  const options = optionsSource(handler, spelling);
  const advice = `Squall cannot make up ${undrawable.join(" or ")}. Put it in \`given\`, and remove \`when\`.`;
  return [
    ...(undrawable.length > 0 ? [asComment(advice)] : []),
    ...(options.length > 0 ? bracketed(`${head}, {`, options, "}));") : [`${head}));`]),
  ];
}

const donationSource = ({ name, token, to, weight }: DonationHandler, spelling: Spelling): string =>
  `handler(${quote(name)}, donating(${spelling.variable(token)}, ${spelling.variable(to)}, { weight: ${weight} }));`;

/** Those of one contract. */
export const handlersSource = (contract: SuiteContract, subject: SuiteSubject, spelling: Spelling): string[] => [
  ...functionHandlersOf(contract, subject).flatMap((handler) => functionSource(handler, spelling)),
  ...donationHandlersOf(contract, subject).map((handler) => donationSource(handler, spelling)),
];
