import type { CallError } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";

export const isTrap = ({ kind }: CallError): boolean => kind === "panic" || kind === "over_limit";

export const isOverflowName = (name: string): boolean => says(name, "blames arithmetic");

/** An overflow that is returned as an error blocks a call as much as a trap does. A token's is a full balance. */
export const isDeclaredOverflow = (error: CallError): boolean =>
  error.kind === "contract_error" && isOverflowName(error.name) && !says(error.function, "token's own function");

/** Whether a call failed, where any other error shows that the contract chose to refuse it. */
export const isFault = (error: CallError | undefined): error is CallError =>
  error !== undefined && (isTrap(error) || isDeclaredOverflow(error));

/** For a message, after the call. */
export const faultText = (error: CallError): string => (isTrap(error) ? "traps" : `fails with ${error.name}`);

/** What an exploit demands of a call that shows the fault. */
export const endingOf = (error: CallError | undefined): "traps" | "same_error" =>
  error?.kind === "panic" ? "traps" : "same_error";
