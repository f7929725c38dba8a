// Values that belong together, as the columns of one row of a table do: those of one stored record, or of one call.
import type { StoredEntry, StoredItem } from "../../contract/index.js";
import type { AcceptedCall } from "../../core/chain/accepted-calls.js";
import type { ContractEvent } from "../../core/chain/call.js";
import { addressOf, isParticipant } from "../../core/chain/participant.js";
import { isRecord } from "../../core/values/plain-data.js";
import { type IsAddress, scalarSlots, type Slot, walkSlots } from "../../core/values/slots.js";
import { type CellKind, kindOf } from "./cell-kinds.js";

/** A list that has grown long gives enough from its ends. */
export const MOST_LIST_ITEMS = 12;
/** A short list of unlike values is taken for a tuple or a variant. */
const LONGEST_TUPLE = 4;

export interface Cell {
  /** Its field's, or else the nearest name above it. */
  readonly name: string;
  /** An actor or a contract is given as its address. */
  readonly value: unknown;
  readonly kind: CellKind;
  /** A part of a key names the row. What a call returned may do so too. */
  readonly role: "key" | "result" | "field";
}

export interface Row {
  /** The contract that stores it, or that was called. */
  readonly contract: string;
  /** The id of the entry that it lies in, unless it is a call's or spans several. */
  readonly entry: string | undefined;
  /** The keys that lead to it, and then its fields. Those of a record within it count as its own. */
  readonly cells: Cell[];
  /** The row whose list or map it is an item of. */
  readonly parent: Row | undefined;
}

/** A union's `tag` and `values` are how a call spells it, and no names of the contract's. */
const isUnion = (value: unknown): boolean => isRecord(value) && typeof value.tag === "string";

function nameOf({ label, parent }: Slot): string {
  if (label !== undefined && !isUnion(parent?.value)) return label;
  return parent ? nameOf(parent) : "";
}

/** The fields that are filed under a plain name make up the first row, as a contract's settings or a call's arguments do. */
class RowCollector {
  readonly rows: Row[];
  private readonly rowOfSlot = new Map<Slot, Row>();

  constructor(
    private readonly contract: string,
    private readonly isAddress: IsAddress,
  ) {
    this.rows = [{ contract, entry: undefined, cells: [], parent: undefined }];
  }

  add(items: Iterable<StoredItem>, entry?: string, role: Cell["role"] = "field"): void {
    walkSlots(items, { isAddress: this.isAddress, mostListItems: MOST_LIST_ITEMS }, (slot) => {
      const outer = (slot.parent ? this.rowOfSlot.get(slot.parent) : this.rows[0]) as Row;
      const row = this.beginsRow(slot) ? this.beginRow(slot, outer, entry) : outer;
      if (!slot.isScalar) this.rowOfSlot.set(slot, row);
      if (slot.label !== "tag" || !isUnion(slot.parent?.value)) this.addCell(row, nameOf(slot), slot.value, role);
    });
  }

  private beginsRow(slot: Slot): boolean {
    if (!slot.isListItem) return slot.keyData.length > 0;
    const list = slot.parent?.value as readonly unknown[];
    const kind = kindOf(slot.value, this.isAddress);
    return list.length > LONGEST_TUPLE || list.every((item) => kindOf(item, this.isAddress) === kind);
  }

  private beginRow(slot: Slot, parent: Row, entry: string | undefined): Row {
    const row: Row = {
      contract: this.contract,
      entry,
      cells: parent.cells.filter(({ role }) => role === "key"),
      parent,
    };
    const name = nameOf(slot);
    if ([slot.key].flat().some((part) => part instanceof Map)) {
      const parts = scalarSlots([[[], slot.key]], this.isAddress).slice(slot.label === undefined ? 0 : 1);
      for (const part of parts) this.addCell(row, part.name || name, part.value, "key");
    } else for (const part of slot.keyData) this.addCell(row, name, part, "key");
    this.rows.push(row);
    return row;
  }

  private addCell(row: Row, name: string, value: unknown, role: Cell["role"]): void {
    const kind = kindOf(value, this.isAddress);
    if (kind) row.cells.push({ name, value: isParticipant(value) ? addressOf(value) : value, kind, role });
  }
}

/** A chain may give the same list of entries again while none has changed. */
const rowsOfLists = new WeakMap<readonly StoredEntry[], readonly Row[]>();

export function storedRows(contract: string, entries: readonly StoredEntry[], isAddress: IsAddress): readonly Row[] {
  const known = rowsOfLists.get(entries);
  if (known) return known;
  const collector = new RowCollector(contract, isAddress);
  for (const { id, isBundle, items } of entries) collector.add(items, isBundle ? undefined : id);
  rowsOfLists.set(entries, collector.rows);
  return collector.rows;
}

function itemsOfEvent({ name, fields, topics, data }: ContractEvent): StoredItem[] {
  if (Object.keys(fields).length > 0) return Object.entries(fields);
  return [...topics.slice(1), data].map((value) => [name, value]);
}

/** The first has its arguments, what it returned, and what the contract that was called emitted. */
export function rowsOfCall({ call, args, returned }: AcceptedCall, isAddress: IsAddress): Row[] {
  const collector = new RowCollector(call.contract, isAddress);
  collector.add(Object.entries(args));
  collector.add([[call.function, returned]], undefined, "result");
  collector.add(call.events.filter(({ contract }) => contract === call.contract).flatMap(itemsOfEvent));
  return collector.rows;
}
