// What a stand-in and blank code can be asked.
import type { StandInConventions } from "../../../contract/scratch-ledger.js";
import { MOST_ARGUMENTS } from "./stand-in.js";
import { CONSTRUCTOR } from "../spec/contract-spec.js";

export const standInConventions: StandInConventions = {
  canAnswer: (name) => /^(?!__)\w{1,32}$/.test(name),
  canBeBlank: (name) => /^\w{1,32}$/.test(name),
  isConstructor: (name) => name === CONSTRUCTOR,
  isUnanswered: ({ error = "" }) => /^WasmVm\.(MissingValue|UnexpectedSize)/.test(error),
  // The host's trace does not tell several arguments from one that is a list, nor none from one that is empty.
  aritiesOf({ args: { args } }) {
    if (args === undefined) return [0, 1];
    return Array.isArray(args) && args.length !== 1 && args.length <= MOST_ARGUMENTS ? [args.length, 1] : [1];
  },
  lacksCode: ({ message }) => message.includes("Wasm does not exist"),
  calledAnActor: ({ message }) => message.includes("not a contract address"),
};
