import { SuiteError } from "../../core/errors.js";
import { rejectPromise, requireFunction } from "../../core/synchronous.js";
import type { SetUp } from "./set-up.js";

/** A second ledger on which every step's calls are made too. Each call's `twin` says how it went there. */
export interface Twin {
  /** Runs reads on it. */
  read<T>(reads: () => T): T;
}

export function createTwin(setUp: SetUp, prepare: () => unknown): Twin {
  const { chain } = setUp;
  requireFunction(prepare, "world.twin");
  if (setUp.finishing) throw new SuiteError("a suite can have one twin");
  setUp.note({ kind: "twin" });
  setUp.finishing = (): void => {
    const start = chain.now;
    chain.sandbox.split();
    setUp.unrecorded(() => chain.onTwin(() => rejectPromise(prepare(), "the function given to world.twin")));
    if (chain.now !== start) throw new SuiteError("a twin shares the ledger's clock, so no time may pass in making it");
    chain.hasTwin = true;
  };
  return {
    read(reads) {
      if (!chain.hasTwin) throw new SuiteError("the twin is made when set-up ends, so set-up cannot read it");
      return chain.onTwin(() => chain.reading(reads));
    },
  };
}
