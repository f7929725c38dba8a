// Moving a price, or changing how a borrower behaves.
import { addressOf } from "../../../../core/chain/participant.js";
import { LIKELIEST } from "../../../solver/index.js";
import type { Attempt } from "../attempt.js";
import type { Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";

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
