// The solver, against fake contracts that are lists of checks.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import type { CallError } from "../../engine/core/errors.js";
import { blameOf } from "../../engine/infer/solver/blame.js";
import { type Assignment, type Parameter, valueOf } from "../../engine/infer/solver/parameter.js";
import { solve } from "../../engine/infer/solver/solve.js";
import type { Trial } from "../../engine/infer/solver/trial.js";

type Args = Record<string, number>;

interface Check {
  readonly passes: (args: Args) => boolean;
  readonly error?: string;
  readonly compares?: (args: Args) => [left: number, right: number, isEquality: boolean];
}

const upTo = (count: number) => [...Array(count).keys()].map((it) => it + 10);

const parameter = (name: string, candidates: number[], more: Partial<Parameter<number>> = {}): Parameter<number> => ({
  id: name,
  name,
  candidates,
  fromOperand: Number,
  ...more,
});

const refusal = (name: string, kind: CallError["kind"] = "contract_error"): CallError => ({
  kind,
  name,
  contract: "fake",
  function: "call",
  code: 1,
  message: name,
});

const argsOf = (parameters: Parameter<number>[], assignment: Assignment): Args =>
  Object.fromEntries(parameters.map((it) => [it.name, valueOf(it, assignment)]));

/** Each check that passes costs the same work. */
function trialOf(checks: Check[], args: Args): Trial {
  const failed = checks.findIndex(({ passes }) => !passes(args));
  const error = failed < 0 ? undefined : refusal(checks[failed].error ?? "Trap");
  return {
    effects: { error, progress: 100 * (1 + failed) },
    sent: new Map(Object.entries(args)),
    comparisons: () =>
      checks.slice(0, failed + 1).flatMap(({ compares }) => {
        if (!compares) return [];
        const [left, right, isEquality] = compares(args);
        return [{ left: BigInt(left), right: BigInt(right), isEquality }];
      }),
  };
}

function run(parameters: Parameter<number>[], checks: Check[], mostTries = 200) {
  const tried: Args[] = [];
  const attempt = (assignment: Assignment) => {
    const args = argsOf(parameters, assignment);
    tried.push(args);
    return trialOf(checks, args);
  };
  const solution = solve(parameters, attempt, { mostTries });
  return { ...solution, args: argsOf(parameters, solution.assignment), tried };
}

const equals = (name: string, value: number, error?: string): Check => ({ passes: (it) => it[name] === value, error });

test("the likeliest candidates are tried first, and nothing more if they are accepted", () => {
  const { isAccepted, tried } = run([parameter("a", [1, 2]), parameter("b", [3, 4])], []);
  assert.deepEqual([isAccepted, tried], [true, [{ a: 1, b: 3 }]]);
});

test("checks that come one after another are passed one by one, in far fewer tries than there are assignments", () => {
  const parameters = ["a", "b", "c", "d"].map((name) => parameter(name, upTo(8)));
  const { args, tried } = run(parameters, [equals("c", 15), equals("a", 17), equals("d", 12), equals("b", 16)]);
  assert.deepEqual(args, { a: 17, b: 16, c: 15, d: 12 });
  assert.ok(tried.length < 120, `${tried.length} tries`);
});

test("an error's name points to a parameter by a word, in any style, or by a topic", () => {
  const fee = parameter("config.swapFee", []);
  const until = parameter("until", [], { blamedBy: ["blames the time"] });
  const table = [
    ["BadFee", 1, 0],
    ["INVALID_SWAP_FEE", 2, 0],
    ["OrderExpired", 0, 1],
    ["Unauthorized", 0, 0],
    ["", 0, 0],
  ] as const;
  for (const [error, ...blames] of table) assert.deepEqual([blameOf(fee, error), blameOf(until, error)], blames, error);
});

test("the parameter that an error names is changed before the others", () => {
  const parameters = ["amount", "weight", "fee"].map((name) => parameter(name, upTo(8)));
  const triesUntilAccepted = (error: string) =>
    run(parameters, [equals("fee", 13, error)]).tried.findIndex(({ fee }) => fee === 13);
  assert.deepEqual([triesUntilAccepted("BadFee"), triesUntilAccepted("Trap")], [3, 9]);
});

test("a value that is among no candidates is taken from what the contract compared", () => {
  const table: [Check["passes"], boolean, number][] = [
    [({ a }) => a === 4242, true, 4242],
    [({ a }) => a >= 4242, false, 4242],
    [({ a }) => a > 4242, false, 4243],
  ];
  for (const [passes, isEquality, wanted] of table) {
    const checks: Check[] = [{ passes, compares: ({ a }) => [4242, a, isEquality] }];
    assert.deepEqual(run([parameter("a", upTo(3))], checks).args, { a: wanted });
    assert.equal(run([parameter("a", upTo(3), { fromOperand: undefined })], checks).isAccepted, false);
  }
});

test("checks that are too cheap to show in a call's work are passed by what they compare", () => {
  const parameters = [parameter("a", upTo(3)), parameter("b", [20, 21])];
  const checks = Object.entries({ a: 977, b: 4242 }).map(([name, value]): Check => ({
    ...equals(name, value),
    compares: (args) => [args[name], value, true],
  }));
  const attempt = (assignment: Assignment): Trial => {
    const trial = trialOf(checks, argsOf(parameters, assignment));
    return { ...trial, effects: { ...trial.effects, progress: 1e6 + trial.effects.progress } };
  };
  assert.deepEqual(argsOf(parameters, solve(parameters, attempt, { mostTries: 5 }).assignment), { a: 977, b: 4242 });
});

