// Which edits to a suite change what a repro rests on, and what a vanished violation then reads as.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { EMPTY_PLAN } from "../../engine/contract/set-up-plan.js";
import { withConfirmation } from "../../engine/repro/confirm.js";
import { confirmationOf, explainDisappearance } from "../../engine/repro/disappearance.js";
import { parseRepro } from "../../engine/repro/parse.js";
import { printBasis } from "../../engine/repro/print.js";
import { SuiteBasis } from "../../engine/run/repro/basis/basis.js";
import { build } from "../support/in-process.js";
import { project } from "../support/project.js";

const HEAD = 'squall 1\nsuite "s" from "./s.squall.ts"\n';
const FILES: Record<string, string> = {
  "s.squall.ts": `import { suite, fc } from "squall-fuzz";
import type { Lab } from "./lab.contract.js";
import { LIMIT, double } from "./limits.js";
import { SPARE } from "./loose.js";
import scale from "./scale.mjs";
import data from "./data.json";
const unused = 1;
function check(what: string, holds: boolean) { if (!holds) throw new Error(what); }
function isSmall(total: bigint) { check("positive", total >= 0n); return total < LIMIT; }
const body = (wasm: string) => ({ world, handler, invariant, watch, configure }) => {
  configure({ cases: 8 });
  const users = world.actors("alice", "bob");
  const lab = world.deploy<Lab>("lab", wasm, { start: 1000n, cap: data.cap });
  handler("add", { actors: users, weight: 1, args: () => fc.record({ amount: fc.bigInt() }), call: (_, { amount }) => lab.add({ amount: scale(amount) }) });
  handler("other", { actors: users, call: () => lab.other(double(SPARE)) });
  invariant("small", () => isSmall(lab.total()));
  invariant("positive", () => lab.total() > 0n);
  watch("total", () => lab.total());
};
suite("s", body("./lab.wasm"));
suite("t", ({ world }) => { world.actors("carol"); });
`,
  "limits.ts": "export const LIMIT = 5n;\nexport const double = (n: bigint) => 2n * n;\n",
  "loose.ts": "export const LIMIT = 500n, SPARE = 1n;\n",
  "scale.mjs": "export default function times(n) { return n * 1n; }\n",
  "data.json": '{ "cap": 7 }\n',
  "bug.squall": `${HEAD}alice add(amount: 5n)\nfound violation small\n`,
};

function basisOf(t: TestContext, files: Record<string, string>) {
  const labelled = (kind: string, ...names: string[]) => names.map((name) => ({ label: `${kind} "${name}"` }));
  const outline = {
    handlers: labelled("handler", "add", "other", "new"),
    invariants: labelled("invariant", "small", "positive"),
    watches: labelled("watch", "total"),
    checks: [],
    measures: [],
    objectives: [],
    milestones: [],
  };
  const provenance = { wasm: [], settings: { ttl: {} }, setup: { actions: [] } };
  const target = { kind: "suite", file: join(project(t, files).folder, "s.squall.ts") } as const;
  return new SuiteBasis({ target, suite: "s" }, { outline, provenance, sources: new Map() } as any).of(
    parseRepro(files["bug.squall"]),
  );
}

