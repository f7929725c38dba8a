// Which cells of a row could fill which fields: by name, or else by type.
import { type Cell, kindsFor, type Row } from "../../../state/index.js";
import { LIKENESS, likenessOf } from "../../../words/likeness.js";
import { meaningOf } from "../../../words/meaning.js";
import { addressKindOf } from "../../likely/addresses.js";
import type { LivePart } from "../live-of.js";
import { fieldsIn } from "./recast.js";

/** Beside `LIKENESS`: for a cell that has only the field's type, and for one that also plays the field's part. */
const BY_TYPE = 1;
const BY_ROLE = 1.5;

export interface CellMatch {
  /** The index of the field. */
  readonly at: number;
  readonly cell: Cell;
  readonly score: number;
}

type IsToken = (address: string) => boolean;

function scoreOfNumber({ name, role }: LivePart, cell: Cell, likeness: number): number {
  const meaning = meaningOf(name, "number");
  // A key has the name of what is filed under it.
  const cellMeaning = cell.role === "field" ? meaningOf(cell.name, "number") : undefined;
  if (meaning !== undefined && cellMeaning !== undefined && meaning !== cellMeaning) return 0;
  if (role === "floor" || role === "ceiling") return 0;
  if (role === "amount" && cell.role === "key") return 0;
  if (likeness > LIKENESS.none) return likeness;
  if (role === "id" || role === "selector") return cell.role === "field" ? 0 : BY_ROLE;
  if (meaning !== undefined && meaning === cellMeaning) return BY_ROLE;
  return role === "amount" || meaning === undefined ? BY_TYPE : 0;
}

/** A record's name says less of it than those of its fields. */
function scoreOfRecord({ parts }: LivePart, { value }: Cell): number {
  const names = fieldsIn(value)?.map(([name]) => name) ?? [];
  const shared = parts.filter((part) => names.includes(part.name)).length;
  return shared * 2 > parts.length ? (LIKENESS.same * shared) / parts.length : 0;
}

function scoreOf(part: LivePart, cell: Cell, isToken: IsToken): number {
  if (part.form.kind === "record") return scoreOfRecord(part, cell);
  const likeness = likenessOf(part.name, cell.name);
  if (likeness === LIKENESS.same) return likeness;
  if (kindsFor(part.form)[0] !== cell.kind) return 0;
  switch (part.form.kind) {
    case "integer":
      return scoreOfNumber(part, cell, likeness);
    case "address": {
      const kind = addressKindOf(part.name);
      const isOfKind =
        kind === "unknown" || kind === "contract" || (kind === "token") === isToken(cell.value as string);
      return isOfKind ? likeness || BY_TYPE : 0;
    }
    case "bytes":
    case "text":
      return likeness || (cell.role === "field" ? BY_TYPE : BY_ROLE);
    default:
      return likeness;
  }
}

/** Gives each field the best cell that no other has taken. Of equals, earlier fields take earlier cells. */
export function matchCells(parts: readonly LivePart[], cells: readonly Cell[], isToken: IsToken): CellMatch[] {
  const possible: CellMatch[] = [];
  for (const [at, part] of parts.entries()) {
    const kinds = kindsFor(part.form);
    for (const cell of cells) {
      const score = kinds.includes(cell.kind) ? scoreOf(part, cell, isToken) : 0;
      if (score > 0) possible.push({ at, cell, score });
    }
  }
  const matches: CellMatch[] = [];
  for (const match of possible.sort((left, right) => right.score - left.score)) {
    if (!matches.some(({ at, cell }) => at === match.at || cell === match.cell)) matches.push(match);
  }
  return matches;
}

/**
 * As `matchCells`. A field that the row has no name for may have one in a row around it, as in the contract's settings.
 * @param taken The values that other parameters were given. Only a field of the very same name gets one of them too.
 */
export function matchRow(
  parts: readonly LivePart[],
  row: Row,
  taken: readonly unknown[],
  isToken: IsToken,
): CellMatch[] {
  const isFree = ({ name, value }: Cell): boolean =>
    !taken.includes(value) || parts.some((part) => likenessOf(part.name, name) === LIKENESS.same);
  const matches = new Map<number, CellMatch>();
  for (let outer: Row | undefined = row; outer; outer = outer.parent) {
    const cells = outer.cells.filter(isFree);
    for (const match of matchCells(parts, cells, isToken)) {
      const isOwn = outer === row;
      const isBetter = match.score >= LIKENESS.contains && (matches.get(match.at)?.score ?? 0) < BY_ROLE;
      if (isOwn || isBetter) matches.set(match.at, match);
    }
  }
  return [...matches.values()];
}
