// What a suite prints while a sequence is recorded, kept with the step that printed it.
import { stripVTControlCharacters } from "node:util";
import type { PrintReport } from "../../protocol/report.js";
import type { Chain } from "../chain/chain.js";
import type { ChainCall } from "../chain/call.js";
import { REMOVED } from "../checks/request-secrets.js";

const MOST_LINES = 100;
const LONGEST_LINE = 1000;

let listening: PrintLog | undefined;

/** Whoever owns the process's output tells of each write. */
export function notePrint(text: string): void {
  listening?.add(text);
}

export class PrintLog {
  /** Those from before the first step, and then each step's. */
  private readonly parts: PrintReport[][] = [[]];
  /** Undefined once the step's handler has returned. */
  private step: { calls?: readonly ChainCall[] } | undefined;

  constructor(private readonly chain: Chain) {}

  listen<T>(code: () => T): T {
    return listenWith(this, code);
  }

  /** For code that is only being run a second time. */
  ignore<T>(code: () => T): T {
    return listenWith(undefined, code);
  }

  /** What is printed after `take` has returned, as by an invariant, follows the step's calls. */
  duringStep<T>(take: () => T): T {
    this.parts.push([]);
    this.step = {};
    try {
      return take();
    } finally {
      this.step = undefined;
    }
  }

  add(text: string): void {
    const { step, chain } = this;
    // A probe within the handler has calls of its own.
    if (step) step.calls ??= chain.scope?.calls;
    const callsBefore = step ? (step.calls?.length ?? 0) : Infinity;
    const { secretKeys } = chain.reporting;
    const plain = stripVTControlCharacters(text).replace(/\r?\n$/, "");
    const part = this.parts.at(-1) as PrintReport[];
    for (const line of (secretKeys ? plain.split(secretKeys).join(REMOVED) : plain).split(/\r?\n/)) {
      if (part.length > MOST_LINES) return;
      const clipped = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
      const kept = part.length < MOST_LINES ? clipped : `(only the first ${MOST_LINES} lines are kept)`;
      part.push({ text: kept, calls_before: callsBefore });
    }
  }

  get beforeSteps(): string[] | undefined {
    const [part = []] = this.parts;
    return part.length > 0 ? part.map(({ text }) => text) : undefined;
  }

  ofStep(index: number, calls: number): PrintReport[] | undefined {
    const part = this.parts[index + 1] ?? [];
    return part.length > 0 ? part.map((it) => ({ ...it, calls_before: Math.min(it.calls_before, calls) })) : undefined;
  }
}

function listenWith<T>(log: PrintLog | undefined, code: () => T): T {
  const outer = listening;
  listening = log;
  try {
    return code();
  } finally {
    listening = outer;
  }
}