// prettier-ignore
const EDITS: [edit: string, file: string, before: string | RegExp, after: string, changes: string][] = [
  ["a comment", "s.squall.ts", "const unused", "/* why */ // and how\nconst unused", ""],
  ["line ends", "s.squall.ts", /\n/g, "\r\n\r\n", ""],
  ["a byte order mark", "limits.ts", /^/g, "\ufeff", ""],
  ["quotes", "s.squall.ts", /"/g, "'", ""],
  ["brackets, commas and digit groups", "s.squall.ts", "{ start: 1000n, cap: data.cap }", '{\n"start": (1_000n), cap: data.cap,\n}', ""],
  ["types", "s.squall.ts", "isSmall(lab.total())", "isSmall<1>(lab!.total() as bigint)", ""],
  ["a type's declaration", "s.squall.ts", "const unused", "export interface A { a: 1 }\nconst unused", ""],
  ["an unused constant", "s.squall.ts", "unused = 1", "unused = 2", ""],
  ["another handler", "s.squall.ts", "lab.other(", "lab.another(", ""],
  ["a new handler, and its import", "s.squall.ts", /fc \} from([^]*)( {2}watch\()/g, 'fc, amount } from$1handler("new", { args: () => amount(1n, 2n) });$2', ""],
  ["another invariant", "s.squall.ts", "> 0n);", "> 1n);", ""],
  ["a watch", "s.squall.ts", /watch\("total".*/g, "", ""],
  ["another suite", "s.squall.ts", "carol", "dave", ""],
  ["how long the search is", "s.squall.ts", "configure({ cases: 8 });", "", ""],
  ["how arguments are drawn", "s.squall.ts", "weight: 1, args: () => fc.record({ amount: fc.bigInt() })", "args: () => 1", ""],
  ["where the Wasm lies", "s.squall.ts", "./lab.wasm", "../out/lab_v2.wasm", ""],
  ["a helper that only another handler uses", "limits.ts", "2n * n", "3n * n", ""],
  ["the repro's comments and layout", "bug.squall", "alice add(amount: 5n)", "# why\nalice  add(amount: 5n,) -> success", ""],
  ["the set-up", "s.squall.ts", "1000n", "999n", "setup"],
  ["what counts as a violation", "s.squall.ts", "cases: 8", 'panics: "reject"', "setup"],
  ["data that the set-up imports", "data.json", "7", "8", "setup"],
  ["what a helper does as it loads", "limits.ts", /$/g, "Object.freeze(Math);", "setup"],
  ["the handler", "s.squall.ts", "lab.add(", "lab.add_capped(", "handlers"],
  ["what the handler expects", "s.squall.ts", "weight: 1", 'expect: "refused"', "handlers"],
  ["a default export, which counts whoever uses it", "scale.mjs", "1n", "0n", "setup"],
  ["the invariant", "s.squall.ts", "isSmall(lab.total())", "isSmall(0n)", "invariant"],
  ["the invariant's options", "s.squall.ts", "isSmall(lab.total()))", "isSmall(lab.total()), { optional: true })", "invariant"],
  ["a function that the invariant calls", "s.squall.ts", "< LIMIT", "<= LIMIT", "invariant"],
  ["a call of the user's own `check`", "s.squall.ts", "total >= 0n", "true", "invariant"],
  ["a constant that the invariant imports", "limits.ts", "5n", "500n", "invariant"],
  ["where that constant comes from", "s.squall.ts", /LIMIT, (double[^]*?)SPARE/g, "$1LIMIT, SPARE", "invariant"],
  ["the repro's steps", "bug.squall", "5n", "4n", "steps"],
  ["the repro's gaps", "bug.squall", "alice", "wait 1d\nalice", "steps"],
];

for (const [edit, file, before, after, changes] of EDITS) {
  test(`an edit of ${edit} changes ${changes || "nothing"}`, (t) => {
    const edited = FILES[file].replace(before, after);
    assert.notEqual(edited, FILES[file]);
    const old = basisOf(t, FILES);
    const now = basisOf(t, { ...FILES, [file]: edited });
    const parts = (["setup", "handlers", "invariant", "steps"] as const).filter(
      (it) => old.digests[it] !== now.digests[it],
    );
    // The other parts rest on the set-up, so they change with it.
    assert.deepEqual([parts[0] === "setup" ? "setup" : parts.join(), now.unseenInput], [changes, undefined]);
  });
}

test("what a suite reads from outside its source is named, if the repro rests on it", (t) => {
  const unseen = (before: string, after: string) =>
    basisOf(t, { ...FILES, "s.squall.ts": FILES["s.squall.ts"].replace(before, after) }).unseenInput;
  assert.equal(unseen("< LIMIT", "< BigInt(process.env.LIMIT)"), "`process`");
  assert.equal(unseen("< LIMIT", '< require("node:fs").statSync("a").size'), "node:fs");
  assert.equal(unseen('"./limits.js"', '"some-package"'), "some-package");
  assert.equal(unseen("1000n", "parameters.start"), "`parameters`");
  assert.equal(unseen("double(SPARE)", "process.env.A"), undefined);
  assert.equal(unseen("lab.add(", "lab.process("), undefined);
});

/** A letter for the code, and a digit for the invariant. */
const basis = ([code, invariant]: string) => ({ code, setup: "s", handlers: "h", invariant, steps: "t" });

// prettier-ignore
const HISTORIES: [found: string, confirmed: string, now: string, expected: string | RegExp][] = [
  ["A1", "", "B1", "fixed"],
  ["A1", "", "A1", /^the code has not changed$/],
  ["A1", "", "A2", /the code has not changed, and the invariant was edited/],
  ["A1", "", "B2", /besides the change to the code, the invariant was edited/],
  ["", "", "B1", /does not say what it was found on/],
  ["A1", "A2", "A2", "passed"],
  ["A1", "A2", "A3", "passed"],
  ["A1", "B2", "B2", "fixed"],
  ["A1", "B2", "B3", "fixed"],
  ["A1", "B2", "C2", "fixed"],
  ["A1", "B2", "C1", "fixed"],
  ["A1", "B2", "C3", /since it was confirmed the code has changed, and the invariant was edited/],
  ["A1", "B2", "A2", /again what it was found on/],
  ["", "B2", "B3", "passed"],
  ["", "B2", "C2", "passed"],
];

for (const [found, confirmed, now, expected] of HISTORIES) {
  test(`a violation found on "${found}", confirmed on "${confirmed}" and gone on "${now}"`, () => {
    const lines = [
      found && `found on ${printBasis(basis(found))}`,
      confirmed && `confirmed on ${printBasis(basis(confirmed))}`,
    ];
    const present = { digests: basis(now), unseenInput: undefined, isGenerated: false };
    const explanation = explainDisappearance(parseRepro(HEAD + lines.join("\n")), present);
    if (typeof expected === "string") assert.deepEqual(explanation, { status: expected });
    else assert.match("doubt" in explanation ? explanation.doubt : "", expected);
  });
}

test("new code is no proof of a fix where the suite reads what Squall cannot see", () => {
  const repro = parseRepro(`${HEAD}found on ${printBasis(basis("A1"))}`);
  assert.deepEqual(explainDisappearance(repro, { digests: basis("B1"), unseenInput: "node:fs", isGenerated: false }), {
    doubt: "the suite uses node:fs, which may have changed too",
  });
});

test("a confirmation vouches for the steps that were refused then, and for no others", () => {
  const on = (now: string, ...indexes: number[]) => {
    const refused = indexes.map((index) => ({ index, outcome: { error: { name: "TooSmall" } } as any }));
    return { digests: basis(now), unseenInput: undefined, isGenerated: false, refused };
  };
  const found = `${HEAD}found on ${printBasis(basis("A1"))}\n`;
  const explain = (text: string, present: ReturnType<typeof on>) =>
    Object.values(explainDisappearance(parseRepro(text), present)).join();
  assert.match(explain(found, on("B1", 0)), /^step 0 is now refused with TooSmall/);
  const confirmed = withConfirmation(found, confirmationOf(on("B1", 0)));
  assert.deepEqual([explain(confirmed, on("B1", 0)), explain(confirmed, on("C1", 0))], ["fixed", "fixed"]);
  assert.match(explain(confirmed, on("C1", 0, 1)), /^since it was confirmed the code has changed, and step 1 is now/);
});

test("a confirmation is one line, in the file's own line ends, and replaces an earlier one", () => {
  const line = `confirmed on ${printBasis(basis("B2"))}`;
  const confirm = (text: string) => withConfirmation(text, basis("B2"));
  assert.equal(confirm("squall 1\r\n  a  b()  # why\r\n"), `squall 1\r\n  a  b()  # why\r\n${line}\r\n`);
  assert.equal(confirm("squall 1\n# last"), `squall 1\n# last\n${line}`);
  assert.equal(confirm('squall 1\n confirmed on code: "x" # by me\na b()\n'), `squall 1\n ${line} # by me\na b()\n`);
});

test("an actor may be called `confirmed`, and a record's mistakes are placed", () => {
  const { lines, problems } = parseRepro(`${HEAD}confirmed on()\nfound on code: 1\nconfirmed code: "a"`);
  assert.equal(lines.length, 1);
  assert.deepEqual(
    problems.map(({ start, message }) => `${start.line}:${start.column} ${message}`),
    ['4:16 expected a digest in double quotes, and found "1"', '5:11 expected "on", and found "code"'],
  );
});

test("with no suite, the set-up's digest changes when the contract gains an initialiser, and not with any function", () => {
  const { provenance } = build(() => undefined);
  const target = { kind: "contracts", file: "a.wasm", others: [], plan: EMPTY_PLAN } as const;
  function digestWith(...names: string[]) {
    const opened = { provenance, sources: new Map(), outline: { handlers: names.map((name) => ({ name })) } };
    return new SuiteBasis({ target, suite: "a" }, opened as never).of(parseRepro(HEAD)).digests.setup;
  }
  assert.equal(digestWith("deposit", "sweep"), digestWith("deposit"));
  assert.notEqual(digestWith("deposit", "pool.initialize"), digestWith("deposit"));
});
