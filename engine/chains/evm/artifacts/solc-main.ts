// The compiler's process: standard JSON in, and standard JSON out. Its argument is the soljson.js to run.
// A worker could never give back the compiler's memory, and would die if it crashed.
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

interface Soljson {
  readonly _solidity_compile?: unknown;
  cwrap(name: string, result: "string", parameters: string[]): (input: string, ...noCallback: number[]) => string;
}

const input = await text(process.stdin);
const soljson = createRequire(import.meta.url)(process.argv[2] as string) as Soljson;
// It had the other name before 0.5.
const name = soljson._solidity_compile ? "solidity_compile" : "compileStandard";
process.stdout.write(soljson.cwrap(name, "string", ["string", "number", "number"])(input, 0, 0));
