// What a call showed on copies that keep a stack, as sandbox/src/explain/explainer.rs writes it.
import type { XdrReader } from "../sandbox/xdr.js";
import { decodeValue } from "../spec/decode.js";

export interface SourceFrame {
  readonly file: string;
  /** Zero where the compiler made one instruction of several lines. */
  readonly line: number;
  /** As the linker knows it. */
  readonly function: string;
}

/** Where a contract stopped. Its lists are innermost first, and are empty without debug information. */
export interface Stop {
  /** As Rust words it, with the place. */
  readonly panic: string | undefined;
  readonly stack: readonly SourceFrame[];
  /** Of the branch that chose the trap. */
  readonly branch: readonly SourceFrame[];
}

export interface ExplainedFrame {
  readonly logs: readonly unknown[];
  readonly logsBefore: number;
  /** Whether it failed, and its caller did not recover. */
  readonly isFatal: boolean;
  readonly stop: Stop | undefined;
  readonly calls: readonly ExplainedFrame[];
}

function readSourceFrames(input: XdrReader): SourceFrame[] {
  return input.list(() => ({ file: input.string(), line: input.u32(), function: input.string() }));
}

export function readExplainedFrames(input: XdrReader): ExplainedFrame[] {
  return input.list(() => ({
    logs: input.list(() => decodeValue(input)),
    logsBefore: input.u32(),
    isFatal: input.bool(),
    stop: input.optional(() => ({
      panic: input.optional(() => input.string()),
      stack: readSourceFrames(input),
      branch: readSourceFrames(input),
    })),
    calls: readExplainedFrames(input),
  }));
}
