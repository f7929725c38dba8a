// What a breach of a law comes to, by who vouches for the law and by the harm that it does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Finding, replay } from "../../../engine/index.js";
import { everyFinding } from "../../../engine/wording/every-finding.js";
import { built, project } from "../../support/project.js";

/** To spend credit breaks this, and does no harm. */
const RISES = 'kind: "rises", value: [till_books, "Credit", "*"]';
const COVERS = 'kind: "covers", total: {holder: till, token: USDC}, of: [[till_books, "Credit", "*"]]';

async function outcomeOf(t: any, law: string, amount: bigint, wasm = "till", guest = "alice", deposit = 100_000n) {
  const { folder, write } = project(t);
  write("till.wasm", built(`bench/bugs/wasm/${wasm}.wasm`));
  write("till_books.wasm", built("bench/bugs/wasm/till_books.wasm"));
  write(
    "treat.squall",
    `squall 2
suite "till" from "./till.wasm"
with others: ["./till_books.wasm"]
setup user alice
setup user bob
setup token USDC
setup fund USDC(to: [alice, bob], amount: ${10n * deposit}n)
setup deploy till_books(till: till)
setup deploy till(token: USDC, till_books: till_books)
setup handler till deposit(signers: ["from"])
setup handler till treat(signers: ["from"])
setup law covered(${law})
alice deposit(from: alice, amount: ${deposit}n)
bob deposit(from: bob, amount: 100000n)
alice treat(from: alice, guests: [${guest}, ${guest}, ${guest}], amount: ${amount}n)
`,
  );
  const [{ report, problems }] = await replay(folder);
  const linesOf = (kind: string, findings: readonly Finding[] = []) =>
    everyFinding(findings).flatMap(({ violation }) =>
      violation.source === "covered" ? `${kind}: ${violation.message}` : [],
    );
  const lines = [
    ...linesOf("finding", report?.findings),
    ...linesOf("warning", report?.warnings),
    ...problems.map(({ message }) => message),
  ];
  return lines.map((line) => line.split("\n")[0]).join("\n");
}

test("a breach of a learned law is a finding if it does harm, and otherwise a warning with its count", async (t) => {
  assert.match(
    await outcomeOf(t, `${COVERS}, held: 40`, 10_000n),
    /^finding: .*alice gains by it, and bob gets .* less/,
  );
  assert.match(await outcomeOf(t, `${COVERS}, held: 40`, 1n), /^finding: .*bob gets .* less than without it, as USDC/);
  assert.match(
    await outcomeOf(t, `${RISES}, held: 40`, 1n, "till_fixed", "bob"),
    /^warning: .*held in 40 other steps: it went from 100000 to 99997/,
  );
  assert.equal(await outcomeOf(t, `${COVERS}, held: 40`, 10_000n, "till_fixed"), "");
});

test("a law that does not warn is reported only with its harm", async (t) => {
  assert.match(await outcomeOf(t, `${COVERS}, held: 40, warns: false`, 10_000n), /^finding/);
  assert.equal(await outcomeOf(t, `${COVERS}, held: 40, warns: false`, 1n), "");
});

test("a deadline that stays past the last ledger is not waited for", async (t) => {
  const law = 'kind: "deadline", value: [till_books, "Credit", "*"], held: 40';
  assert.match(await outcomeOf(t, law, 1n, "till_fixed", "bob", 10n ** 15n), /^warning: .*Nobody was seen to lose/);
});

test("a share's worth that is short by one unit breaks only a law of one's own", async (t) => {
  const law = 'kind: "worth", assets: {holder: till, token: USDC}, shares: [till_books, "Credit", "*"]';
  assert.equal(await outcomeOf(t, `${law}, held: 40`, 1n), "");
  assert.match(await outcomeOf(t, `${law}, held: 40`, 2n), /broke this law/);
  assert.match(await outcomeOf(t, law, 1n), /^finding/);
});

test("any breach of a law of one's own is a finding", async (t) => {
  assert.match(await outcomeOf(t, COVERS, 1n), /^finding: treat broke this law: it holds 200000/);
});

test("a law with a wrong field is refused, with the field's name", async (t) => {
  assert.match(await outcomeOf(t, 'kind: "rises", value: 7', 1n), /^value: expected a contract and its keys/);
});
