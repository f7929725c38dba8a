// Which mutants a Wasm has, and that each does what it says.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { Program } from "../../engine/chains/soroban/mutants/code/program.js";
import { placesOf } from "../../engine/chains/soroban/mutants/lines.js";
import { listingOf } from "../../engine/chains/soroban/mutants/listing.js";
import { mutationsOf } from "../../engine/chains/soroban/mutants/mutations.js";
import { Patch } from "../../engine/chains/soroban/mutants/patch.js";
import { watchedCopyOf } from "../../engine/chains/soroban/mutants/watched-copy.js";
import { attempt } from "../../engine/index.js";
import { build } from "../support/in-process.js";
import { built } from "../support/project.js";
import { lineOf, mutantsAt } from "./support.js";

const WASM = built("test/contracts/pair.wasm");
const HASH = createHash("sha256").update(WASM).digest("hex");

function pool() {
  let parts: any;
  const { opened, suite } = build(({ world }) => {
    const [user] = world.actors("alice");
    const [token_a, token_b] = ["A", "B"].map((code) => world.asset(code).fund([user], 10n ** 12n));
    const pair = world.deploy("pair", "pair.wasm", { token_a, token_b });
    pair.deposit({ user, a: 1_000_000n, b: 2_000_000n });
    parts = { user, pair, token_b };
  });
  const { mutator, stage } = opened;
  const all = mutator.mutantsOf(HASH);
  /** What some calls give on one mutant, or on the original. They are undone. */
  function on(mutant: [text: string, description: RegExp] | undefined, calls: () => unknown, signers = [parts.user]) {
    const chosen = mutant && mutantsAt(all, mutant[0]).find(({ description }) => mutant[1].test(description));
    assert.equal(chosen === undefined, mutant === undefined, String(mutant));
    if (chosen) mutator.install(mutator.codeOf(chosen));
    else mutator.use(false);
    stage.restore(suite.start);
    const { value, error } = stage.within({ access: "write", signers, calls: [] }, () => attempt(calls));
    return error?.name ?? value;
  }
  return { ...parts, all, on };
}

const { user, pair, token_b, all, on } = pool();
const swap =
  (amount: bigint, min_out = 0n) =>
  () =>
    pair.swap({ user, amount, min_out, deadline: 2n ** 60n });
const deposit = () => pair.deposit({ user, a: 1000n, b: 5000n });
const reserves = () => (swap(10_000n)(), pair.reserves());
const paidOut = () => (swap(10_000n)(), token_b.balance({ id: pair }));

// The line, the mutant, some calls, and what they give on the original and on the mutant.
// prettier-ignore
const EFFECTS: [string, RegExp, () => unknown, unknown, unknown][] = [
  ["let fee =", /30 becomes 29/, swap(10_000n), 19_743n, 19_745n],
  ["let fee =", /10000 becomes 100000/, swap(10_000n), 19_743n, 19_796n],
  ["let fee =", /rounded one lower/, swap(10_001n), 19_743n, 19_745n],
  ["let fee =", /adds nothing/, swap(10_001n), 19_743n, 19_745n],
  ["let sold =", /takes nothing away/, swap(10_000n), 19_743n, 19_801n],
  ["let sold =", /a subtraction adds/, swap(10_000n), 19_743n, 19_860n],
  ["let paid =", /rounded one higher/, swap(10_000n), 19_743n, 19_744n],
  ["if paid < min_out", /the guard for BelowMinimum is removed/, swap(10_000n, 50_000n), "BelowMinimum", 19_743n],
  ["if paid < min_out", /accepts one more/, swap(10_000n, 19_744n), "BelowMinimum", 19_743n],
  ["if paid < min_out", /accepts one more/, swap(10_000n, 19_745n), "BelowMinimum", "BelowMinimum"],
  ["if paid < min_out", /refuses one more/, swap(10_000n, 19_743n), 19_743n, "BelowMinimum"],
  ["if paid < min_out", /refuses one more/, swap(10_000n, 19_742n), 19_743n, 19_743n],
  ["if amount <= 0", /accepts one more/, swap(0n), "NotPositive", 0n],
  ["if amount <= 0", /refuses one more/, swap(1n), 0n, "NotPositive"],
  ["by_a.min(by_b)", /`max` for `min`/, deposit, 1000n, 2500n],
  ["reserve_b - paid", /write is skipped/, reserves, [1_010_000n, 1_980_257n], [1_010_000n, 2_000_000n]],
  ["&pool, &user, paid", /`transfer` is skipped/, paidOut, 1_980_257n, 2_000_000n],
];

