// Puts names to the frames of one transaction, and finds where its failure began.
import type { ContractEvent, Frame } from "../../../core/chain/call.js";
import type { CallError } from "../../../core/errors.js";
import type { AbiFunction, ContractAbi } from "../abi/contract-abi.js";
import type { CodeBook } from "../code-book.js";
import { bytesOf, SELECTOR_DIGITS } from "../hex.js";
import type { NameBook } from "../name-book.js";
import type { CallFrame, Execution } from "../sandbox/replies.js";
import type { CallTarget } from "./call-target.js";
import { type FailureRules, OUT_OF_GAS, reasonOfHalt, reasonOfRevert, type RevertReason } from "./revert-reason.js";

/** What a call needs of its world to explain itself. */
export interface CallSurroundings {
  readonly codeBook: CodeBook;
  readonly nameBook: NameBook;
  readonly rules: FailureRules;
}

/** The EVM allows 1024 levels, which is more than a report's readers can nest. */
const DEEPEST_SHOWN = 48;

export function callError(contract: string, functionName: string, { kind, name, text }: RevertReason): CallError {
  const message = `${contract}.${functionName} ${text}`;
  return Object.freeze({ kind, contract, function: functionName, code: undefined, name, message });
}

/** The call that a frame made last, if that failed. */
function failedLastCall({ calls }: CallFrame): CallFrame | undefined {
  const last = calls.at(-1);
  return last?.failure === undefined ? undefined : last;
}

/** Follows a revert down through the frames that only passed it on. */
function originOf(frame: CallFrame): CallFrame {
  let origin = frame;
  for (let inner = failedLastCall(origin); inner; inner = failedLastCall(origin)) {
    if (origin.failure !== "Revert" || inner.output !== origin.output) break;
    origin = inner;
  }
  return origin;
}

export class CallTree {
  constructor(
    private readonly target: CallTarget,
    private readonly execution: Execution,
    private readonly world: CallSurroundings,
  ) {}

  /** Why the transaction failed. */
  explain(gasUsed: number): CallError {
    const { frames } = this.execution;
    const root = frames[0] as CallFrame;
    // A transfer's 2300 gas can run out with the limit far off. That is the receiver's refusal.
    const isNearLimit = gasUsed * 2 > this.world.rules.limits.gas;
    const isFault = ({ kind, name }: RevertReason): boolean =>
      kind === "panic" || (kind === "over_limit" && (name !== OUT_OF_GAS || isNearLimit));
    const reasons = new Map(frames.filter(({ failure }) => failure).map((frame) => [frame, this.reasonOf(frame)]));
    // A caller that puts its own error in place of a failed assert must not hide it.
    const [faulty] = [...reasons].find(([, reason]) => isFault(reason)) ?? [];
    const origin = originOf(faulty ?? root);
    const reasonAt = (frame: CallFrame): RevertReason => {
      const reason = reasons.get(frame) as RevertReason;
      const isStarved = reason.name === OUT_OF_GAS && reason.kind === "over_limit" && !isNearLimit;
      return isStarved
        ? { kind: "contract_error", name: OUT_OF_GAS, text: "ran out of the gas that it was given" }
        : reason;
    };
    const error = this.errorAt(origin, reasonAt(origin));
    const inner = faulty ? undefined : failedLastCall(origin);
    if (!inner) return error;
    const cause = this.errorAt(originOf(inner), reasonAt(originOf(inner)));
    return Object.freeze({ ...error, message: `${error.message}, after ${cause.message}` });
  }

  events(): ContractEvent[] {
    const { frames, logs } = this.execution;
    const { codeBook } = this.world;
    return logs.map((log) =>
      codeBook.decodeEvent(log, [...codeBook.ranAt(log.address, frames), codeBook.boundTo(log.address)]),
    );
  }

  named(): Frame[] {
    return this.execution.frames.slice(0, 1).map((root) => this.nameFrame(root, 0));
  }

  private errorAt(frame: CallFrame, reason: RevertReason): CallError {
    return callError(this.contractName(frame), this.functionName(frame), reason);
  }

  private abisOf(frame: CallFrame): (ContractAbi | undefined)[] {
    const { codeBook } = this.world;
    const called = frame.to === this.target.address ? this.target.abi : undefined;
    return [codeBook.known(frame.code), called, codeBook.boundTo(frame.to)];
  }

  private reasonOf(frame: CallFrame): RevertReason {
    const { codeBook, rules } = this.world;
    if (frame.failure !== "Revert") return reasonOfHalt(frame.failure as string, rules);
    return reasonOfRevert(frame.output, codeBook, this.abisOf(frame), rules);
  }

  private isRoot(frame: CallFrame): boolean {
    return frame === this.execution.frames[0];
  }

  private contractName(frame: CallFrame): string {
    const { codeBook, nameBook } = this.world;
    if (this.isRoot(frame) || frame.to === this.target.address) return this.target.name;
    const label = codeBook.known(frame.code)?.label ?? (frame.kind === "create" ? "a new contract" : frame.to);
    return nameBook.names.get(frame.to) ?? label;
  }

  private functionOf(frame: CallFrame): AbiFunction | undefined {
    if (frame.kind === "create" || frame.input === "") return undefined;
    if (this.isRoot(frame) && this.target.function) return this.target.function;
    return this.world.codeBook.find("functions", frame.input, this.abisOf(frame));
  }

  private functionName(frame: CallFrame): string {
    if (frame.kind === "create") return "constructor";
    if (frame.kind === "selfdestruct") return frame.kind;
    if (frame.input === "") return "receive";
    return this.functionOf(frame)?.name ?? `0x${frame.input.slice(0, SELECTOR_DIGITS)}`;
  }

  private nameFrame(frame: CallFrame, depth: number): Frame {
    const called = this.functionOf(frame);
    const args = called?.inputs.decodeRecord(frame.input.slice(SELECTOR_DIGITS));
    const results = called?.outputs.decode(frame.output);
    const rawResult = frame.output === "" ? undefined : bytesOf(frame.output);
    const isTooDeep = depth >= DEEPEST_SHOWN && frame.calls.length > 0;
    return {
      contract: frame.to,
      function: this.functionName(frame),
      args: {
        ...(args ?? (frame.input === "" ? {} : { data: bytesOf(frame.input) })),
        ...(frame.value > 0n && { "msg.value": frame.value }),
      },
      value: called && results ? called.resultOf(results) : rawResult,
      error: frame.failure === undefined ? undefined : this.reasonOf(frame).text,
      logs: isTooDeep ? ["deeper calls are left out"] : [],
      calls: isTooDeep ? [] : frame.calls.map((inner) => this.nameFrame(inner, depth + 1)),
    };
  }
}
