import type { CallError } from "../errors.js";

/**
 * An invariant throws this to say what is wrong with one thing among many, such as one function. Each subject is a
 * finding of its own, and the invariant goes on being checked. So it must judge the step, and not the state.
 */
export class Concern extends Error {
  override name = "Concern";
  readonly isWarning: boolean;
  readonly error: CallError | undefined;
  readonly amount: bigint | undefined;

  /** @param options A warning is shrunk and reported, and leaves the verdict alone. `error` is that of a failed call which it is about, whose line the finding then has. `amount` is how large it is, so that it can be accepted up to an amount. */
  constructor(
    readonly subject: string,
    message: string,
    options: { readonly warning?: boolean; readonly error?: CallError; readonly amount?: bigint } = {},
  ) {
    super(message);
    this.isWarning = options.warning ?? false;
    this.error = options.error;
    this.amount = options.amount;
  }
}
