import assert from "node:assert/strict";
import { test } from "node:test";
import { chainFlagFields } from "../../engine/chains/registry.js";
import { spellFields } from "../../engine/core/values/spell.js";
import { anyValue, fc, functionsOf } from "../../engine/index.js";
import { evaluateFields } from "../../engine/repro/evaluate.js";
import { parseRepro } from "../../engine/repro/parse.js";
import { printRepro } from "../../engine/repro/print.js";
import { settingsOf } from "../../engine/repro/settings.js";
import { build, fuzz } from "../support/in-process.js";

const HEAD = 'squall 1\nsuite "s" from "./s.squall.ts"\n';
const SETTINGS = { auth: "strict", ttl: { name: "mainnet" } };
const NAMES = ["alice", "wait", "none", "map", "two words", "a.b", 'q"\\\n\u202e', "0x1", "é", "__proto__"];

/** A file's steps as plain data. */
function sequenceOf(source: string, resolve = (name: string): unknown => `<${name}>`) {
  const { lines, problems } = parseRepro(source);
  assert.deepEqual(problems, []);
  return lines.map((line) =>
    line.kind === "wait"
      ? line.gap
      : {
          actor: line.actor.text,
          handler: line.handler.text,
          args: evaluateFields(line.args, ({ name }) => resolve(name)),
        },
  );
}

const problemsOf = (source: string) =>
  parseRepro(source).problems.map(({ start, message }) => `${start.line}:${start.column} ${message}`);

/** Bytes come back as Buffers and records with a prototype, whichever way they went in. */
function normal(value: any): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value);
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [normal(key), normal(item)]));
  if (Array.isArray(value)) return value.map(normal);
  return typeof value === "object" && value !== null && !Object.isFrozen(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, normal(item)]))
    : value;
}

test("printing and then parsing gives the same sequence, for every type of a spec and any name or gap", () => {
  let cast: any[] = [];
  const { chain } = build(
    ({ world }) => void (cast = [world.deploy("types", "types.wasm"), ...world.actors(...NAMES)]),
  );
  const [types] = cast;
  const specTypes = functionsOf(types)
    .flatMap(({ inputs }) => inputs.map(({ type }) => type))
    .filter((type) => type !== "Val");
  assert.ok(specTypes.length > 28);
  const text = fc.oneof(fc.constantFrom(...NAMES), fc.string({ unit: "binary", minLength: 1 }));
  const plain = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), text, fc.constant(null));
  for (const type of specTypes) {
    const value = anyValue(types, type, cast);
    const step = fc.record({
      gap: fc.oneof(
        fc.constantFrom(0, 1, 12, 720, 518_400).map((ledgers) => ({ ledgers, seconds: ledgers * 5 })),
        fc.record({ ledgers: fc.nat(), seconds: fc.nat() }),
      ),
      actor: fc.constantFrom(...NAMES),
      handler: text,
      args: fc.dictionary(
        text,
        fc.oneof({ arbitrary: value, weight: 4 }, fc.map(value, plain, { maxKeys: 2 }), plain),
        { minKeys: 1, maxKeys: 3 },
      ),
    });
    const survives = fc.property(fc.array(step, { maxLength: 3 }), (steps) => {
      const reported = steps.map(({ gap, actor, handler, args }) => ({
        gap,
        handler,
        actor: { name: actor, strkey: "G" },
        args_text: Object.fromEntries(
          Object.entries(args).map(([name, it]) => [name, spellFields({ it }, chain.cast).slice(4)]),
        ),
        outcome: { kind: "success" },
      }));
      const source = printRepro(
        { suite: "s", settings: SETTINGS } as any,
        { log: { steps: reported }, violation: { source: "v" } } as any,
        "./s.squall.ts",
      );
      const expected = steps.flatMap(({ gap, ...call }) => (gap.ledgers + gap.seconds > 0 ? [gap, call] : [call]));
      assert.deepEqual(
        sequenceOf(source, (name) => chain.cast.get(name)),
        normal(expected),
      );
    });
    fc.assert(survives, { seed: 1, numRuns: 30 });
  }
});

test("a finding's waits and a factory's child are printed so that they can be played again", () => {
  const { findings } = fuzz(({ world, handler, invariant }) => {
    const [alice] = world.actors("alice");
    const lab = world.deploy("lab", "lab.wasm", { admin: alice });
    const child = world.ghost<any>(undefined);
    const spent = world.ghost(Infinity);
    handler("spawn", {
      actors: alice,
      when: () => !child.value,
      call: () => void (child.value = world.contract(lab.spawn({ code: world.wasmHash(lab), salt: Buffer.alloc(32) }))),
    });
    handler("use", {
      actors: alice,
      when: () => child.value !== undefined && spent.value === Infinity,
      args: () => fc.constant({ target: child.value }),
      call: (_, { target }) => [target.add({ amount: 1n }), (spent.value = world.now.ledger)],
    });
    invariant("prompt", () => world.now.ledger <= spent.value);
  });
  const source = printRepro({ suite: "s", settings: SETTINGS } as any, findings[0], "./s.squall.ts");
  assert.match(
    source,
    /\n\nalice spawn\(\)\nalice use\(target: lab@C[A-Z2-7]{55}\)\nwait 1 ledger\nfound violation prompt\n$/,
  );
});

