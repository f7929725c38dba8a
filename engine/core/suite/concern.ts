/**
 * An invariant throws this to say what is wrong with one thing among many, such as one function. Each subject is a
 * finding of its own, and the invariant goes on being checked. So it must judge the step, and not the state.
 */
export class Concern extends Error {
  override name = "Concern";
  readonly isWarning: boolean;

  /** @param options A warning is shrunk and reported, and leaves the verdict alone. */
  constructor(
    readonly subject: string,
    message: string,
    options: { readonly warning?: boolean } = {},
  ) {
    super(message);
    this.isWarning = options.warning ?? false;
  }
}
