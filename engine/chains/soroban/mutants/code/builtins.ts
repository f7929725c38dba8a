// The compiler's own routines for 128-bit numbers. Stripped code has no names, so each is known by what it computes.
import type { Listing } from "../listing.js";
import { exportingAll } from "../patch.js";
import type { Program, WasmFunction } from "./program.js";

const OPERATIONS = {
  multiply: (left: bigint, right: bigint): bigint => left * right,
  divide: (left: bigint, right: bigint): bigint => left / right,
  remainder: (left: bigint, right: bigint): bigint => left % right,
};
export type WideOperation = keyof typeof OPERATIONS;

const SAMPLES = [
  [1_000_003n, 17n],
  [(5n << 64n) + 999n, 1_000_000_007n],
] as const;
/** Each takes where its result goes, and two numbers as their halves. One also takes where to note an overflow. */
const WIDE_SIGNATURE = /^i32(,i64){4}(,i32)?$/;
const RESULT_ADDRESS = 16;
const OVERFLOW_ADDRESS = 64;

const has = ({ values }: WasmFunction, name: string): boolean => values.some((it) => it.name === name);

/** An optimiser may have put the routine inside the one function that called it. */
export const holdsLongDivision = (own: WasmFunction): boolean => has(own, "I64Clz") && has(own, "I64DivU");

/** It runs with no meter, so it may loop only as long division does. */
function isSafeToRun(program: Program, index: number): boolean {
  return [...program.reachableFrom(index)].every((reached) => {
    const own = program.functionAt(reached);
    return own && (holdsLongDivision(own) || !own.body.code.some(({ name }) => name === "Loop"));
  });
}

function instantiate(listing: Listing): WebAssembly.Exports {
  const imports: Record<string, Record<string, () => void>> = {};
  const module = new WebAssembly.Module(exportingAll(listing));
  for (const { module: from, name } of WebAssembly.Module.imports(module))
    (imports[from] ??= {})[name] = () => undefined;
  return new WebAssembly.Instance(module, imports).exports;
}

function operationOf(exports: WebAssembly.Exports, index: number): WideOperation | undefined {
  const halves = (number: bigint): bigint[] => [BigInt.asIntN(64, number), number >> 64n];
  const run = ([left, right]: readonly [bigint, bigint]): bigint => {
    (exports[index] as (...args: (number | bigint)[]) => void)(
      RESULT_ADDRESS,
      ...halves(left),
      ...halves(right),
      OVERFLOW_ADDRESS,
    );
    const [low = 0n, high = 0n] = new BigUint64Array((exports.memory as WebAssembly.Memory).buffer, RESULT_ADDRESS, 2);
    return (high << 64n) + low;
  };
  try {
    const results = SAMPLES.map(run);
    const names = Object.keys(OPERATIONS) as WideOperation[];
    return names.find((name) => SAMPLES.every(([left, right], at) => OPERATIONS[name](left, right) === results[at]));
  } catch {
    // A function that traps on plain numbers is none of these.
    return undefined;
  }
}

export interface Builtins {
  readonly operations: ReadonlyMap<number | undefined, WideOperation>;
  /** Those, the functions that they call, and the routines that copy and compare memory. */
  readonly functions: ReadonlySet<number>;
}

function isMemoryRoutine(own: WasmFunction, program: Program): boolean {
  const { parameters, results } = own.signature;
  const isAlone = [...program.reachableFrom(own.index)].every((it) => program.functionAt(it));
  return (
    isAlone &&
    [...parameters, ...results].join() === "i32,i32,i32,i32" &&
    (has(own, "I32Load8U") || has(own, "I32Store8"))
  );
}

export function builtinsOf(program: Program): Builtins {
  const candidates = program.functions.filter(
    ({ index, signature }) => WIDE_SIGNATURE.test(signature.parameters.join()) && isSafeToRun(program, index),
  );
  const operations = new Map<number, WideOperation>();
  for (const { index } of candidates) {
    // A trap leaves the stack pointer where it was, so each has an instance of its own.
    const operation = operationOf(instantiate(program.listing), index);
    if (operation) operations.set(index, operation);
  }
  const routines = program.functions.filter((it) => isMemoryRoutine(it, program)).map(({ index }) => index);
  const functions = new Set([...operations.keys(), ...routines].flatMap((index) => [...program.reachableFrom(index)]));
  return { operations, functions };
}
