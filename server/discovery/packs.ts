// The packs of a suite that `squall init` writes, as the evaluator sees them. Any other pack may declare anything.
import type { SuiteOutline } from "./outline.js";
import { escape, memberOf, recordOf, UNKNOWN, type Value } from "./value.js";

/** Undefined if the file cannot be read, or has no such function. */
export type ParameterReader = (wasm: string, functionName: string) => readonly string[] | undefined;

const WITH_NO_HANDLERS = ["authChecks", "growthChecks", "lawChecks", "livenessChecks", "tokenChecks", "valueChecks"];

/** Where it is not known which file a contract runs, all the files that have the function must agree. */
function parametersOf(suite: SuiteOutline, { contract }: Value, name: string, read: ParameterReader): Value {
  const own = contract?.path;
  const files = own === undefined ? [...suite.contractFiles.map(({ path }) => path), ...suite.loadedWasm] : [own];
  const [first, ...others] = files.map((file) => read(file, name)).filter((names) => names !== undefined);
  return first && others.every((names) => names.join() === first.join()) ? { draws: first } : UNKNOWN;
}

function liveCalls(suite: SuiteOutline, everyone: Value, read: ParameterReader): Value {
  const calling: Value["call"] = ([contract = UNKNOWN, name, options = recordOf({})]) => {
    const by = memberOf(options, "by");
    const first = by.items?.[0] ?? by;
    const isGiven = (option: string): boolean => options.fields?.has(option) ?? true;
    const isAnyone = !options.isPartial && (!isGiven("by") || first.text !== undefined);
    const functionName = name?.text?.value;
    return recordOf({
      actors: isGiven("actors") ? memberOf(options, "actors") : isAnyone ? everyone : first,
      args: { call: () => (functionName === undefined ? UNKNOWN : parametersOf(suite, contract, functionName, read)) },
    });
  };
  const donating: Value["call"] = () => recordOf({ actors: everyone, args: { call: () => ({ draws: ["amount"] }) } });
  return recordOf({ calling: { call: calling }, donating: { call: donating } });
}

/** @param current Gives the suite whose body is being followed. */
export function packsOf(current: () => SuiteOutline | undefined, read: ParameterReader): Value {
  const within = (follow: (suite: SuiteOutline, args: readonly Value[]) => Value): Value => ({
    call(args) {
      const suite = current();
      return suite ? follow(suite, args) : UNKNOWN;
    },
  });
  const declaresInvariants = within((suite) => {
    suite.isComplete = false;
    return UNKNOWN;
  });
  const mockHandlers = within((suite, [context = UNKNOWN, options]) => {
    const mocks = memberOf(options, "mocks");
    const names = (mocks.items ?? [mocks]).map(({ contract }) => contract?.name);
    if (names.includes(undefined)) escape(context);
    suite.isComplete = false;
    suite.mocks.push(...names.filter((name) => name !== undefined));
    return UNKNOWN;
  });
  const packs = recordOf({
    ...Object.fromEntries(WITH_NO_HANDLERS.map((name) => [name, declaresInvariants])),
    mockHandlers,
    liveCalls: within((suite, [, options]) => liveCalls(suite, memberOf(options, "actors"), read)),
  });
  return { ...packs, isPartial: true };
}