for (const [text, description, calls, original, mutated] of EFFECTS) {
  test(`at \`${text}\`, the mutant ${description.source} gives ${String(mutated)} for ${String(original)}`, () => {
    assert.deepEqual([on(undefined, calls), on([text, description], calls)], [original, mutated]);
  });
}

test("every line that asks the host for something has a mutant that skips it", () => {
  const source = built("test/contracts/pair/lib.rs").toString().split("\n");
  const kinds = {
    auth: /require_auth/,
    write: /^ {8}(store\(|env.*\.set\()/,
    transfer: /^ {8}pay\(/,
    ttl: /extend_ttl/,
    event: /\.publish/,
  };
  for (const [kind, pattern] of Object.entries(kinds)) {
    const lines = source.flatMap((line, at) => (pattern.test(line) ? at + 1 : []));
    assert.deepEqual(
      all.filter((it) => it.kind === kind).map(({ location }) => location?.line),
      lines,
      kind,
    );
  }
});

test("no mutant is in the SDK's code, in the compiler's, or on a check for overflow", () => {
  const listing = listingOf(WASM, { findsGuards: true });
  assert.equal(mutationsOf(new Program(listing)).length, all.length, "the debug information ruled out none");
  assert.deepEqual(
    all.filter(({ location }) => !location || location.line < lineOf("pub fn __constructor")),
    [],
  );
  assert.deepEqual(
    mutantsAt(all, "let by_a =").map(({ kind }) => kind),
    ["rounding"],
  );
});

test("a build with no debug information gets its lines from one that has it", () => {
  const stripped = listingOf(new Patch(listingOf(WASM, { findsGuards: false })).assemble(), { findsGuards: true });
  const offsets = mutationsOf(new Program(stripped))
    .filter(({ kind }) => kind === "auth")
    .map(({ site }) => site.within.body.code[site.value.at].start);
  assert.deepEqual(
    placesOf(stripped, offsets).map(({ location }) => location),
    [undefined, undefined, undefined],
  );
  assert.deepEqual(
    placesOf(stripped, offsets, WASM).map(({ location }) => location),
    all.filter(({ kind }) => kind === "auth").map(({ location }) => location),
  );
});

test("in optimised production code every mutant is valid Wasm, and every function that asks for a signature has one that does not", () => {
  for (const file of ["bench/published/comet.wasm", "bench/published/stellar_axelar_gateway.optimized.wasm"]) {
    const listing = listingOf(built(file), { findsGuards: true });
    const program = new Program(listing);
    const mutations = mutationsOf(program);
    const copies = mutations.map((mutation) => {
      const patch = new Patch(listing);
      mutation.apply(patch);
      return patch.assemble();
    });
    const watched = watchedCopyOf(listing, new Map(mutations.map((it, at) => [String(at), it])));
    assert.ok(
      [...copies, watched.wasm].every((wasm) => WebAssembly.validate(wasm)),
      file,
    );
    const asking = listing.exports.filter((it) => program.reaches(it.function, "auth"));
    const hasMutant = (index: number) =>
      mutations.some(({ kind, site }) => kind === "auth" && program.reachableFrom(index).has(site.within.index));
    assert.ok(asking.length > 5 && asking.every((it) => hasMutant(it.function)), file);
  }
});
