// A contract cannot make a payout, since it takes a fee that set-up guessed for far more than was meant.
import { withOperands } from "../../solver/index.js";
import { says } from "../../words/says.js";
import { type CallInDraft, callerOfFrame, type Remedy } from "./remedy.js";
import type { SetUpCall } from "./set-up-call.js";

/** For a call in which a token refused the contract's own transfer. The fees stay at zero only if that refusal goes. */
export function ruinousFee(made: CallInDraft, setUpCalls: readonly SetUpCall[]): Remedy | undefined {
  const { draft, call } = made;
  const refused = call.frames.slice(1).findLast(({ error }) => error);
  const payer = refused && says(refused.function, "token's transfer") && callerOfFrame(made, refused);
  if (!payer || Object.values(refused.args)[0] !== draft.ledger.addressOf(payer.name)) return undefined;
  const id = `fees of ${payer.name} in ${call.effects.function}`;
  const charging = setUpCalls
    .filter(({ contract }) => contract === payer.name)
    .map((setUpCall) => ({
      setUpCall,
      pins: setUpCall.pins,
      fees: setUpCall.parts.filter(
        ({ form, place, value }) => form.kind === "integer" && says(place.name, "fee") && value,
      ),
    }))
    .filter(({ fees }) => fees.length > 0);
  if (charging.length === 0 || draft.tried.has(id)) return undefined;
  return (retry) => {
    draft.tried.add(id);
    for (const { setUpCall, pins, fees } of charging)
      setUpCall.pins = withOperands(
        pins,
        fees.map((fee) => [fee.id, 0n]),
      );
    const again = retry();
    if (again && again.effects.error?.name !== call.effects.error?.name) return;
    for (const { setUpCall, pins } of charging) setUpCall.pins = pins;
  };
}
