import { addressOf, type LedgerEntry, nameOf, spell, SuiteError, type World } from "../../../chains/soroban/index.js";
import type { TtlArchivalSettings } from "./options.js";

const SECONDS_PER_LEDGER = 5;

export const withKnownTtl = (world: World): LedgerEntry[] => world.entries().filter(({ isTtlKnown }) => isTtlKnown);

export interface TtlNeed {
  readonly entry: LedgerEntry;
  /** The last ledger in which the entry must be live. */
  readonly until: number;
}

/** Which entries the suite needs, and until when. */
export class Lifecycle {
  readonly hasUnknownTtls: boolean;
  private readonly contracts: ReadonlySet<string> | undefined;
  private readonly keepAlive: NonNullable<TtlArchivalSettings["keepAlive"]>;

  constructor(
    private readonly world: World,
    { contracts, keepAlive }: TtlArchivalSettings,
  ) {
    this.contracts = contracts && new Set(contracts.map(addressOf));
    this.keepAlive = keepAlive ?? ((entry) => entry.kind !== "temporary");
    const entries = world.entries();
    this.hasUnknownTtls = entries.some(({ isTtlKnown }) => !isTtlKnown);
    const deployed = new Set(entries.flatMap(({ kind, owner }) => (kind === "instance" ? owner : [])));
    const stranger = [...(this.contracts ?? [])].find((contract) => !deployed.has(contract));
    if (stranger) throw new SuiteError(`ttlArchival expected a deployed contract, and ${nameOf(stranger)} is not one`);
    if (this.owned().length === 0) {
      throw new SuiteError(
        "ttlArchival expected a Wasm contract to watch. Deploy one first, or name assets in `contracts`.",
      );
    }
  }

  /** Reads a TTL that is not known, if there is one to watch, which makes the invariant that does so inconclusive. */
  readUnknownTtl(): number | undefined {
    const owned = this.owned();
    const hashes = owned.flatMap(({ kind, owner = "" }) =>
      kind === "instance" ? (this.world.wasmHash(owner) ?? []) : [],
    );
    const isCode = ({ kind, key }: LedgerEntry): boolean =>
      kind === "code" && hashes.some((it) => it.equals(key as Buffer));
    return [...owned, ...this.world.entries().filter(isCode)].find(({ isTtlKnown }) => !isTtlKnown)?.liveUntil;
  }

  /** The entries of the watched contracts whose TTLs are known, without their code. */
  watched(entries?: LedgerEntry[]): LedgerEntry[] {
    return this.owned(entries).filter(({ isTtlKnown }) => isTtlKnown);
  }

  private owned(entries = this.world.entries()): LedgerEntry[] {
    const isWasm = ({ kind, owner = "" }: LedgerEntry): boolean =>
      kind === "instance" && this.world.wasmHash(owner) !== undefined;
    const owners = this.contracts ?? new Set(entries.filter(isWasm).map(({ owner }) => owner));
    return entries.filter(({ owner }) => owner !== undefined && owners.has(owner));
  }

  needs(entries?: LedgerEntry[]): TtlNeed[] {
    return this.watched(entries).flatMap((entry) => {
      const until = this.lastLedgerOf(entry);
      return until === undefined ? [] : { entry, until };
    });
  }

  dataNeeds(): TtlNeed[] {
    return this.needs().filter(({ entry }) => entry.kind !== "instance");
  }

  /** A contract's instance and code are needed for as long as any of its entries. */
  instanceNeeds(): TtlNeed[] {
    const entries = this.world.entries();
    const latest = new Map<string | undefined, number>();
    for (const { entry, until } of this.needs(entries))
      latest.set(entry.owner, Math.max(until, latest.get(entry.owner) ?? 0));
    return [...latest].flatMap(([owner = "", until]) => {
      const hash = this.world.wasmHash(owner);
      const runsIt = (entry: LedgerEntry): boolean =>
        entry.kind === "code"
          ? hash?.equals(entry.key as Buffer) === true
          : entry.kind === "instance" && entry.owner === owner;
      return entries.filter((entry) => entry.isTtlKnown && runsIt(entry)).map((entry) => ({ entry, until }));
    });
  }

  private lastLedgerOf(entry: LedgerEntry): number | undefined {
    const { ledger, timestamp } = this.world.now;
    let until: unknown;
    try {
      until = this.keepAlive(entry);
    } catch (thrown) {
      // Thrown on, it would be reported as the contract's fault.
      throw new SuiteError(`\`keepAlive\` of ttlArchival failed on ${entry.label}: ${String(thrown)}`);
    }
    if (until === undefined || typeof until === "boolean") return until ? Infinity : undefined;
    if (typeof until === "number" && until >= 0) return until;
    // A bigint from before 2001 is far more likely a ledger's number, and would make the entry never needed.
    if (typeof until === "bigint" && until >= 10n ** 9n)
      return ledger + Math.floor(Number(until - timestamp) / SECONDS_PER_LEDGER);
    const expected = "a ledger as a number, a timestamp as a bigint, a boolean or nothing";
    throw new SuiteError(
      `\`keepAlive\` of ttlArchival returned ${spell(until)} for ${entry.label}, and must return ${expected}`,
    );
  }
}
