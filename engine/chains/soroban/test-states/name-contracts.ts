// Gives each contract of a test's snapshot its part and its name.
import { ADMIN_NAME, USER_NAMES } from "../../../contract/usual-names.js";
import { isPlainTokenSpec, isToken } from "../sep41.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { askedFeed, asksForPrices, isFeed, storedFeed } from "./feeds.js";
import { addressesIn, fieldIn, stringIn, tagOf } from "./json-values.js";
import type { Matches } from "./match-code.js";
import { isMockToken } from "./mock-tokens.js";
import { settingsOf } from "./people.js";
import type { SnapshotJson } from "./snapshot-json.js";
import type { Cast, Feed } from "./state-file.js";
import type { TestContract } from "./stored-contracts.js";

/** More would leave too few steps to each. The rest are still there for the contracts to call. */
const MOST_ALIKE = 2;
const MOST_TOKENS = 6;

export type NamedContracts = Pick<Cast, "contracts" | "tokens" | "mocks">;

/** The symbol among a token's metadata. That of the assets which tests make says nothing. */
function symbolOf({ items }: TestContract): string | undefined {
  const symbols = items.map(({ key, val }) =>
    stringIn(/^symbol$/i.test(tagOf(key) ?? "") ? val : fieldIn(val, "symbol")),
  );
  const symbol = symbols.find((it) => it !== undefined);
  return symbol !== undefined && /^[A-Za-z]\w{1,11}$/.test(symbol) && symbol !== "aaa" ? symbol : undefined;
}

class ContractNamer {
  readonly named: NamedContracts = { contracts: [], tokens: [], mocks: [] };
  private readonly taken = new Set<string>([...USER_NAMES, ADMIN_NAME]);
  /** Those that run the workspace's code, the fullest first. */
  private readonly own: readonly TestContract[];

  constructor(
    private readonly snapshot: SnapshotJson,
    private readonly all: readonly TestContract[],
    private readonly matches: Matches,
  ) {
    const weight = ({ items, calls }: TestContract): number => items.length + calls.length;
    this.own = all.filter(({ address }) => matches.codes.has(address)).sort((a, b) => weight(b) - weight(a));
  }

  nameAll(): void {
    const { all, own, named, matches } = this;
    const isUsed = (it: TestContract): boolean => this.isPlainToken(it) && !this.isGoverned(it);
    // A workspace's plain token is only something to pay with, unless the test is about nothing else.
    const tested = own.every(isUsed) ? own : own.filter((it) => !isUsed(it));
    for (const { address } of tested) {
      const code = matches.codes.get(address)?.name ?? "";
      if (named.contracts.filter((it) => it.code === code).length < MOST_ALIKE)
        named.contracts.push({ name: this.claim(code), address, code });
    }
    const isKnownToThem = (it: TestContract): number => Number(this.namersOf(it).length > 0);
    const tokens = all
      .filter((it) => !tested.includes(it) && this.isToken(it))
      .sort((left, right) => isKnownToThem(right) - isKnownToThem(left));
    for (const token of tokens.slice(0, MOST_TOKENS)) this.addToken(token);
    for (const contract of all.filter((it) => !own.includes(it) && !named.tokens.some(sameAs(it))))
      this.addIfMock(contract, tokens);
  }

  private addToken(token: TestContract): void {
    const { address } = token;
    const code = this.matches.codes.get(address)?.name;
    const symbol = symbolOf(token);
    const isItsOwn = !this.all.some((it) => it !== token && symbolOf(it) === symbol);
    const name = this.claim((isItsOwn ? symbol : undefined) ?? "token");
    this.named.tokens.push({ name, address, ...(code !== undefined && { code }), is_free: !this.isGoverned(token) });
  }

  /** Other code that the test imported stays as it is, but for a price feed, whose prices no step could move. */
  private addIfMock(contract: TestContract, tokens: readonly TestContract[]): void {
    const { address, isCompiledIn } = contract;
    const spec = this.specOf(contract);
    const namers = this.namersOf(contract);
    let feed: Feed | undefined;
    if (spec && isFeed(spec)) {
      const assets = tokens.map((token) => token.address);
      feed = askedFeed(this.snapshot, address, assets);
    } else if (isCompiledIn) {
      const stored = storedFeed(contract);
      const hasPrice = stored.price !== undefined || Object.keys(stored.prices).length > 0;
      const callers = (namers.length > 0 ? namers : this.own).flatMap((it) => this.matches.codes.get(it.address) ?? []);
      if (hasPrice && callers.some(asksForPrices)) feed = stored;
    }
    if (!feed && !isCompiledIn) return;
    const setting = namers.flatMap(settingsOf).find(sameAs(contract))?.name;
    const name = this.claim(setting?.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase() || (feed ? "oracle" : "mock"));
    this.named.mocks.push({ name, address, ...(feed && { feed }) });
  }

  private specOf({ address, hash }: TestContract): ContractSpec | undefined {
    return this.matches.codes.get(address)?.spec ?? this.matches.foreign.get(hash ?? "");
  }

  private isToken(contract: TestContract): boolean {
    const spec = this.specOf(contract);
    return contract.hash === undefined || (spec ? isToken(spec) : isMockToken(contract));
  }

  private isPlainToken(contract: TestContract): boolean {
    const spec = this.specOf(contract);
    return spec !== undefined && isPlainTokenSpec(spec);
  }

  /** Whether another contract has a role in it. More of such a token would be backed by nothing. */
  private isGoverned(token: TestContract): boolean {
    // A test can sign for a contract too, which is then only another of its people.
    const isPlayed = (address: string): boolean => this.snapshot.calls.some((it) => it.isRoot && it.signer === address);
    return settingsOf(token).some(
      (it) => it.address !== token.address && this.all.some(sameAs(it)) && !isPlayed(it.address),
    );
  }

  /** The workspace's contracts that store its address. */
  private namersOf({ address }: TestContract): TestContract[] {
    return this.own.filter(
      (it) =>
        it.address !== address && it.items.some(({ key, val }) => [key, val].flatMap(addressesIn).includes(address)),
    );
  }

  private claim(wanted: string): string {
    const isReserved = (name: string): boolean => /^(admin|user)_\d+$/.test(name);
    const stem = isReserved(wanted) || wanted === ADMIN_NAME ? `${wanted}_contract` : wanted;
    let name = stem;
    for (let copy = 2; this.taken.has(name); copy++) name = `${stem}_${copy}`;
    this.taken.add(name);
    return name;
  }
}

const sameAs =
  ({ address }: { readonly address: string }) =>
  (other: { readonly address: string }): boolean =>
    other.address === address;

export function nameContracts(snapshot: SnapshotJson, all: readonly TestContract[], matches: Matches): NamedContracts {
  const namer = new ContractNamer(snapshot, all, matches);
  namer.nameAll();
  return namer.named;
}
