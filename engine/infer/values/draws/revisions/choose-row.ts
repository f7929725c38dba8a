// Chooses the stored record or earlier call that some fields are to be filled from.
import type { AcceptedCall } from "../../../../core/chain/accepted-calls.js";
import { addressOf, isParticipant } from "../../../../core/chain/participant.js";
import { inWeightedOrder, pick } from "../../../../core/values/random.js";
import type { Row } from "../../../state/index.js";
import { LIKENESS } from "../../../words/likeness.js";
import type { LivePart } from "../live-of.js";
import { inSixteen } from "./chance.js";
import { type CellMatch, matchCells } from "./match-row.js";
import type { DrawnCall } from "./sites.js";

/** A row that scores less than this share of the best is left out, or many poor ones would outweigh it. */
const SHARE_OF_THE_BEST = 0.6;
const WEIGHT_OF = { theActorsOwn: 8, stillStored: 3 };

interface RowFit {
  readonly score: number;
  /** Whether it has something that must be exact, and that chance would seldom hit: an id, a time, text or bytes. */
  readonly isExact: boolean;
}

export interface ChosenRow {
  readonly row: Row;
  /** Whether the fields are probably refused unless they come from such a row. */
  readonly isNeeded: boolean;
}

const NO_FIT: RowFit = { score: 0, isExact: false };

function isExact({ form, role }: LivePart, { cell, score }: CellMatch): boolean {
  if (score < LIKENESS.sharesAWord && cell.role === "field") return false;
  if (form.kind === "address") return cell.role === "key" && score >= LIKENESS.sharesAWord;
  if (form.kind === "integer") return role === "id" || role === "moment" || (role === "other" && cell.role !== "field");
  return form.kind === "text" || form.kind === "bytes";
}

/** One number or address alone is drawn well enough from the whole of storage. */
function fitOf(parts: readonly LivePart[], row: Row, { state }: DrawnCall): RowFit {
  const matches = matchCells(parts, row.cells, state.isToken);
  const partOf = ({ at }: CellMatch): LivePart => parts[at] as LivePart;
  const isAnyExact = matches.some((match) => isExact(partOf(match), match));
  const isAnyCompound = matches.some((match) => partOf(match).parts.length > 0);
  if (matches.length < 2 && !isAnyExact && !isAnyCompound) return NO_FIT;
  return { score: matches.reduce((sum, { score }) => sum + score, 0), isExact: isAnyExact };
}

/** A row lasts as long as its call, or its unchanged storage, so each is matched with the same fields only once. */
const fitsOfCalls = new WeakMap<LivePart, Map<string, WeakMap<Row, RowFit>>>();

function knownFits(parts: readonly LivePart[]): WeakMap<Row, RowFit> {
  const first = parts[0] as LivePart;
  const key = parts.map(({ name }) => name).join();
  const byNames = fitsOfCalls.get(first) ?? new Map<string, WeakMap<Row, RowFit>>();
  const fits = byNames.get(key) ?? new WeakMap<Row, RowFit>();
  fitsOfCalls.set(first, byNames.set(key, fits));
  return fits;
}

const isSameFunction = ({ call }: AcceptedCall, { called, state }: DrawnCall): boolean =>
  call.function === called.name && call.contract === state.address;

/** A function that opens records takes new values for them, although its parameters are named as their fields are. */
function opensRecordsLike({ entry }: Row, drawn: DrawnCall): boolean {
  return drawn.state.earlierCalls.some(
    (it) => isSameFunction(it, drawn) && it.call.storage.some(({ id, before }) => id === entry && !before),
  );
}

export const givenValuesOf = ({ given }: DrawnCall): unknown[] =>
  Object.values(given).map((value) => (isParticipant(value) ? addressOf(value) : value));

/** Reading storage is the greater part of a draw's cost, so besides the contract's own it reads at most one other's. */
function storedRowsFor({ state, random }: DrawnCall): readonly Row[] {
  const others = state.contracts.slice(1);
  const other = others.length > 0 && inSixteen(6, random) ? state.rowsOf(addressOf(pick(others, random))) : [];
  return [...state.rowsOf(state.address), ...other];
}

export function chooseRow(parts: readonly LivePart[], drawn: DrawnCall): ChosenRow | undefined {
  const { state, random } = drawn;
  const fitting: (RowFit & { readonly row: Row; readonly isStored: boolean })[] = [];
  const known = knownFits(parts);
  const consider = (row: Row, isStored: boolean): void => {
    let fit = known.get(row);
    if (!fit) known.set(row, (fit = fitOf(parts, row, drawn)));
    if (fit.score > 0) fitting.push({ score: fit.score, isExact: fit.isExact, row, isStored });
  };
  for (const row of storedRowsFor(drawn)) consider(row, true);
  for (const accepted of state.earlierCalls) {
    // Repeating a call of the same function is a revision of its own.
    if (isSameFunction(accepted, drawn)) continue;
    for (const row of state.rowsOfCall(accepted)) consider(row, false);
  }

  const least = SHARE_OF_THE_BEST * fitting.reduce((best, { score }) => Math.max(best, score), 0);
  const wanted = [...new Set([addressOf(state.actor), ...givenValuesOf(drawn)])];
  const weights = fitting.map(({ row, score, isStored }) => {
    if (score < least) return 0;
    const agreements = wanted.filter((value) => row.cells.some((cell) => cell.value === value)).length;
    return score ** 2 * WEIGHT_OF.theActorsOwn ** agreements * (isStored ? WEIGHT_OF.stillStored : 1);
  });
  if (fitting.length === 0) return undefined;
  const [chosen] = inWeightedOrder(fitting, weights, random);
  return chosen && { row: chosen.row, isNeeded: chosen.isExact && !opensRecordsLike(chosen.row, drawn) };
}
