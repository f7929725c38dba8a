import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BRIDGES } from "../../../bench/intents/catalogue.js";
import { faultsOf, recoveryCounts } from "../../../bench/intents/scoring.js";
import type { Participant, SuiteContext } from "../../../engine/index.js";
import { VIOLATIONS } from "../../../engine/packs/intents/taxonomy.js";
import { bridgePath, examine, examineWith } from "../../support/bridges.js";
import { story } from "../../support/in-process.js";
import { project } from "../../support/project.js";

const MUTANTS = BRIDGES.flatMap(({ mutants }) => mutants);
const PASSWORD = { post: { password: Buffer.from("open sesame") } };

for (const { name, functions } of BRIDGES) {
  test(`${name} is recovered, and is clean and open`, async () => {
    const { status, warnings, recovered, coverage } = await examine(name, 100);
    assert.deepEqual([status, warnings], ["held", []]);
    const counts = recoveryCounts(recovered, functions);
    assert.deepEqual(counts.functions, { right: 3, claimed: 3, labelled: 3 });
    assert.equal(counts.fields.right, counts.fields.claimed);
    assert.ok(counts.fields.right >= counts.fields.labelled - 1);
    for (const entry of coverage[0].functions.filter((it) => it.name in functions))
      assert.ok(entry.guards?.reached, entry.name);
  });
}

// The benchmark runs them all. Here is one for each violation, from each bridge in turn.
for (const [at, violation] of Object.keys(VIOLATIONS).entries()) {
  const alike = MUTANTS.filter((it) => it.violation === violation);
  const mutant = alike[at % alike.length];
  test(`${mutant.file} is caught as ${violation}`, async () => {
    const { findings } = await examine(mutant.file);
    assert.deepEqual(faultsOf(mutant, findings), []);
    assert.ok(findings.every(({ log }) => log.steps.length <= 3));
  });
}