test("a new error is followed up though it cost a little less, and is not taken for the furthest", () => {
  const parameters = [parameter("a", upTo(2)), parameter("b", upTo(3))];
  const solveFor = (wanted: number) => {
    const checks = [equals("a", 11, "BadA"), equals("b", wanted, "BadB")];
    const attempt = (assignment: Assignment): Trial => {
      const { error } = trialOf(checks, argsOf(parameters, assignment)).effects;
      return { effects: { error, progress: error?.name === "BadA" ? 1000 : 990 } };
    };
    return argsOf(parameters, solve(parameters, attempt, { mostTries: 3 }).assignment);
  };
  assert.deepEqual(
    [solveFor(12), solveFor(99)],
    [
      { a: 11, b: 12 },
      { a: 10, b: 10 },
    ],
  );
});

test("a likely candidate is preferred to a bound that was compared, where both are accepted", () => {
  const checks: Check[] = [{ passes: ({ fee }) => fee <= 99, compares: ({ fee }) => [fee, 99, false] }];
  const { args, tried } = run([parameter("fee", [1000, 500, 30])], checks);
  assert.deepEqual([tried[1], args], [{ fee: 99 }, { fee: 30 }]);
});

test("a check on two parameters at once is passed, though neither change alone gets further", () => {
  const parameters = ["a", "b", "c"].map((name) => parameter(name, upTo(4)));
  const { args } = run(parameters, [{ passes: ({ a, c }) => a === 11 && c === 12 }]);
  assert.deepEqual(args, { a: 11, b: 10, c: 12 });
});

test("a change that got further and led nowhere is taken back", () => {
  const parameters = [parameter("mode", [0, 1, 2]), parameter("size", upTo(3))];
  const checks = [{ passes: ({ mode }: Args) => mode > 0 }, equals("size", 12), equals("mode", 2)];
  assert.deepEqual(run(parameters, checks).args, { mode: 2, size: 12 });
});

test("with no solution it gives the refusal that got furthest", () => {
  const parameters = [parameter("a", upTo(4)), parameter("b", upTo(4))];
  const { isAccepted, args, trial } = run(parameters, [equals("a", 12), equals("b", 99, "NoSuchB")]);
  assert.deepEqual([isAccepted, args, trial.effects.error?.name], [false, { a: 12, b: 10 }, "NoSuchB"]);
});

test("a try that ran out of resources is not the furthest, and one that made more calls is", () => {
  const only = parameter("a", [0, 1, 2]);
  const furthest = (trials: Trial[]) =>
    valueOf(only, solve([only], (it) => trials[valueOf(only, it)], { mostTries: 9 }).assignment);
  const refused = (progress: number, kind?: CallError["kind"]) => ({
    effects: { error: refusal("No", kind), progress },
  });
  assert.equal(furthest([refused(10), refused(1e9, "over_limit"), refused(20)]), 2);
  assert.equal(furthest([refused(10), { ...refused(1), depth: 1 }, refused(20)]), 1);
});

test("a try can end the search without being accepted, and a call with no error can be turned down", () => {
  const only = parameter("a", [0, 1, 2, 3]);
  const attempt = (assignment: Assignment) => ({
    effects: { error: undefined, progress: 0 },
    isAccepted: false,
    endsSearch: valueOf(only, assignment) === 2,
  });
  const { isAccepted, assignment } = solve([only], attempt, { mostTries: 9 });
  assert.deepEqual([isAccepted, valueOf(only, assignment)], [false, 2]);
});

test("a parameter that only one choice brings in is searched too", () => {
  const mode = parameter("mode", [0, 1]);
  const size = parameter("size", upTo(5));
  const parametersOf = (it: Assignment) => (valueOf(mode, it) === 1 ? [mode, size] : [mode]);
  const attempt = (it: Assignment) => trialOf([equals("mode", 1), equals("size", 14)], argsOf(parametersOf(it), it));
  const { assignment } = solve(parametersOf, attempt, { mostTries: 20 });
  assert.deepEqual(argsOf([mode, size], assignment), { mode: 1, size: 14 });
});

test("any search repeats exactly, tries nothing twice, keeps its bound, and claims only what is accepted", () => {
  const names = ["a", "b", "c"];
  const check = fc.tuple(fc.constantFrom(...names), fc.constantFrom(...names), fc.integer({ min: 20, max: 27 }));
  const law = fc.property(fc.array(check, { maxLength: 3 }), fc.nat(40), (sums, mostTries) => {
    const checks = sums.map(([left, right, sum]): Check => ({ passes: (it) => it[left] + it[right] === sum }));
    const parameters = names.map((name) => parameter(name, upTo(4)));
    const { isAccepted, args, tried } = run(parameters, checks, mostTries);
    assert.deepEqual(run(parameters, checks, mostTries).tried, tried);
    assert.equal(new Set(tried.map((it) => JSON.stringify(it))).size, tried.length);
    assert.ok(tried.length <= 1 + mostTries * (isAccepted ? 2 : 1));
    assert.equal(
      isAccepted,
      checks.every(({ passes }) => passes(args)),
    );
  });
  fc.assert(law, { seed: 1, numRuns: 200 });
});
