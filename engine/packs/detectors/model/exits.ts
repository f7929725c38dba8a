// The ways out of a contract: the calls by which a person takes back what they paid in.
import type { FunctionForm } from "../../../contract/index.js";
import { solveArguments, type Trial } from "../../../infer/solver/index.js";
import { says } from "../../../infer/words/says.js";
import type { CallArguments } from "../../arguments.js";
import type { CheckedContract } from "./checked-contract.js";
import type { ExecutedCall } from "./executed-call.js";
import { ExitArguments, MOST_GUESSES } from "./exit-arguments.js";

/** One exit may work only after another. */
const ROUNDS = 2;
const NOT_CALLED: Trial["effects"] = { error: undefined, progress: 0 };

/** Those that are named like one, or that have paid someone in an earlier call. */
export function exitsOf({ functions }: CheckedContract, earlier: readonly ExecutedCall[]): FunctionForm[] {
  const hasPaid = (name: string): boolean => earlier.some((call) => call.function === name && call.receipts.length > 0);
  return functions.filter(({ name, isView }) => !isView && (says(name, "exit") || hasPaid(name)));
}

/** Within a probe, takes out all that a person can by themselves. It gives the calls that paid them. */
export function cashOut(
  checked: CheckedContract,
  person: string,
  entry: ExecutedCall,
  exits: readonly FunctionForm[],
): ExecutedCall[] {
  // Giving back what the entry paid out is part of leaving. Paying anything else is not.
  const received = entry.receipts.filter(({ holder }) => holder === person).map(({ token }) => token);
  const paysPerson = ({ signers, payees, payments }: ExecutedCall): boolean =>
    signers.every((signer) => signer === person) &&
    payees.includes(person) &&
    payments.every(({ token }) => received.includes(token));
  const candidates = new ExitArguments(checked, person, entry);

  function leaveBy(exit: FunctionForm): ExecutedCall | undefined {
    const attempt = (args: CallArguments): Trial & { readonly kept: ExecutedCall | undefined } => {
      const { effects = NOT_CALLED, kept } = checked.try({ function: exit.name, args, sender: person }, paysPerson);
      // A call that was kept has changed the state, so no other may follow it.
      return { effects, kept, isAccepted: kept !== undefined, endsSearch: kept !== undefined };
    };
    return solveArguments(exit.inputs, candidates.sources(), attempt, { mostTries: MOST_GUESSES - 1 })?.trial.kept;
  }

  const made = new Map<FunctionForm, ExecutedCall>();
  /** How many calls had been kept when each exit was last tried. Until another is, trying again would end the same. */
  const triedAfter = new Map<FunctionForm, number>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const exit of exits) {
      if (made.has(exit) || triedAfter.get(exit) === made.size) continue;
      triedAfter.set(exit, made.size);
      const call = leaveBy(exit);
      if (call) made.set(exit, call);
    }
  }
  return [...made.values()];
}
