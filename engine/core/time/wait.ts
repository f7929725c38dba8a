import type { Random } from "fast-check";
import type { Gap } from "./gap.js";
import { asParticipant } from "../chain/participant.js";
import type { Step } from "../search/step.js";
import type { Handler } from "../suite/suite.js";

const NOBODY = asParticipant({}, { name: "", address: "" });

/**
 * Stands in for a handler when none can run and time passes all the same. Invariants are checked then too: an entry
 * that expires can switch off every handler, and would otherwise never be seen to be gone.
 */
export const WAIT: Handler = {
  id: -1,
  name: "(wait)",
  label: "a wait",
  location: undefined,
  actors: [NOBODY],
  weight: 0,
  call: () => undefined,
};

export function waitFor(gap: Gap, random: Random): Step {
  return { gap, handler: WAIT, actor: NOBODY, args: {}, entropy: { random, bias: undefined }, draw: undefined };
}
