// Tokens that a contract deals in: one that it knows, a pair that has a pool, or a path through pools.
import type { Random } from "fast-check";
import { addressOf } from "../../../../core/chain/participant.js";
import { coin, pick } from "../../../../core/values/random.js";
import { type TokenPair, tokenPairsIn } from "../../../state/index.js";
import { says } from "../../../words/says.js";
import { type AddressKind, addressKindOf } from "../../likely/addresses.js";
import type { LivePart } from "../live-of.js";
import type { LiveState } from "../live-state.js";
import { inSixteen } from "./chance.js";
import type { ArgumentSite, DrawnCall } from "./sites.js";
import { storedTokens } from "./token-sites.js";

const HOPS = [1, 1, 1, 1, 2, 2, 2, 3];

const kindOf = ({ form, name }: LivePart): AddressKind | undefined =>
  form.kind === "address" ? addressKindOf(name) : undefined;

const isTokenPart = (part: LivePart): boolean => kindOf(part) === "token";

/** A pool knows its own pair, and a router must ask other contracts. Where no storage shows any, calls may have. */
function knownPairs(state: LiveState): TokenPair[] {
  const own = tokenPairsIn(state.rowsOf(state.address), state.isToken);
  if (own.length > 0) return own;
  const related = state.contracts.slice(1).flatMap((contract) => state.rowsOf(addressOf(contract)));
  const stored = tokenPairsIn(related, state.isToken);
  return stored.length > 0 ? stored : tokenPairsIn(state.earlierCalls.flatMap(state.rowsOfCall), state.isToken);
}

const reversed = ({ tokens: [first, second], pool }: TokenPair): TokenPair => ({ tokens: [second, first], pool });

/** Each hop begins with the token that the last one ended with, and no token comes twice. */
function drawPath(pairs: readonly TokenPair[], random: Random): TokenPair[] {
  const hops = [...pairs, ...pairs.map(reversed)];
  const path = [pick(hops, random)];
  for (let left = pick(HOPS, random) - 1; left > 0; left--) {
    const visited = path.map(({ tokens }) => tokens[0]);
    const end = path.at(-1)?.tokens[1];
    const onward = hops.filter(({ tokens }) => tokens[0] === end && !visited.includes(tokens[1]));
    if (onward.length > 0) path.push(pick(onward, random));
  }
  return path;
}

/** Two different tokens, mostly in the order of their addresses, which is the order that a new pool wants. */
function drawNewPair({ state, random }: DrawnCall): TokenPair | undefined {
  const stored = [...new Set(storedTokens(state))];
  const all = stored.length > 1 && coin(random) ? stored : state.tokens.map(addressOf);
  if (all.length < 2) return undefined;
  const first = pick(all, random);
  const others = all.filter((token) => token !== first);
  const tokens: [string, string] = [first, pick(others, random)];
  const { bytesOf } = state.world.port.addresses;
  if (inSixteen(12, random)) tokens.sort((left, right) => Buffer.compare(bytesOf(left), bytesOf(right)));
  return { tokens, pool: state.address };
}

function drawPair(isDirected: boolean, drawn: DrawnCall): TokenPair | undefined {
  const { called, state, random } = drawn;
  const pairs = inSixteen(called.creates ? 4 : 14, random) ? knownPairs(state) : [];
  if (pairs.length === 0) return drawNewPair(drawn);
  const pair = pick(pairs, random);
  return inSixteen(isDirected ? 8 : 4, random) ? reversed(pair) : pair;
}

const isInput = ({ part }: ArgumentSite): boolean => says(part.name, "input side");

/** Puts the first token where the input goes, and the pool beside them if the group names a contract. */
function place({ tokens, pool }: TokenPair, group: readonly ArgumentSite[], state: LiveState): void {
  const sides = group.filter(({ part }) => isTokenPart(part));
  sides.sort((left, right) => Number(isInput(right)) - Number(isInput(left)));
  for (const [at, site] of sides.entries()) site.value = state.spelling(tokens[at] as string);
  const contract = group.find(({ part }) => kindOf(part) === "contract");
  if (contract && pool !== state.address && says(contract.part.name, "pool")) contract.value = state.spelling(pool);
}

const isHop = ({ form, parts }: LivePart): boolean => form.kind === "record" && parts.filter(isTokenPart).length === 2;

/** A list of tokens that goes with another list, of weights or amounts, must keep its length. */
function isPath({ part }: ArgumentSite, group: readonly ArgumentSite[]): boolean {
  const [item] = part.parts;
  if (part.form.kind !== "list" || !item) return false;
  if (item.form.kind !== "address") return isHop(item);
  const isOnlyList = group.filter((site) => site.part.form.kind === "list").length === 1;
  return says(item.name, "path") || (isTokenPart(item) && isOnlyList);
}

function placePath(path: readonly TokenPair[], site: ArgumentSite, { state, random }: DrawnCall): void {
  const item = site.part.parts[0] as LivePart;
  if (item.form.kind === "address") {
    const tokens = [...(path[0]?.tokens.slice(0, 1) ?? []), ...path.map((hop) => hop.tokens[1])];
    site.value = tokens.map((token) => state.spelling(token));
    return;
  }
  site.value = path.map(() => item.arbitrary.generate(random, undefined).value);
  for (const [at, hop] of site.children.entries()) place(path[at] as TokenPair, hop.children, state);
}

/** An address of no telling name is a token if an amount lies beside it, as in `{ address, amount }`. */
function placeKnownTokens(group: readonly ArgumentSite[], { state, random }: DrawnCall): void {
  const hasAmount = group.some(({ part }) => part.role === "amount");
  for (const site of group) {
    const isToken = isTokenPart(site.part) || (hasAmount && kindOf(site.part) === "unknown");
    const known = isToken && inSixteen(14, random) ? storedTokens(state) : [];
    if (known.length > 0) site.value = state.spelling(pick(known, random));
  }
}

/** Revises these sites and those within them. It gives the pools that the call then goes through. */
export function chooseTokens(group: readonly ArgumentSite[], drawn: DrawnCall): string[] {
  const { state, random } = drawn;
  const pools: string[] = [];
  const sides = group.filter(({ part }) => isTokenPart(part));
  const pair = sides.length === 2 ? drawPair(sides.some(isInput), drawn) : undefined;
  if (pair) {
    place(pair, group, state);
    pools.push(pair.pool);
  } else if (sides.length < 2) placeKnownTokens(group, drawn);

  for (const site of group) {
    const pairs = isPath(site, group) ? knownPairs(state) : [];
    if (pairs.length > 0) {
      const path = drawPath(pairs, random);
      placePath(path, site, drawn);
      pools.push(...path.map(({ pool }) => pool));
    } else if (site.part.form.kind !== "list") pools.push(...chooseTokens(site.children, drawn));
    else for (const item of site.children) pools.push(...chooseTokens(item.children, drawn));
  }
  return pools;
}
