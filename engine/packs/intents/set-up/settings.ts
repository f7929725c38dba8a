// The values that a bridge's constructor and initialiser may take, the likeliest first. They leave orders as much room as they can.
import type { IntegerForm, WorldPort } from "../../../contract/index.js";
import { likelyCandidates, rankingContext } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { ArgumentField } from "../interface/layout.js";
import { MADE_UP_CHAINS, numbered, WHOLE_COIN } from "../sources/made-up.js";
import { isChain } from "../taxonomy.js";
import type { Neighbours } from "./neighbours.js";

const DAY = 86_400n;

function numbersFor({ name }: ArgumentField, { max }: IntegerForm): bigint[] {
  const isTime = says(name, "room in time", "duration", "deadline", "time");
  if (says(name, "floor", "wait")) return [1n, 60n];
  if (says(name, "fee", "rate", "tip")) return [0n, 1n];
  if (says(name, "ceiling"))
    return isTime ? [400n * DAY, 30n * DAY] : [WHOLE_COIN ** 2n, 10_000n, 100n].filter((it) => it <= max);
  return isTime && !says(name, "start") ? [DAY] : [];
}

function chainsFor({ name, path, form }: ArgumentField, port: WorldPort): unknown[] {
  const own = numbered(Number(port.chainId ?? MADE_UP_CHAINS.own), form, port.chainNames[0]);
  const foreign = numbered(MADE_UP_CHAINS.foreign, form, "base");
  // A list is of the chains that it has routes to.
  return says(name, "another chain") || path.endsWith(".0") ? [foreign, own] : [own, foreign];
}

export function settingsFor(field: ArgumentField, neighbours: Neighbours, port: WorldPort): unknown[] {
  const { form, name, role } = field;
  const { admin, tokens, deployed } = neighbours;
  if (form.kind === "address") {
    const likeliest = neighbours.likeliestFor({ name, typeName: form.typeName });
    return [likeliest, ...deployed.values(), ...(port.coin?.spellings.slice(0, 1) ?? []), admin, ...tokens];
  }
  const isOfChain = isChain(role) || says(name, "about a chain", "local");
  const numbers = form.kind === "integer" ? numbersFor(field, form) : [];
  const usual = likelyCandidates(form, field, rankingContext(port.now));
  const forBytes = form.kind === "bytes" && says(name, "any address", "contract", "peer") ? [admin] : [];
  return [...(isOfChain && !says(name, "peer") ? chainsFor(field, port) : []), ...numbers, ...forBytes, ...usual];
}
