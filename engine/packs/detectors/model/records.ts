// Tells a person's own record from a contract's totals and settings.
import type { StoredEntry, WorldPort } from "../../../contract/index.js";
import { addressOf, type Participant } from "../../../core/index.js";
import { scalarSlots, type Slot, type SlotChange } from "../../../infer/state/index.js";
import type { People } from "./people.js";

/** A snapshot may have a record for each of a million users, and has few settings. */
const MOST_LOADED_ENTRIES = 64;

export class Records {
  /** What set-up left in each checked contract, by address and then by path. */
  private readonly initial: ReadonlyMap<string, ReadonlyMap<string, Slot>>;
  private readonly unreadEntry: ((id: string) => StoredEntry | undefined) | undefined;

  constructor(
    private readonly port: WorldPort,
    contracts: readonly Participant[],
    private readonly people: People,
  ) {
    const byPath = (contract: Participant): Map<string, Slot> =>
      new Map(this.slotsOf(contract).map((slot) => [slot.path, slot]));
    this.initial = new Map(contracts.map((contract) => [addressOf(contract), byPath(contract)]));
    this.unreadEntry = port.unreadEntries?.();
  }

  /** Whether a contract may have settings that no listing shows, as on a fork. */
  get isPartial(): boolean {
    return this.unreadEntry !== undefined;
  }

  /** As they are now. */
  slotsOf(contract: Participant): Slot[] {
    const items = this.port.entriesOf(contract, MOST_LOADED_ENTRIES).flatMap((entry) => entry.items);
    return scalarSlots(items, this.port.addresses.isAddress);
  }

  /** As set-up left them. */
  initialSlotsOf(contract: string): Slot[] {
    return [...(this.initial.get(contract)?.values() ?? [])];
  }

  /** What set-up left in the slot that changed, if anything. */
  initialValueOf({ slot, write }: SlotChange): unknown {
    const listed = this.initial.get(write.contract);
    const unread = listed && this.unreadEntry?.(write.id);
    if (!unread) return listed?.get(slot.path)?.value;
    return scalarSlots(unread.items, this.port.addresses.isAddress).find(({ path }) => path === slot.path)?.value;
  }

  /** The people whose record changed. */
  holdersOf({ slot }: SlotChange): string[] {
    return [...new Set(slot.about.filter(this.people.isPerson))];
  }

  /** Whether it is a total or a setting, and nobody's own. The admins are named beside many of those. */
  readonly isGlobal = (change: SlotChange): boolean => {
    const { slot } = change;
    if (slot.filedUnder.some(this.people.isPerson)) return false;
    const isSetting = slot.about.length === 0 && this.initialValueOf(change) !== undefined;
    return (isSetting || !slot.isNumbered) && this.holdersOf(change).every(this.people.isAdmin);
  };
}
