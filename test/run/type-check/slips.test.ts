// Each line below is checked in one suite, inside a function that never runs: only the type check can judge it.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { BODY_LINE, typesProject, typesSuite } from "./support.js";

const PRELUDE = `const unused = ({ step, log, before }: import("squall-fuzz").Observation, untyped: any) => {
  const order = c.echo_struct(), shape = c.echo_union(), total = world.ghost(0n);`;

/** The messages for each line. */
async function check(t: TestContext, lines: string[]) {
  const body = [PRELUDE, ...lines.map((line) => `{ ${line} }`), "};"].join("\n");
  const { slips } = await typesProject(t, { "a.squall.ts": typesSuite(body) }).run();
  const on = (at: number) => slips.filter((slip) => slip.startsWith(`a.squall.ts:${BODY_LINE + 2 + at}: `));
  const found = lines.map((_, at) => on(at));
  assert.equal(found.flat().length, slips.length, slips.join("\n"));
  return found;
}

const SLIPS: [line: string, message: RegExp][] = [
  // Numbers and bigints.
  ["counter.count() !== 11n", /`counter.count\(\)` is a number and `11n` is a bigint, so this .* never match\. Make/],
  ["usdc.balance({ id: alice }) === 0", /is a bigint and `0` is a number/],
  ["c.echo_option() === 0", /is a bigint and `0` is a number/],
  ["before(() => counter.count()) + 1 === total.value", /is a number and `total.value` is a bigint/],
  ["world.now.timestamp === 5", /is a bigint/],
  ["switch (counter.count()) { case 1: case 11n: }", /`11n` is a bigint/],
  ["[1n, 2n].map((it) => it).includes(counter.count())", /each entry of .* is a bigint/],
  ["const FULL = [11n]; FULL.includes(counter.count())", /each entry of `FULL` is a bigint/],
  ["const seen = world.ghost(new Set<bigint>()); seen.value.has(counter.count())", /each entry of `seen.value`/],
  ["Object.is(counter.count(), 1n)", /never match/],
  ["assert.notStrictEqual(counter.count(), 11n)", /never match/],
  ["assert.strict.notEqual(counter.count(), 11n)", /never match/],
  ["assert.notDeepStrictEqual(counter.count(), 11n)", /never match/],
  ['counter.count() === "11"', /is a string/],
  ["c.echo_bool() === 1", /is a boolean/],
  // What the suite says of a type does not outrank the Wasm.
  ["(counter.count() as bigint) === 11n", /is a number/],
  ["const n: bigint = counter.count(); n === 11n", /is a number/],
  ["const read = (): bigint => counter.count(); read() === 11n", /is a number/],
  ["const isFull = (it) => it.count() === 11n; isFull(counter)", /is a number/],
  ["[counter].every((it: Contract) => it.count() !== 11n)", /is a number/],
  ["world.contract(untyped).count() === 11n", /is a number/],
  // Objects against text and literals.
  ['step?.outcome !== "success"', /is a record and `"success"` is a string.* Use its \.kind\./],
  ['step?.outcome != "success"', /Use its \.kind\./],
  ['assert.notEqual(shape, "Point")', /Use its \.tag\./],
  ['step?.outcome.error === "Locked"', /is a record/],
  ['step?.actor === "alice"', /is an actor or a contract .* nameOf/],
  ['c.echo_bytes() === "00"', /is bytes/],
  ["total === 0n", /Use the ghost's \.value\./],
  ["c.echo_vec() === []", /different objects/],
  ['shape !== { tag: "Point" }', /different objects/],
  ["c.echo_bytes() === Buffer.alloc(4)", /different objects.* Buffer\.compare/],
  ["const was = before(() => c.echo_bytes()), is = c.echo_bytes(); was !== is", /different objects/],
  ["assert.notEqual(c.echo_struct(), order)", /different objects/],
  ["c.echo_option() !== null", /is never null.* Use undefined\./],
  ["counter.reset() === true", /is undefined and `true` is a boolean/],
  ["for (const [who, held] of c.echo_map()) held === 0", /is a bigint/],
  ["[counter].map((it) => ({ n: it.count() })).some(({ n }) => n === 1n)", /is a number/],
  ["world.probe({ signers: [] }, () => attempt(() => counter.count())).value === 1n", /is a number/],
  // Addresses.
  ["step?.actor === addressOf(alice)", /addressOf/],
  ["order.owner === alice", /is an address and `alice` is an actor or a contract.* addressOf/],
  ["assert.notEqual(usdc.admin(), c.echo_tree())", /is a record/],
  ["assert.notEqual(order.owner, alice)", /addressOf/],
  ['c.echo_address() === "alice"', /addressOf/],
  ["order.owner === alice.name", /is an address and `alice.name` is a name/],
  ["c.echo_map().get(alice)", /each entry of `c.echo_map\(\)` is an address/],
  ["[alice, bob].map((it) => it).includes(order.owner)", /addressOf/],
  ["step?.events.some((it) => it.contract === counter)", /addressOf/],
  ["step?.auth.some(({ signer }) => signer === alice)", /addressOf/],
  // Names.
  ['step?.outcome.kind === "sucess"', /is never "sucess".* Did you mean "success"\?/],
  ['["refused"].includes(step!.outcome.kind)', /The choices are: .*contract_error/],
  ['switch (shape.tag) { case "Cirlce": }', /Did you mean "Circle"\?/],
  ["order.side === 2", /The choices are: 1, 5\./],
  ['order.side === "Buy"', /is a number and `"Buy"` is a string/],
  ['attempt(() => c.open()).error?.name === "Lockd"', /has an error "Lockd".* Did you mean "Locked"\?/],
  ['try { c.open() } catch (e) { e instanceof Refusal && e.error.name === "Shut" }', /has an error "Shut"/],
  ['step?.handler === "incremnt"', /no handler "incremnt".* Did you mean "increment"\?/],
  ['log.map((it) => it.handler).includes("reset")', /no handler "reset".* The choices are: increment\./],
  ['const { handler: name } = step!; new Set(["increment", "burn"]).has(name)', /no handler "burn"/],
  ['(step?.events ?? []).filter((it) => it.name === "incremented")', /publishes an event named "incremented"/],
  ['step?.events.some(({ name }) => name === "filled")', /Did you mean "Filled"\?/],
  ['step?.events.some(({ name }) => name === "undeclard")', /Did you mean "undeclared"\?/],
  ['step?.calls.some((it) => it.function === "incremnt")', /has a function "incremnt"/],
  // Fields.
  ["counter.count().value > 10", /`counter.count\(\)` is a number, and has no field "value"/],
  ["order.amuont > 0n", /Did you mean "amount"\?/],
  ['order["price"]', /The choices are: amount, memo, owner, side\./],
  ["const { ownr } = order", /Did you mean "owner"\?/],
  ["c.echo_tree().children.some(({ lable }) => lable > 1)", /Did you mean "label"\?/],
  ["c.echo_tree().children[0]?.size", /no field "size"/],
  ["c.echo_tuple_struct()[2]", /no field "2"/],
  ["shape.value", /Did you mean "values"\?/],
  ["attempt(() => c.echo_struct()).value?.amout", /Did you mean "amount"\?/],
  ["attempt(() => c.open()).success", /The choices are: ok, value, error\./],
  ["step?.outcom", /Did you mean "outcome"\?/],
  ["step?.outcome.ok", /no field "ok"/],
  ["step?.args.amont", /Did you mean "amount"\?/],
  ["step?.args.amount === 5", /is a bigint and `5` is a number/],
  ["step?.outcome.value === 11n", /is a number and `11n` is a bigint/],
  ["step?.events[0]?.fields.prize", /Did you mean "price"\?/],
  ["step?.events.some((it) => it.fields.price === 7)", /is a bigint/],
  ["const model = world.ghost({ supply: 0n }); model.value.suply > 0n", /Did you mean "supply"\?/],
  ["const model = world.ghost({ minted: 0n }); model.minted", /Use the ghost's \.value\./],
  ["const model = world.ghost({ burned: 0n }); model.value.burnd = 1n", /Did you mean "burned"\?/],
  ["counter.address", /Use addressOf/],
  ["counter.cuont()", /Did you mean "count"\?/],
  ["c.echo_map().length", /Use \.size\./],
  ["c.echo_vec().size", /is an array, and has no field "size"/],
  ["c.echo_map()[addressOf(alice)]", /is a Map.* Use \.get/],
  // Values that are no number and no condition.
  ["counter.count > 10", /`counter.count` is a function, so this comparison means nothing\. Call it\./],
  ["order <= 10n", /Use one of its fields: \.amount/],
  ["c.echo_vec() > 3", /Use its length/],
  ["total > 10n", /Use the ghost's \.value\./],
  ["0 <= counter.count() <= 10", /Make two comparisons/],
  ["!counter.count() > 10", /Put brackets/],
  ["counter.count - 1", /gives no number/],
  ["if (c.echo_bool) return", /as a condition it is always true\. Call it\./],
  ["const isOpen = () => c.echo_bool(); !isOpen || counter.count() > 1", /Call it\./],
  ["const paused = world.ghost(false); paused || counter.count() > 1", /Use the ghost's \.value\./],
  ["assert.ok(attempt(() => c.open()))", /Use its \.ok\./],
];

test("each slip is a doubt on its own line, and says what to do", async (t) => {
  const lines = SLIPS.map(([line]) => line);
  const found = await check(t, lines);
  const wrong = SLIPS.flatMap(([line, message], at) =>
    found[at].length === 1 && message.test(found[at][0]) ? [] : { line, found: found[at] },
  );
  assert.equal(wrong.map((it) => JSON.stringify(it)).join("\n"), "");
});

const SOUND = [
  "counter.count() === 11 && usdc.balance({ id: alice }) === 0n",
  "counter.count() == 11n || counter.count() < 11n",
  "assert.equal(counter.count(), 11n); assert.deepEqual(c.echo_vec(), [])",
  'assert.deepStrictEqual(shape, { tag: "Point" }); assert.deepEqual(c.echo_string(), Buffer.alloc(1))',
  'order.owner === addressOf(alice) || order.owner === alice.address || nameOf(order.owner) === "alice"',
  `order.owner === "${"G".padEnd(56, "A")}"`,
  'step?.actor === alice || step?.actor == "alice" || [alice, bob].includes(step!.actor)',
  "step?.signers.includes(alice) || step?.signers.includes(order.owner)",
  "const list = c.echo_tree().children, [first] = list; list.filter((it) => it !== first); list.includes(first)",
  "const same = order; same === order",
  "c.echo_option() === undefined || c.echo_option() == null || counter.count() !== undefined",
  "const it = c.echo_option(); it === null || it === undefined",
  // The compiler narrows these, and a closure changes them.
  'let phase: "open" | "shut" = "open"; const shut = () => { phase = "shut"; }; shut(); phase === "shut"',
  'const g = world.ghost<"a" | "b" | "c">("a"); if (g.value === "a") { untyped(); g.value === "b"; }',
  'const g = world.ghost(c.echo_union()); if (g.value.tag === "Point") { untyped(); g.value.values; }',
  "let last: bigint | undefined; const set = () => { last = 1n; }; set(); last === 1n && last.toString()",
  "let first = null; const set = () => { first = order; }; set(); first?.amount === 1n",
  // Types that the suite's own code outgrows.
  "let last = 0; last = usdc.balance({ id: alice }); last === 5n",
  "const g = world.ghost(null); g.value = order; g.value.amount === 1n",
  "const g = world.ghost(undefined); untyped(g); g.value === 1n; g.value?.amount",
  "const g = world.ghost([]); g.value.push(order); g.value[0].amount === 1n; g.value.includes(order)",
  "const g = world.ghost({}); g.value.sum = 1n; g.value.sum === 1n; g.value[alice.name]",
  "const model = { a: 0 }; model.extra = 1; model.extra > 0; model.a = 2n; model.a === 2n",
  "const byName = { nobody: 0n }; byName[alice.name] = 1n; byName.alice",
  "const model = { a: 1 }; Object.assign(model, untyped); model.mixed",
  "const seen = new Set([0]); seen.add(5n); seen.has(5n)",
  "const sizes = new Map<string, number>(); sizes.set(alice, 1n); sizes.get(alice) === 1n",
  "const isFive = (n: number) => n === 5n; isFive(5n)",
  "interface Small { owner: string } const read = (it: Small) => it.amount; read(order)",
  "class Tally { constructor() { this.runs = 0; } next() { return this.runs + 1; } } new Tally().runs",
  "least(counter.count(), 10) === 10",
  "const g = world.ghost({ last: null, items: [] }); untyped(g); g.value.last?.amount === 1n || g.value.items[0].id",
  "const make = () => ({ last: undefined }); const g = world.ghost(make()); g.value.last = 1n; g.value.last === 1n",
  "const rows = [{ id: 1 }]; rows.push({ id: 2, done: true }); rows.some((it) => it.done)",
  "const sums = { a: 0 }; for (const key in sums) sums[key] = total.value; sums.a === 1n",
  "let n = 0; ({ amount: n } = order); n === 1n",
  "let m = 0; [m] = untyped; m === 1n",
  // Constants that a user edits.
  'const MODE = "a", LIMIT = 3; MODE === "b" || LIMIT === 0',
  "const isNone = (n) => n === 0; isNone(1); isNone(2)",
  "[1, 2, 3, 4, 5].includes(order.side)",
  // Helpers that are written for more than this suite gives them.
  'const text = (who) => (typeof who === "string" ? who : who.address); text(order.owner)',
  'const n = counter.count(); typeof n === "bigint" ? n === 0n : n === 0',
  "const make = (options) => { if (options.hook) untyped(options.hook, options.limits.most); }; make({ hook() {}, limits: { least: 1 } })",
  "const make = ({ first, second }) => first + (second ? 1 : 0); make({ first: 1 })",
  "const CONFIG = { steps: 1 }; CONFIG.seed ?? 1; const custom = () => 1; custom || (() => 2)",
  "globalThis.process; Error.captureStackTrace; new Error().code",
  'if (untyped) world.deploy("other", "./other.wasm").count() === 1n',
  // Nothing is known of these.
  "untyped.a === 1n || (counter.count() as any) === 1n || (order as any).extra",
  "untyped.a * untyped.b === 1n || -untyped.a === 1n",
  "[untyped].map((it) => it.a * it.b).map((it) => it / it)[0] === 1n",
  "c.echo_val() === 1n || step?.events[0].data === 1 || step?.storage[0].key === 1n",
  '(step?.args as { other: string }).other === "a"',
  'if ("extra" in order) order.extra',
  "try { c.open() } catch (e) { e.code === 1 || (e as Error).code }",
  // There is more to these at run time than Squall's types say.
  "step?.actor.name === alice.name || step?.actor.address === order.owner || step?.actor.publicKey",
  "c.echo_bytes().equals(Buffer.alloc(1)) || c.echo_bytes().readUInt32BE(0) === 1 || c.echo_bytes()[0] === 1",
  "const text = c.echo_string(); Buffer.isBuffer(text) && text.equals(text)",
  "c.name() === 1 && c.address() === 2 && order.toString() && order.hasOwnProperty('a')",
  "new Set([1]).union(new Set([2])).size; c.echo_vec().toSorted().at(-1) === 1",
  // Names that are right.
  'step?.handler === "increment" || (step?.handler ?? "none") === "none"',
  'if (untyped) handler("sometimes", { actors: alice, call: () => 1 }); step?.handler === "sometimes"',
  'let last = step!.handler; last = "nothing"; last === "nothing"',
  'step?.events.some(({ name }) => ["Filled", "Transfer", "undeclared"].includes(name))',
  'step?.events.some(({ name }) => name === "Mint" || name === "mint")',
  '["Locked", "BalanceError", "#7", "Auth.InvalidAction", "Negative|Locked"].includes(step!.outcome.error!.name)',
  "step?.args.amount === 1n || step?.outcome.value === 1 || step?.events[0].fields.from === 1",
  'const names = new Set(log.map((it) => it.handler)); names.add("start"); names.has("start")',
  // Tests and orderings that mean something.
  "if (counter.count) counter.count()",
  "const run = (hook?: () => void) => (hook ? 1 : 2); const g = world.ghost(1); g && g.value",
  "[alice, bob].sort((a, b) => (a < b ? -1 : 1)); new Date() > new Date(0); order + ' as text'",
  // Other type errors do a run no harm.
  'const n: string = 1; usdc.balance({ id: alice, extra: 1 }); c.echo_i128({ value: 5 }); alice.name = "a"',
];

test("code that can match gets no doubt, whatever the compiler would say of it", async (t) => {
  const found = await check(t, SOUND);
  assert.deepEqual(
    SOUND.flatMap((line, at) => (found[at].length > 0 ? { line, found: found[at] } : [])),
    [],
  );
});
