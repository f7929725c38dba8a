// Written by `squall init` from the contract's spec. Run it again when the contract changes.

export interface Counter {
  count(): number;
  decrement(): number;
  increment(): number;
  reset(): void;
}

export type CounterConstructor = Record<string, never>;
