// The likely addresses of a call. There is no ranking, since only the solver's caller knows who could play each part.
import type { Random } from "fast-check";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { pick } from "../../../core/values/random.js";
import { meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import type { DrawContext } from "./context.js";

export type AddressKind = "token" | "contract" | "unknown" | "person";
type Group = (context: DrawContext, kind: AddressKind) => readonly (Participant | string)[];

function unusedTokens({ tokens, drawnAddresses }: DrawContext): readonly (Participant | string)[] {
  const unused = tokens.filter((token) => !drawnAddresses.includes(token));
  return unused.length > 0 ? unused : tokens;
}

const theActor: Group = ({ actor }) => [actor];
const anyActor: Group = ({ actors }) => actors;
const drawnBefore: Group = ({ drawnAddresses, tokens }, kind) =>
  drawnAddresses.filter((it) => tokens.includes(it) === (kind === "token"));
const anyContract: Group = ({ contracts }) => contracts;
const strangers: Group = (context) => context.strangers();
const partners: Group = ({ actor, actors, stored }) => {
  const known = stored().partnersOf(addressOf(actor));
  return actors.filter((it) => known.includes(addressOf(it)));
};

/** In a hundred draws. */
const ODDS: readonly (readonly [Group, Readonly<Record<AddressKind, number>>])[] = [
  [theActor, { token: 1, contract: 12, unknown: 25, person: 25 }],
  [anyActor, { token: 0, contract: 22, unknown: 20, person: 30 }],
  [drawnBefore, { token: 10, contract: 6, unknown: 8, person: 10 }],
  [unusedTokens, { token: 86, contract: 4, unknown: 30, person: 1 }],
  [anyContract, { token: 2, contract: 46, unknown: 5, person: 5 }],
  [strangers, { token: 1, contract: 10, unknown: 2, person: 1 }],
  [partners, { token: 0, contract: 0, unknown: 10, person: 28 }],
];

export function addressKindOf(name: string): AddressKind {
  const meaning = meaningOf(name, "address");
  if (meaning === "asset") return "token";
  if (meaning === "contract") return "contract";
  return meaning === undefined && says(name, "any address") ? "unknown" : "person";
}

function drawGroup(kind: AddressKind, random: Random): Group {
  let roll = random.nextInt(0, 99);
  for (const [group, weights] of ODDS) {
    roll -= weights[kind];
    if (roll < 0) return group;
  }
  return anyActor;
}

export function addressDrawer(name: string): (random: Random, context: DrawContext) => Participant | string {
  const kind = addressKindOf(name);
  const mayBeCalledBack = kind === "contract" || says(name, "callee");
  return (random, context) => {
    // A loan's `receiver` is named like a person, and fails for every one.
    const borrowers = mayBeCalledBack ? context.borrowers() : [];
    let group = borrowers.length > 0 && random.nextInt(0, 1) === 0 ? borrowers : drawGroup(kind, random)(context, kind);
    if (group.length === 0)
      group = kind === "token" && context.tokens.length > 0 ? unusedTokens(context) : context.actors;
    const address = pick(group, random);
    context.drawnAddresses.push(address);
    return address;
  };
}
