import assert from "node:assert/strict";
import { test } from "node:test";
import { randomFrom } from "../../engine/core/values/random.js";
import { type Advance, advance, amount, days, fc, greatest, least, oneOf, sum } from "../../engine/index.js";

const bounds = fc
  .tuple(fc.bigInt(), fc.bigInt())
  .map((pair) => pair.toSorted((left, right) => (left < right ? -1 : 1)));

test("an amount and all its shrinks lie within its range, and shrinking ends nearest zero", () => {
  const lawful = fc.property(bounds, fc.nat(), ([min, max], seed) => {
    const arbitrary = amount(min, max);
    let current = arbitrary.generate(randomFrom(seed), undefined);
    for (
      let shrinks;
      (shrinks = [...arbitrary.shrink(current.value, current.context)]).length > 0;
      [current] = shrinks
    ) {
      for (const { value } of [current, ...shrinks])
        assert.ok(min <= value && value <= max && arbitrary.canShrinkWithoutContext(value));
    }
    assert.equal(current.value, min > 0n ? min : max < 0n ? max : 0n);
    assert.ok(!arbitrary.canShrinkWithoutContext(max + 1n));
  });
  fc.assert(lawful, { seed: 1 });
});

test("fast-check can bisect an amount to the least that fails", () => {
  const { counterexample } = fc.check(
    fc.property(amount(0n, 10n ** 20n), (value) => value < 123_456_789n),
    { seed: 1 },
  );
  assert.deepEqual(counterexample, [123_456_789n]);
});

test("an amount favours the edges and covers every magnitude", () => {
  const max = 10n ** 12n;
  const drawn = fc.sample(amount(1n, max), { seed: 1, numRuns: 2000 });
  for (const edge of [1n, 2n, max - 1n, max]) assert.ok(drawn.filter((value) => value === edge).length > 30, `${edge}`);
  assert.equal(new Set(drawn.map((value) => String(value).length)).size, 13);
});

function gaps(policy: Advance, length: number) {
  const random = randomFrom(1);
  return Array.from({ length }, (_, index) => policy.gapAt({ index, length, random }));
}

const ledgers = (policy: Advance, length: number) => gaps(policy, length).map((gap) => gap.ledgers);

test("still and fixed give one gap", () => {
  assert.deepEqual(gaps(advance.still, 1), [{ ledgers: 0, seconds: 0 }]);
  assert.deepEqual(gaps(advance.fixed(3), 1), [{ ledgers: 3, seconds: 15 }]);
  assert.deepEqual(gaps(advance.fixed(3, 2), 1), [{ ledgers: 3, seconds: 2 }]);
});

test("random stays in its range, and gives both ends, short gaps and long ones", () => {
  const drawn = ledgers(advance.random(2, days(2)), 500);
  assert.deepEqual([Math.min(...drawn), Math.max(...drawn)], [2, days(2)]);
  assert.ok(drawn.some((gap) => gap > 2 && gap < 50) && drawn.some((gap) => gap > days(1) && gap < days(2)));
});

test("a profile repeats in a long case, and is scaled to fit a short one", () => {
  const profile = advance.profile([2, 1], [1, { ledgers: 9 }]);
  assert.deepEqual(ledgers(profile, 7), [1, 1, 9, 1, 1, 9, 1]);
  assert.deepEqual(ledgers(profile, 2), [1, 9]);
});

test("dailyThenSilence reaches its silence in a case of any length", () => {
  const policy = advance.dailyThenSilence(30, 90);
  for (const length of [1, 2, 10, 30, 31]) {
    assert.deepEqual(ledgers(policy, length), [...Array<number>(length - 1).fill(days(1)), days(90)]);
  }
});

test("advance.oneOf gives each of its gaps, and no other", () => {
  const drawn = ledgers(advance.oneOf(1, { ledgers: 9 }, advance.random(20, 21)), 200);
  assert.deepEqual(new Set(drawn), new Set([1, 9, 20, 21]));
});

test("oneOf draws each item, and skips the step when there is none", () => {
  assert.deepEqual(new Set(fc.sample(oneOf(new Set(["a", "b"])), { seed: 1 })), new Set(["a", "b"]));
  assert.throws(
    () => oneOf([]),
    (thrown) => fc.PreconditionFailure.isFailure(thrown),
  );
});

test("least, greatest and sum work on bigints", () => {
  assert.deepEqual(
    [least(3n, -2n, 5n), greatest(3n, -2n, 5n), sum([3n, -2n]), sum(["4", "5"], BigInt), sum([])],
    [-2n, 5n, 1n, 9n, 0n],
  );
});

test("a gap that is no whole number of ledgers is an error", () => {
  for (const mistake of [
    () => advance.fixed(-1),
    () => advance.fixed(1.5),
    () => advance.random(5, 1),
    () => advance.profile(),
    () => advance.oneOf(),
    () => advance.oneOf(1, -1),
  ]) {
    assert.throws(mistake, /advance\./);
  }
});
