import type { Random } from "fast-check";
import type { Position, Scene } from "./advance.js";

/**
 * It tells when the case's length is read, since that gap would be another in a case of another length. It is a class
 * because an object literal with a getter is slow to make.
 */
export class StepPosition implements Position {
  constructor(
    readonly scene: Scene,
    readonly index: number,
    readonly random: Random,
    private readonly caseLength: number,
    private readonly onLengthRead?: () => void,
  ) {}

  get length(): number {
    this.onLengthRead?.();
    return this.caseLength;
  }
}
