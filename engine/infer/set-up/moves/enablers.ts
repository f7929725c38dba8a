// What might get a refused call further: a move that writes what it looked for, tokens that it counted, or time.
import { referenceTo } from "../../../contract/set-up-plan.js";
import { addressOf } from "../../../core/chain/participant.js";
import { type Gap, SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { LIKELIEST } from "../../solver/index.js";
import { isSame } from "../../values/index.js";
import { says } from "../../words/says.js";
import { USERS } from "../defaults.js";
import { scalarsIn, type StorageKey } from "../evidence/keys.js";
import { missingKeysOf, missingMembersOf } from "../evidence/suggestions.js";
import type { Attempt } from "./attempt.js";
import type { Achievement } from "./goal.js";
import { functionIdOf, type Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";

const DAY = 86_400;
/** For a call that reads the clock and compares it with nothing that can be seen. */
const USUAL_WAITS = [DAY, 35 * DAY];
const LONGEST_WAIT = 400 * DAY;
const DONATION = 10n ** 12n;
/** Of one table, so that one with many writers leaves room for the rest. */
const MOST_WRITERS = 3;

export interface Enabler {
  readonly id: string;
  /** Those before the last are needed only if it is refused without them. */
  readonly moves: readonly Move[];
  /** Whether all of the moves are needed. */
  readonly isWhole?: boolean;
  /** Whether it adds something that the call could ask for, in place of what it found missing. */
  readonly offersChoice?: boolean;
  /** Time to let pass after them. */
  readonly gap?: Gap;
}

const waitOf = (seconds: number): Enabler => ({
  id: `wait ${seconds}`,
  moves: [],
  gap: { ledgers: Math.ceil(seconds / SECONDS_PER_LEDGER), seconds },
});

/** Until just after the nearest moments that the time or the ledger's number was compared with. */
function aimedWaits({ draft }: MoveRunner, { operands, move }: Attempt): Enabler[] {
  const { timestamp, ledger } = draft.ledger.port.now;
  const clocks = [
    { now: timestamp + BigInt(move.gap?.seconds ?? 0), unit: 1 },
    { now: BigInt(ledger + (move.gap?.ledgers ?? 0)), unit: SECONDS_PER_LEDGER },
  ];
  const waits = operands.comparisons.toReversed().flatMap(({ left, right }) =>
    clocks.flatMap(({ now, unit }) => {
      const other = left === now ? right : right === now && left;
      return typeof other === "bigint" && other >= now ? (Number(other - now) + 1) * unit : [];
    }),
  );
  return [...new Set(waits)]
    .filter((it) => it <= LONGEST_WAIT)
    .slice(0, 2)
    .map((it) => waitOf(Math.max(it, 5)));
}

/** A contract that asks for its own balance may expect to have been paid before the call. */
function donations(runner: MoveRunner, { call, signers, move, lookups }: Attempt): Enabler[] {
  const { ledger, book } = runner.draft;
  const from = USERS.find((name) => signers.includes(name)) ?? (USERS[0] as string);
  const to = ledger.addressOf(move.contract);
  // One that pays against a proof or a signature may have no other way to be funded.
  const paysOnProof = move.args !== undefined || move.form.verifies === true;
  const counted = call.frames
    .filter(({ function: name, error }) => says(name, paysOnProof && error ? "token's transfer" : "token's balance"))
    .filter(({ args }) => Object.values(args).includes(to))
    .flatMap(({ contract }) => runner.roster.nameOf(contract) ?? []);
  const transferOf = (token: string): Move[] => {
    const client = ledger.participant(token);
    const form = client && ledger.port.interfaceOf(client).functions.find(({ name }) => says(name, "token's transfer"));
    const isToken = book.tokens.includes(token) || runner.roster.contractNamed(token)?.code.isToken;
    const values = [referenceTo(from), referenceTo(move.contract), DONATION];
    const args = Object.fromEntries(form?.inputs.map(({ name }, at) => [name, values[at]]) ?? []);
    return form && isToken ? [{ contract: token, form, assignment: LIKELIEST, args }] : [];
  };
  // A contract that is a token reads its own balance without a call.
  const countsOwn = lookups.some(({ contract, data }) => contract === to && data.includes(to));
  return [countsOwn ? [move.contract] : [], [...new Set(counted)]]
    .map((tokens) => ({ id: `donation ${tokens.join()}`, moves: tokens.flatMap(transferOf), isWhole: true }))
    .filter(({ moves }) => moves.length > 0);
}

/** The moves of the mocks of this kind that the call reached. */
export function mockMoves({ draft }: MoveRunner, { call }: Attempt, kind: "oracle" | "borrower"): Move[] {
  const { ledger } = draft;
  return draft.declarations.mocks.flatMap((mock) => {
    const client = ledger.participant(mock.name);
    if (mock.kind !== kind || !client || !call.frames.some((it) => it.contract === addressOf(client))) return [];
    const { functions } = ledger.port.interfaceOf(client);
    return ledger.mocks.movesOf(mock).flatMap(({ function: name, args }) => {
      const form = functions.find((it) => it.name === name);
      return form ? { contract: mock.name, form, assignment: LIKELIEST, args } : [];
    });
  });
}

/** The same moves, about other ids or addresses. Undefined if the last of them has none of those. */
function retargeted(
  runner: MoveRunner,
  moves: readonly Move[],
  from: readonly unknown[],
  to: readonly unknown[],
): Move[] | undefined {
  const changed = moves.map((move) => {
    const assignment = runner.leavesOf(runner.choose(move)).substituted(move.assignment, from, to);
    return assignment ? { ...move, assignment } : move;
  });
  return changed.at(-1) === moves.at(-1) ? undefined : changed;
}

/** The achievements that wrote to the tables that a call looked in: those where it found nothing first, and then the latest. */
export function writersFor(
  attempt: Attempt,
  achieved: readonly Achievement[],
): { key: StorageKey; writer: Achievement }[] {
  const keys = [...missingKeysOf(attempt.operands), ...attempt.lookups];
  const tables = [...new Map(keys.toReversed().map((key) => [key.table, key])).values()];
  const ordered = tables.sort((left, right) => keys.indexOf(left) - keys.indexOf(right));
  const pairs = ordered.flatMap((key) => {
    const writers = achieved.filter((it) =>
      it.attempt.writes.some((write) => write.key.table === key.table && !write.isRemoved),
    );
    writers.sort((left, right) => left.attempt.move.form.inputs.length - right.attempt.move.form.inputs.length);
    // A function's other goals have mostly had their chance in the same place.
    const isOwn = (it: Achievement): boolean => functionIdOf(it.attempt.move) === functionIdOf(attempt.move);
    return [...writers.filter((it) => !isOwn(it)), ...writers.filter(isOwn)].map((writer, rank) => ({
      key,
      writer,
      rank,
    }));
  });
  const likeliestFirst = pairs.sort(
    (left, right) => Number(left.rank >= MOST_WRITERS) - Number(right.rank >= MOST_WRITERS),
  );
  return likeliestFirst.filter(({ writer }, at) => likeliestFirst.findIndex((it) => it.writer === writer) === at);
}

function writers(
  runner: MoveRunner,
  attempt: Attempt,
  achieved: readonly Achievement[],
  kept: readonly Move[],
): Enabler[] {
  const missing = new Set(missingKeysOf(attempt.operands).map(({ id }) => id));
  const [lacking] = missingMembersOf(attempt.operands);
  const fresh: Enabler[] = [];
  const repeated: Enabler[] = [];
  for (const { key, writer } of writersFor(attempt, achieved)) {
    const { move, writes, chosen } = writer.attempt;
    const id = `${functionIdOf(move)} ${achieved.indexOf(writer)}`;
    const moves = [...writer.enablers, move];
    const written = writes.find((it) => it.key.table === key.table);
    // What is missing from a list, or is compared with the caller, may be stored under any key.
    const isWanting = lacking !== undefined || says(attempt.reason, "blames the caller") || attempt.ending === "idle";
    const offersChoice = missing.has(key.id) || isWanting || writer.kind === "deposit";
    const isOtherKey = missing.has(key.id) && !writes.some((it) => it.key.id === key.id);
    (kept.includes(move) ? repeated : fresh).push({ id, moves, offersChoice });
    let supplying = isOtherKey ? retargeted(runner, moves, written?.key.data ?? [], key.data) : undefined;
    if (!supplying && lacking) {
      const stored = runner
        .leavesOf(chosen)
        .all.filter(({ value }) => scalarsIn(written?.value).some((it) => isSame(it, value)));
      const [sought] = scalarsIn(lacking.sought).slice(-1);
      const alike = stored.findLast(({ value, form }) => typeof value === typeof sought && form.kind !== "integer");
      supplying = alike && retargeted(runner, moves, [alike.value], [sought]);
    }
    if (supplying) fresh.push({ id: `${id} for ${key.id}`, moves: supplying });
  }
  return [...fresh, ...repeated];
}

/** The likeliest first. @param kept The moves that the state already has. */
export function enablersFor(
  runner: MoveRunner,
  attempt: Attempt,
  achieved: readonly Achievement[],
  kept: readonly Move[],
): Enabler[] {
  const { readsClock } = attempt.operands;
  const aimed = readsClock ? aimedWaits(runner, attempt) : [];
  const modes = mockMoves(runner, attempt, "borrower").map((move, at) => ({ id: `mode ${at}`, moves: [move] }));
  const writing = writers(runner, attempt, achieved, kept);
  const usual = readsClock ? USUAL_WAITS.map(waitOf) : [];
  return [...aimed, ...donations(runner, attempt), ...writing.slice(0, 2), ...usual, ...writing.slice(2), ...modes];
}
