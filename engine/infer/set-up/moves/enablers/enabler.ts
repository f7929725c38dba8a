// Something to do first, which might get a refused call further.
import type { Gap } from "../../../../core/time/gap.js";
import type { Move } from "../move.js";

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
