// The one search for a call that a contract accepts.
export { type Assignment, LIKELIEST, type Parameter, reassigned, valueOf, withOperands } from "./parameter.js";
export { alternatives } from "./proposals.js";
export { type Solution, solve, type SolveOptions } from "./solve.js";
export { solveArguments } from "./solve-arguments.js";
export type { Trial } from "./trial.js";
