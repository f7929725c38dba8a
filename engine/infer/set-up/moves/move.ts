// A move is one call that set-up could make: any function of any contract, by anyone.
import type { FunctionForm } from "../../../contract/interface.js";
import type { Gap } from "../../../core/time/gap.js";
import type { Fields } from "../../../core/values/plain-data.js";
import type { Assignment } from "../../solver/index.js";

export interface Move {
  readonly contract: string;
  readonly form: FunctionForm;
  /** Its arguments are made from this whenever it is played, so that its deadlines lie ahead and it is signed anew. */
  readonly assignment: Assignment;
  /** In place of that, for a call of a token or a mock, and for a claim with its Merkle proof. */
  readonly args?: Fields;
  /** Time to let pass first. */
  readonly gap?: Gap;
  /** Whether it pushes a position or a price to an extreme, from which no other search should have to begin. */
  readonly isExtreme?: boolean;
}

export const functionIdOf = ({ contract, form }: Pick<Move, "contract" | "form">): string => `${contract} ${form.name}`;
