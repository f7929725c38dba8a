// Sending tokens straight to a contract, which may expect to have been paid before the call, or pay out of its own funds.
import { referenceTo } from "../../../../contract/set-up-plan.js";
import { LIKELIEST } from "../../../solver/index.js";
import { says } from "../../../words/says.js";
import { USERS } from "../../defaults.js";
import type { Attempt } from "../attempt.js";
import type { Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";
import type { Enabler } from "./enabler.js";

/** The most that a step of a generated suite donates. */
const DONATION = 10n ** 12n;

export function donations({ draft, roster }: MoveRunner, { call, signers, move, lookups }: Attempt): Enabler[] {
  const { ledger, book } = draft;
  const from = USERS.find((name) => signers.includes(name)) ?? USERS[0];
  function donation(tokens: readonly (string | undefined)[], to: string): Enabler {
    const moves = [...new Set(tokens)].flatMap((token = ""): Move[] => {
      const client =
        book.tokens.includes(token) || roster.contractNamed(token)?.code.isToken
          ? ledger.participant(token)
          : undefined;
      const form =
        client && ledger.port.interfaceOf(client).functions.find(({ name }) => says(name, "token's transfer"));
      const values = [referenceTo(from), referenceTo(to), DONATION];
      const args = Object.fromEntries(form?.inputs.map(({ name }, at) => [name, values[at]]) ?? []);
      return form ? [{ contract: token, form, assignment: LIKELIEST, args }] : [];
    });
    return { id: `donation ${tokens.join()} ${to}`, moves, isWhole: true };
  }

  const own = ledger.addressOf(move.contract);
  const counted = call.frames.filter(
    (it) => says(it.function, "token's balance") && Object.values(it.args).includes(own),
  );
  // A contract that is a token reads its own balance without a call.
  const countsItself = lookups.some(({ contract, data }) => contract === own && data.includes(own));
  const unpaid = call.frames.slice(1).findLast((it) => it.error && says(it.function, "token's transfer"));
  const payer = roster.contractNamed(roster.nameOf(Object.values(unpaid?.args ?? {})[0]));
  return [
    payer ? donation([roster.nameOf(unpaid?.contract)], payer.name) : [],
    countsItself ? donation([move.contract], move.contract) : [],
    donation(
      counted.map(({ contract }) => roster.nameOf(contract)),
      move.contract,
    ),
  ]
    .flat()
    .filter(({ moves }) => moves.length > 0);
}
