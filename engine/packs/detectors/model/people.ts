// Who is around the checked contracts.
import type { AddressRules } from "../../../contract/index.js";

/** Messages mention these, so they get their names in set-up. */
const NAMED_NEWCOMERS = 2;

export class People {
  /** The admins, and then the other actors. */
  readonly all: readonly string[];
  private readonly newcomers: string[] = [];
  private readonly known: Set<string>;

  constructor(
    private readonly addresses: AddressRules,
    readonly admins: readonly string[],
    actors: readonly string[],
  ) {
    this.known = new Set([...admins, ...actors]);
    this.all = [...this.known];
    for (let nth = 0; nth < NAMED_NEWCOMERS; nth++) this.newcomer(nth);
  }

  /** An address that no step has ever used. */
  newcomer(nth: number): string {
    const address = (this.newcomers[nth] ??= this.addresses.named(nth === 0 ? "newcomer" : `newcomer_${nth + 1}`));
    this.known.add(address);
    return address;
  }

  /** An account, an actor or a newcomer. The last two may have a contract's address. */
  readonly isPerson = (address: string): boolean => this.known.has(address) || this.addresses.isAccount(address);

  readonly isAdmin = (value: unknown): boolean => this.admins.includes(value as string);
}