const CLEAN = `${HEAD}with auth: strict, ttl: testnet

alice create(to: bob, amount: 100n, tags: ["a", 0x01], terms: {days: 365}, shares: map {bob => none})   # a comment
wait 90d
bob withdraw(id: 0) -> contract_error NoSuchStream
found violation no_mid_lifecycle_expiry
`;

test("line ends, tabs, blank lines, trailing commas, a BOM and a missing last newline change nothing", () => {
  const variants = [
    CLEAN.replaceAll("\n", "\r\n"),
    CLEAN.replaceAll("\n", "\r"),
    CLEAN.replaceAll(" ", "\t"),
    CLEAN.replaceAll(" ", "\u00a0"),
    `\n \n# about\n${CLEAN.replaceAll("\n", "  \n\n\t")}`,
    CLEAN.replace(/(?<![([{])([)\]}]|(?<=testnet)\n)/g, ",$1"),
    CLEAN.replace(/([([{,]) ?(?!ttl| ttl)/g, "$1 # why\n   "),
    `\ufeff${CLEAN}`,
    CLEAN.trimEnd(),
  ];
  const meaning = (source: string) => [
    sequenceOf(source),
    settingsOf(parseRepro(source), chainFlagFields),
    parseRepro(source).found.map(({ text }) => text),
  ];
  assert.equal(sequenceOf(CLEAN).length, 3);
  for (const variant of variants) assert.deepEqual(meaning(variant), meaning(CLEAN), JSON.stringify(variant));
});

test("a wait is a duration, ledgers, or both", () => {
  const gaps = {
    "90d": [1_555_200, 7_776_000],
    "1h 30m": [1080, 5400],
    "1h30m": [1080, 5400],
    "1.5 hours": [1080, 5400],
    "7s": [2, 7],
    "1 ledger": [1, 5],
    "1_000 ledgers, 3s": [1000, 3],
  };
  for (const [text, [ledgers, seconds]] of Object.entries(gaps))
    assert.deepEqual(sequenceOf(`${HEAD}wait ${text}`), [{ ledgers, seconds }], text);
});

test("a wrong file gets every error with its line and column, and its good lines are kept", () => {
  const source = `${HEAD}wiat 5d
wait 200
alice pay(amount: 100N, memo: 'hi')
alice pay(amount: 9007199254740993, key: 0x123, key: 1)
alice pay(to: bob
bob good(
  list: [1, 2],
)
bob pay(list: [1,
  2 3],
  more: 4)
bob pay() -> sucess
bob pay(memo: "open)
bob pay 5
`;
  assert.deepEqual(problemsOf(source), [
    '3:1 no line starts with "wiat". Did you mean "wait"?',
    "4:6 a wait is a number with its unit: s, m, h, d or ledgers",
    "5:19 100N is no value. Write a number as 100, a bigint as 100n and bytes as 0x01.",
    '5:31 expected a value, and found "\'". Text goes in straight double quotes.',
    "6:19 9007199254740993 is too large for a number, and would be rounded. Write 9007199254740993n.",
    "6:42 bytes are 0x and then two hex digits for each byte",
    "6:49 key is given twice",
    '7:18 expected "," or ")", and found the end of the line',
    '12:5 expected "," or "]", and found "3"',
    '14:14 there is no outcome "sucess". Did you mean "success"?',
    "15:15 this text has no closing quote",
    '16:9 expected "(" after the handler pay, and found "5"',
  ]);
  assert.ok(
    parseRepro(source).lines.some(
      (line) => line.kind === "call" && line.handler.text === "good" && line.end.line === 10,
    ),
  );
  assert.match(problemsOf(HEAD.replace("1", "3")).join(), /^1:8 this is format 3/);
  assert.match(problemsOf("").join(), /starts with the line: squall 1.*names its suite/);
});

test("the parser ends on any text, with every problem inside it", () => {
  const pieces = fc.constantFrom(
    ...'squall suite with wait found map a 1 1n 0x " @ ( ) [ ] { } : , -> => # \n \r'.split(" "),
    " ",
  );
  const ends = fc.property(
    fc.oneof(
      fc.array(pieces, { maxLength: 40 }).map((it) => it.join("")),
      fc.string({ unit: "binary" }),
    ),
    (text) => {
      for (const { start, end } of parseRepro(HEAD + text).problems)
        assert.ok(start.offset <= end.offset && end.offset <= (HEAD + text).length);
    },
  );
  fc.assert(ends, { seed: 1, numRuns: 2000 });
  assert.match(problemsOf(`${HEAD}a b(c: ${"[".repeat(100_000)})`).join(), /nested more than 100 deep/);
});
