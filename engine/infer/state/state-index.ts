// The values that contracts have stored, by kind, as raw material for arguments.
import type { StoredEntry } from "../../contract/index.js";
import { type IsAddress, isWhole, type Slot, walkSlots } from "../../core/values/slots.js";
import { MOST_LIST_ITEMS } from "./rows.js";

export class StateIndex {
  readonly numbers: bigint[] = [];
  /** The numbers that are part of a key, and so name something. */
  readonly ids: bigint[] = [];
  /** Without the names of fields, and those that head a key. */
  readonly texts: string[] = [];
  readonly bytes: Uint8Array[] = [];
  readonly addresses: string[] = [];
  /** Those that are about some address. */
  private readonly personal: Slot[] = [];

  constructor(
    entries: readonly StoredEntry[],
    private readonly isAddress: IsAddress,
  ) {
    const items = entries.flatMap((entry) => entry.items);
    walkSlots(items, { isAddress, mostListItems: MOST_LIST_ITEMS }, (slot) => {
      for (const part of slot.keyData) this.add(part, this.ids);
      this.add(slot.value, this.numbers);
      if (slot.about.length > 0) this.personal.push(slot);
    });
  }

  /** The positive numbers that lie beside this address, or under it. */
  numbersOf(address: string): bigint[] {
    return this.slotsAbout(address).flatMap(({ value }) => (isWhole(value) && value > 0 ? BigInt(value) : []));
  }

  /** The addresses that share a key or a record with this one, such as those who gave it an allowance. */
  partnersOf(address: string): string[] {
    const met = this.slotsAbout(address).flatMap(({ about, value }) =>
      this.isAddress(value) ? [...about, value] : about,
    );
    return [...new Set(met)].filter((other) => other !== address);
  }

  private slotsAbout(address: string): Slot[] {
    return this.personal.filter(({ about }) => about.includes(address));
  }

  private add(value: unknown, numbers: bigint[]): void {
    if (isWhole(value)) numbers.push(BigInt(value));
    else if (this.isAddress(value)) this.addresses.push(value);
    else if (typeof value === "string") this.texts.push(value);
    else if (value instanceof Uint8Array) this.bytes.push(value);
  }
}
