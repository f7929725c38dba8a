// Other arguments for a refused call, from what the contract looked for in vain and the addresses that it compared.
import type { MemberLookup, Operands } from "../../../contract/operands.js";
import { type Assignment, withOperands } from "../../solver/index.js";
import { type ArgumentPart, isSame, itemIdOf, lengthIdOf } from "../../values/index.js";
import type { PlanRunner } from "../run-plan.js";
import type { Roster } from "../wiring/roster.js";
import { keysOfTable, scalarsIn, type StorageKey, storageKeyOf } from "./keys.js";
import { SentLeaves } from "./sent-leaves.js";
import { USERS } from "../defaults.js";
import { LIKENESS, likenessOf } from "../../words/likeness.js";

/** The lookups and comparisons before these are seldom what caused a refusal. */
const LAST_CLUES = 3;
const MOST_FOR_A_CLUE = 3;

export interface RefusedCall {
  readonly runner: PlanRunner;
  readonly roster: Roster;
  /** The name of the one that was called. */
  readonly contract: string;
  readonly assignment: Assignment;
  readonly parts: readonly ArgumentPart[];
  readonly operands: Operands;
  /** The error's name, if it has one. */
  readonly error: string;
}

/** The latest first, each once. */
export function missingKeysOf({ entries }: Operands): StorageKey[] {
  const missing = entries.filter(({ isFound }) => !isFound).map(({ contract, key }) => storageKeyOf(contract, key));
  return [...new Map(missing.toReversed().map((key) => [key.id, key])).values()];
}

const membersOf = ({ collection }: MemberLookup): unknown[] =>
  Array.isArray(collection) ? collection : [...collection.keys()];

/** The latest first. */
export const missingMembersOf = ({ members }: Operands): MemberLookup[] =>
  members.filter((it) => !membersOf(it).some((member) => sameValue(member, it.sought))).reverse();

function sameValue(left: unknown, right: unknown): boolean {
  const others = scalarsIn(right);
  const scalars = scalarsIn(left);
  return scalars.length === others.length && scalars.every((it, at) => isSame(it, others[at]));
}

/** An entry is missing, and others of its table are there. */
function fromOtherEntries({ runner, assignment, operands }: RefusedCall, leaves: SentLeaves): Assignment[] {
  const { port } = runner.ledger;
  const users = USERS.map((name) => runner.ledger.addressOf(name));
  // The entry may be the caller's own, and be meant for someone else to act on.
  const substitutions = (from: readonly unknown[], to: readonly unknown[]): Assignment[] => {
    const plain = leaves.substituted(assignment, from, to);
    const owner = users.find((it) => to.includes(it) && !from.includes(it));
    const byAnother = plain && owner && leaves.substituted(plain, [owner], [users.find((it) => it !== owner)]);
    return [byAnother || [], plain ?? []].flat();
  };
  const ours = missingKeysOf(operands).filter(({ data }) => data.some((it) => leaves.holding(it).length > 0));
  return ours.slice(0, LAST_CLUES).flatMap((missing) => {
    const present = keysOfTable(port, missing.contract, missing.table);
    const likeness = ({ data }: StorageKey): number => data.filter((it, at) => isSame(it, missing.data[at])).length;
    return present
      .sort((left, right) => likeness(right) - likeness(left))
      .flatMap(({ data }) => substitutions(missing.data, data))
      .slice(0, MOST_FOR_A_CLUE);
  });
}

/** If the list or map that lacks it is an argument, the item is added. Otherwise one that it has is asked for. */
function fromMembers({ assignment, parts, operands }: RefusedCall, leaves: SentLeaves): Assignment[] {
  const added = (lookup: MemberLookup): Assignment[] =>
    parts.flatMap(({ path, form, value }) => {
      if ((form.kind !== "list" && form.kind !== "map") || (form.kind === "list") !== Array.isArray(lookup.collection))
        return [];
      const items = leaves.all.filter((it) => it.path === `${path}.0`);
      const isThatOne = membersOf(lookup).every((member) => items.some((it) => isSame(it.value, member)));
      const operand = leaves.operandFor({ form: form.kind === "map" ? form.key : form.item }, lookup.sought);
      if (!isThatOne || operand === undefined || !Array.isArray(value)) return [];
      const count = Math.max(value.length, items.length);
      return withOperands(assignment, [
        [lengthIdOf(path), count + 1],
        [itemIdOf(`${path}.0`, count), operand],
      ]);
    });
  const replaced = (lookup: MemberLookup): Assignment[] =>
    membersOf(lookup)
      .flatMap((member) => leaves.substituted(assignment, scalarsIn(lookup.sought), scalarsIn(member)) ?? [])
      .slice(0, MOST_FOR_A_CLUE);
  return missingMembersOf(operands)
    .slice(0, LAST_CLUES)
    .flatMap((lookup) => [...added(lookup), ...replaced(lookup)]);
}

/** One of ours was compared with another address, or two of ours were, which may have to change places or differ. */
function fromAddresses({ roster, contract, assignment, operands }: RefusedCall, leaves: SentLeaves): Assignment[] {
  // A contract compares an argument with its own address in order to refuse that.
  const isOther = (value: unknown): boolean => ![undefined, contract].includes(roster.nameOf(value));
  const isOurs = (value: unknown): boolean => leaves.holding(value).length > 0;
  const compared = operands.comparisons.filter(
    ({ left, right }) => left !== right && isOther(left) && isOther(right) && (isOurs(left) || isOurs(right)),
  );
  return compared
    .slice(-LAST_CLUES)
    .reverse()
    .flatMap(({ left, right }) => {
      if (isOurs(left) && isOurs(right)) return leaves.substituted(assignment, [left, right], [right, left]) ?? [];
      const ours = isOurs(left) ? left : right;
      const theirs = isOurs(left) ? right : left;
      const holders = leaves.holding(ours).slice(0, MOST_FOR_A_CLUE);
      const groups = holders.length > 1 ? [...holders.map((it) => [it]), holders] : [holders];
      return groups.flatMap(
        (parts) =>
          leaves.changed(
            assignment,
            parts.map((it) => [it, theirs]),
          ) ?? [],
      );
    });
}

/** The error names a list of addresses. It may want just one, of a token that is not among the usual ones. */
function fromBlamedLists({ roster, assignment, parts, error }: RefusedCall): Assignment[] {
  const blamed = parts.filter(
    ({ form, place }) =>
      form.kind === "list" && form.item.kind === "address" && likenessOf(place.name, error) > LIKENESS.none,
  );
  const tokens = roster.contracts.filter(({ code }) => code.isToken).slice(0, MOST_FOR_A_CLUE);
  return blamed.flatMap(({ path }) =>
    tokens.map(({ name }) =>
      withOperands(assignment, [
        [lengthIdOf(path), 1],
        [itemIdOf(`${path}.0`, 0), name],
      ]),
    ),
  );
}

export function suggestionsFrom(refused: RefusedCall): Assignment[] {
  const leaves = new SentLeaves(refused.runner, refused.roster, refused.parts);
  return [fromMembers, fromOtherEntries, fromBlamedLists, fromAddresses].flatMap((source) => source(refused, leaves));
}