test("a fill is late from one unit past its deadline, and a finding gives its proof", async () => {
  const { findings, rowsOf } = await examine("htlc_fill_expired");
  assert.deepEqual(
    story(findings[0]).map((it) => it.replace(/.* (\w+)\(.*/, "$1")),
    ["lock", "claim"],
  );
  assert.match(
    findings[0].violation.message,
    /^claim took effect \d seconds? after the order's deadline, time \d+\.\nThe last call: claim\(swap_id: 0x/,
  );
  assert.deepEqual(rowsOf("Deadlines"), [
    "lock | a timestamp | 1 second | accepted | refused | refused",
    "claim | a timestamp | 1 second | accepted | accepted | accepted",
    "refund | a timestamp | 1 second | refused | accepted | accepted",
  ]);
});

for (const { file, gate, function: name } of BRIDGES.flatMap(({ gated }) => gated)) {
  test(`a fill that is gated by ${gate} is a warning, and its guards are still tried`, async () => {
    const { status, warnings, statusOf } = await examine(file);
    assert.deepEqual([status, statusOf(`${name}.fill_replay`)], ["held", "held"]);
    assert.deepEqual(
      warnings.map(({ violation }) => [violation.source, violation.subject]),
      [["gated_fill", name]],
    );
    assert.match(warnings[0].violation.message, new RegExp(`by ${gate}:`));
  });
}

test("each copy of a field is tampered with alone, and only an unchecked payload is a violation", async () => {
  const envelope = await examine("courier_envelope_chain_only");
  const payload = await examine("courier_payload_deadline_only", 200);
  assert.deepEqual(
    envelope
      .rowsOf("Fields with two")
      ?.filter((row) => row.startsWith("deliver"))
      .sort(),
    [
      "deliver | envelope.expires_at | envelope.payload.expires_at | both",
      "deliver | envelope.target_domain | envelope.payload.target_domain | only the envelope's",
    ],
  );
  assert.deepEqual(envelope.sources, ["deliver.fill_wrong_chain"]);
  assert.ok(
    payload
      .rowsOf("Fields with two")
      ?.includes("deliver | envelope.expires_at | envelope.payload.expires_at | only the payload's"),
  );
  assert.deepEqual([payload.status, payload.warnings[0].violation.subject], ["held", "envelope.expires_at"]);
  assert.deepEqual(
    payload
      .rowsOf("Settlement exposures")
      ?.map((row) => row.split(" | ")[0])
      .sort(),
    ["output amount", "output token", "recipient"],
  );
});

test("with no honest call, every template is inconclusive, with the refusal", () => {
  const { status, invariants, doubts } = examineWith("toll.wasm", { functions: { lock: "ignore" } });
  assert.equal(status, "inconclusive");
  assert.ok(invariants.length > 10 && invariants.every((it) => it.status === "inconclusive"));
  assert.match(
    doubts.map(({ message }) => message).join("\n"),
    /no honest call of post succeeded: bridge.post refused with WrongPassword/,
  );
});

test("relative minutes, an allowance, a prelude and Keccak are learned, and a fresh id or an idle repeat is no replay", () => {
  const { status, warnings, rowsOf, statusOf } = examineWith("toll.wasm", {
    arguments: PASSWORD,
    functions: { lock: "ignore" },
  });
  assert.deepEqual([status, warnings], ["held", []]);
  assert.deepEqual(
    rowsOf("Functions")?.map((row) => row.split(" | ").slice(0, 2).join(" ")),
    ["post deposit", "accept step", "claim fill", "reclaim refund"],
  );
  assert.equal(rowsOf("Deadlines")?.[0], "claim | minutes from the call | 1 second | accepted | refused | refused");
  const names = ["post.deposit_replay", "claim.fill_replay", "reclaim.refund_replay", "post.deposit_expired"];
  assert.deepEqual(names.map(statusOf), ["held", "held", "held", "skipped"]);
});

test("a suite can override a function, a field and an argument, and accept a finding", () => {
  const path = bridgePath("settler_fill_wrong_chain");
  const args = (operator: object) => ({ operator, chain_id: 1500n });
  const run = (options: Parameters<typeof examineWith>[1]) => examineWith(path, options, args);
  assert.deepEqual(run({}).sources, ["fill.fill_wrong_chain"]);
  assert.equal(run({ accept: ["fill.fill_wrong_chain"] }).status, "held");
  assert.equal(
    run({ fields: { "fill.order.destination_chain_id": "other" } }).statusOf("fill.fill_wrong_chain"),
    "skipped",
  );
  assert.equal(run({ functions: { fill: "ignore" } }).statusOf("fill.fill_replay"), undefined);
  const amountOf = ({ order }: { order: number }) => BigInt(order) + 4999n;
  const pinned = run({ arguments: { fill: { "order.output_amount": amountOf } } });
  // With another amount it fills another order, which may be refunded.
  assert.deepEqual(pinned.sources, ["fill.fill_wrong_chain"]);
  assert.match(pinned.findings[0].violation.message, /output_amount: 5000n/);
});

test("a misspelt or unfit override is an error", () => {
  const refusal = (options: Parameters<typeof examineWith>[1]) => () => examineWith("toll.wasm", options);
  assert.throws(
    refusal({ functions: { psot: "deposit" } }),
    /functions: there is no function "psot". Did you mean "post"/,
  );
  assert.throws(refusal({ fields: { hashlok: "hashlock" } }), /fields: there is no field "hashlok"/);
  assert.throws(
    refusal({ arguments: { post: { amount: "much" } } }),
    /arguments.post.amount takes i128, and got "much"/,
  );
  assert.throws(refusal({ arguments: { post: { timeout_minutes: 5 } } }), /is a deadline, which the templates set/);
  assert.throws(
    refusal({ arguments: PASSWORD, accept: ["claim.replay"] }),
    /accept: there is no invariant "claim.replay"/,
  );
  assert.throws(refusal({ actors: [] }), /expected four actors/);
});

test("a deadline under an unknown name is found by trial, and a guard whose field is unknown is not passed", (t) => {
  // The spec and the code both spell a field's name, and one of the same length and order can take its place.
  const renamed = (name: string, from: string, to: string) => {
    const { folder, write } = project(t);
    write("a.wasm", Buffer.from(readFileSync(bridgePath(name), "latin1").replaceAll(from, to), "latin1"));
    return join(folder, "a.wasm");
  };
  const guessed = examineWith(renamed("htlc_fill_expired", "timelock", "tidemark"), {});
  assert.deepEqual(guessed.sources, ["claim.fill_expired"]);
  assert.ok(guessed.rowsOf("Fields")?.some((row) => row.startsWith("tidemark | u64 | deadline | an answer changes")));
  const fields = { origin_chain_id: "other", destination_chain_id: "other" } as const;
  const options = { fields, functions: { open: "deposit", fill: "fill" } } as const;
  const blind = examineWith(bridgePath("settler_fill_wrong_chain"), options, (operator) => ({
    operator,
    chain_id: 1n,
  }));
  assert.deepEqual([blind.status, blind.statusOf("fill.fill_wrong_chain")], ["inconclusive", "inconclusive"]);
});

test("a second payout that only an empty balance stops has not held", () => {
  // A pinned hashlock and secret leave no room for another order, whose funds would pay.
  const secret = Buffer.from("secret");
  const args = { lock: { hashlock: createHash("sha256").update(secret).digest() }, claim: { preimage: secret } };
  const { status, doubts } = examineWith(bridgePath("htlc_refund_replay"), { prepare: false, arguments: args });
  assert.equal(status, "inconclusive");
  assert.match(doubts[0].message, /"refund.refund_replay".*only a token stopped it/);
});

test("a deadline that the contract sets is read from storage, afresh for each deposit", () => {
  const twice = (context: SuiteContext, [alice, bob]: Participant[]) =>
    context.sequence("again", [
      { handler: "lock", actor: alice, args: { order: 1 } },
      { handler: "lock", actor: alice, args: { order: 1 }, after: 1000 },
      { handler: "accept", actor: bob, args: { order: 1 } },
      { handler: "claim", actor: bob, args: { order: 1 } },
    ]);
  const { status, rowsOf } = examineWith("toll.wasm", { functions: { post: "ignore" } }, undefined, twice);
  assert.deepEqual(
    [status, rowsOf("Deadlines")?.[0]],
    ["held", "claim | set by the contract | 1 second | accepted | refused | refused"],
  );
});

test("a chain's name is a chain, an overwritten id and a repeated message are no replay, and a message is no deposit", () => {
  const { sources, statusOf, recovered } = examineWith("wire.wasm", { functions: { relay: "ignore" } });
  assert.deepEqual([sources, statusOf("swap.deposit_replay")], [["fill.fill_wrong_chain"], "held"]);
  assert.deepEqual(
    recovered.functions.filter(({ stage }) => stage === "deposit").map(({ name }) => name),
    ["swap"],
  );
});

test("the fields of an ABI-encoded payload are tampered with", () => {
  const { sources, statusOf } = examineWith("wire.wasm", {
    functions: { fill: "ignore", swap: "ignore", cancel: "ignore" },
    payloads: { "relay.payload": "(uint64 nonce, uint64 dstChainId, uint64 amount, uint64 deadline)" },
  });
  assert.deepEqual(
    [sources, statusOf("relay.fill_replay"), statusOf("relay.fill_wrong_chain")],
    [["relay.fill_expired"], "held", "held"],
  );
  assert.throws(
    () => examineWith("wire.wasm", { payloads: { payload: "(uint65 nonce" } }),
    /payloads: expected fields such as/,
  );
});
