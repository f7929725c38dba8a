// What one person has in a set of contracts, as far as storage, their earlier calls and their balances show.
import { spell } from "../../../core/index.js";
import { type Cell, oldestFirst, type Row, rowsOfCall, storedRows } from "../../../infer/state/index.js";
import type { Token } from "../../../infer/tokens/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import type { CheckedContract } from "./checked-contract.js";

const MOST_LOADED_ENTRIES = 64;
/** Of the person's calls to one contract. */
const MOST_CALLS = 4;

const knownReceipts = new WeakMap<CheckedContract["members"], ReadonlyMap<string, Token>>();

/** By address, all that any contract of the set deals in. */
export const tokensOfSet = ({ members }: CheckedContract): Map<string, Token> =>
  new Map([...members.values()].flatMap(({ tokens }) => [...tokens]));

/** The tokens that may stand for a deposit, as shares do. One that set-up gave to every user is plain money. */
export function receiptTokensOf(checked: CheckedContract): ReadonlyMap<string, Token> {
  const { port, people, members } = checked;
  const known = knownReceipts.get(members);
  if (known) return known;
  const tokens = tokensOfSet(checked);
  const users = people.all.filter((person) => !people.isAdmin(person));
  const money = checked.probe(() => {
    if (port.stage.start) port.stage.restore(port.stage.start);
    const isMoney = (token: Token): boolean => users.every((user) => token.balanceOf(user) > 0n);
    return [...tokens.values()].filter(isMoney).map(({ address }) => address);
  });
  for (const address of money) tokens.delete(address);
  knownReceipts.set(members, tokens);
  return tokens;
}

export const isQuantity = (name: string, value: unknown): value is bigint =>
  typeof value === "bigint" && value > 0n && (meaningOf(name, "number") ?? "amount") === "amount";

const keysOf = ({ cells }: Row): Cell[] => cells.filter(({ role }) => role === "key");

/** Those that name the person, those within them, and those that are filed under the id of one. */
function rowsAbout(person: string, [settings, ...records]: readonly Row[], isAdmin: boolean): Row[] {
  const names = ({ cells }: Row): boolean => cells.some(({ value }) => value === person);
  const idOf = (row: Row): string | undefined => {
    const keys = keysOf(row);
    const isFiledById = row.parent === settings && keys.length > 0 && keys.every(({ kind }) => kind !== "address");
    return isFiledById ? spell(keys.map(({ value }) => value)) : undefined;
  };
  const ids = new Set(records.filter(names).flatMap((row) => idOf(row) ?? []));
  const own = new Set<Row | undefined>();
  for (const row of records) {
    const id = ids.size > 0 ? idOf(row) : undefined;
    if (names(row) || own.has(row.parent) || (id !== undefined && ids.has(id))) own.add(row);
  }
  const found = records.filter((row) => own.has(row));
  // A contract for one beneficiary keeps their record among its settings.
  return settings && names(settings) && !isAdmin ? [...found, settings] : found;
}

function remembered<T>(known: Map<CheckedContract, T>, member: CheckedContract, make: () => T): T {
  if (!known.has(member)) known.set(member, make());
  return known.get(member) as T;
}

/** Each part is read when it is first asked for, so make another once the state has changed. */
export class Holdings {
  private readonly stored = new Map<CheckedContract, Row[]>();
  private readonly called = new Map<CheckedContract, Row[]>();
  private readonly addresses = new Map<CheckedContract, Map<string, Cell>>();
  private knownShares: Map<string, bigint> | undefined;

  constructor(
    readonly checked: CheckedContract,
    readonly person: string,
  ) {}

  /** The person's records in one contract. */
  rowsIn(member: CheckedContract): Row[] {
    const { port } = member;
    return remembered(this.stored, member, () => {
      const entries = port.entriesOf(member.contract, MOST_LOADED_ENTRIES);
      const rows = storedRows(member.address, entries, port.addresses.isAddress);
      return rowsAbout(this.person, rows, member.people.isAdmin(this.person));
    });
  }

  /** The address under this name in the newest of their calls that has one. */
  addressLastGiven(member: CheckedContract, name: string): Cell | undefined {
    const byName = remembered(this.addresses, member, () => {
      const cells = this.callRowsIn(member).flatMap((row) => row.cells.filter(({ kind }) => kind === "address"));
      return new Map(cells.reverse().map((cell) => [cell.name, cell]));
    });
    return byName.get(name);
  }

  /** The rows of the latest calls to one contract that the person signed or was named in, the newest first. */
  callRowsIn(member: CheckedContract): Row[] {
    const { stage, addresses } = member.port;
    return remembered(this.called, member, () => {
      const found: Row[][] = [];
      for (const accepted of oldestFirst(stage.lastAccepted).reverse()) {
        if (accepted.call.contract !== member.address || found.length === MOST_CALLS) continue;
        const rows = rowsOfCall(accepted, addresses.isAddress);
        const isSigner = accepted.call.auth.some(({ signer }) => signer === this.person);
        if (isSigner || rows[0]?.cells.some(({ value }) => value === this.person)) found.push(rows);
      }
      return found.flat();
    });
  }

  /** By token, the person's balances of those that may stand for a deposit. */
  get shares(): ReadonlyMap<string, bigint> {
    if (this.knownShares) return this.knownShares;
    const tokens = [...receiptTokensOf(this.checked).values()];
    const balances = tokens.map((token) => [token.address, token.balanceOf(this.person)] as const);
    return (this.knownShares = new Map(balances.filter(([, balance]) => balance > 0n)));
  }

  hasDealtWith(member: CheckedContract): boolean {
    return this.rowsIn(member).length > 0 || this.callRowsIn(member).length > 0;
  }

  /** Whether one of the person's records there has an amount. An allowance is no stake. */
  hasStakeIn(member: CheckedContract): boolean {
    const isStake = ({ name, value, role }: Cell): boolean => role !== "key" && isQuantity(name, value);
    const isAllowance = ({ cells }: Row): boolean => cells.some(({ name }) => says(name, "allowance", "spender"));
    return this.rowsIn(member).some((row) => row.cells.some(isStake) && !isAllowance(row));
  }

  get hasStake(): boolean {
    return this.shares.size > 0 || [...this.checked.members.values()].some((member) => this.hasStakeIn(member));
  }

  /** A text for each record and each balance of shares, which stays the same for as long as that does. */
  fingerprints(): string[] {
    const rows = [...this.checked.members.values()].flatMap((member) => this.rowsIn(member));
    const scalarsIn = ({ cells }: Row): Cell[] => cells.filter(({ kind }) => kind !== "list" && kind !== "table");
    return [
      ...rows.map((row) => `${row.contract} ${spell(scalarsIn(row).map(({ name, value }) => [name, value]))}`),
      ...[...this.shares].map(([token, balance]) => `${token} ${balance}`),
    ];
  }
}
