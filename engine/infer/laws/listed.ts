// Finds the parameters that choose among the tokens which a contract has stored.
import type { LawOf } from "./judge.js";
import type { Sample, TokenArgument } from "./sample.js";

const LEAST_CALLS = 2;

export function listedIn({ steps }: Sample): LawOf<"listed">[] {
  const uses = new Map<string, { readonly law: LawOf<"listed">; readonly given: TokenArgument[] }>();
  for (const { call, functionId } of steps) {
    for (const argument of call.tokens) {
      const { parameter } = argument;
      const law = { kind: "listed", contract: call.contract, function: call.function, parameter } as const;
      const use = uses.get(`${functionId} ${parameter}`) ?? { law, given: [] as TokenArgument[] };
      use.given.push(argument);
      uses.set(`${functionId} ${parameter}`, use);
    }
  }
  return [...uses.values()].flatMap(({ law, given }) => {
    const held = given.filter(({ stored, isTraded }) => stored === "before" && isTraded).length;
    // One that stores what it is given deals in any token.
    return held >= LEAST_CALLS && given.every(({ stored }) => stored !== "now") ? { ...law, held } : [];
  });
}
