// The sandbox against the host's own e2e_invoke. The expected ledger is built from that path's changes alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { xdr } from "@stellar/stellar-sdk";
import { addressOf, encode, fc } from "../../../engine/index.js";
import type { NativeSandbox } from "../../../engine/chains/soroban/sandbox/addon.js";
import { invocationHead, writeTerms } from "../../../engine/chains/soroban/sandbox/request.js";
import { readDetails, readExecutables, readFailure, SUCCESS } from "../../../engine/chains/soroban/sandbox/response.js";
import { XdrReader, XdrWriter } from "../../../engine/chains/soroban/sandbox/xdr.js";
import { addressToXdr } from "../../../engine/chains/soroban/address.js";
import { ERROR_TYPES, sliceValue } from "../../../engine/chains/soroban/spec/decode.js";
import { encodeArguments } from "../../../engine/chains/soroban/spec/encode.js";
import { build, laboratory } from "../../support/in-process.js";

type Model = Map<string, { entry: string; liveUntil: number | undefined }>;

const base64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");

/** With no room after the request, the response comes back whole. */
const invoke = (sandbox: NativeSandbox, request: Buffer) => sandbox.invoke(request, 0, request.length) as Buffer;

function ledgerOf(sandbox: NativeSandbox): Model {
  return new Map(
    sandbox
      .entries(true)
      .map(({ key, entry, liveUntil }) => [base64(key), { entry: base64(entry as Buffer), liveUntil }]),
  );
}

function setUp() {
  let cast: any;
  const { chain, suite } = build(({ world, configure }) => {
    configure({ ttl: { minPersistent: 60, minTemporary: 16, max: 5000 } });
    const { lab, admin, alice, bob } = laboratory(world);
    const usdc = world.asset("USDC").fund([alice, bob], 100n);
    cast = { lab, admin, alice, bob, usdc, relay: world.deploy("relay", "relay.wasm"), code: world.upload("lab.wasm") };
  });
  function request(sender: any, contract: any, name: string, args: object, commit: boolean, strict: boolean) {
    const address = addressOf(contract);
    const source = addressOf(sender);
    const spec = chain.directory.codeOf(chain.sandbox.executable(addressToXdr(address)))?.spec;
    assert.ok(spec);
    const out = new XdrWriter();
    writeTerms(out, { commit, trace: false, source, signers: strict ? [source] : undefined, auth: "recorded" });
    encodeArguments(out.raw(invocationHead(address, name)), args, spec.functions.get(name)?.inputs ?? [], spec, name);
    return out.finish();
  }
  return { chain, start: suite.start.chain, cast, request };
}

function callsOf({ lab, relay, usdc, admin, alice, bob, code }: any) {
  const slot = fc.nat(2);
  const value = fc.nat(3);
  const actor = fc.constantFrom(admin, alice, bob);
  const amount = fc.bigInt(-1n, 80n);
  const call = (contract: any, name: string, args: Record<string, fc.Arbitrary<unknown>> = {}) =>
    fc.record({ contract: fc.constant(contract), name: fc.constant(name), args: fc.record(args) });
  const inner = fc.constantFrom(
    { function: "admin_add", args: [encode(lab, "i128", 1n)] },
    { function: "admin_trap", args: [] },
    { function: "refuse", args: [] },
    { function: "kept", args: [encode(lab, "u32", 0)] },
  );
  const relayed = fc.record({
    contract: fc.constant(relay),
    name: fc.constantFrom("forward", "survive", "insist"),
    args: inner.map((it) => ({ target: lab, ...it })),
  });
  return fc.oneof(
    ...["keep", "rewrite", "lend"].map((name) => call(lab, name, { slot, value })),
    ...["kept", "forget", "lent", "age"].map((name) => call(lab, name, { slot })),
    ...["roll", "now", "refuse", "admin_trap"].map((name) => call(lab, name)),
    call(lab, "extend", { slot, ledgers: fc.nat(300) }),
    call(lab, "admin_add", { amount }),
    call(lab, "add_together", { first: actor, second: actor }),
    call(lab, "note", { bytes: value }),
    call(lab, "pay", { asset: fc.constant(usdc), from: actor, amount }),
    call(lab, "spawn", { code: fc.constant(code), salt: slot.map((byte) => Buffer.alloc(32, byte)) }),
    call(usdc, "transfer", { from: actor, to: actor, amount }),
    call(usdc, "approve", {
      from: actor,
      spender: actor,
      amount,
      expiration_ledger: fc.integer({ min: 1000, max: 1500 }),
    }),
    call(usdc, "allowance", { from: actor, spender: actor }),
    { arbitrary: relayed, weight: 3 },
  );
}

function readResponse(response: Buffer) {
  const input = new XdrReader(response);
  const status = input.u32();
  let result;
  if (status === SUCCESS) result = input.u32() >= 0 && { value: base64(sliceValue(input)) };
  else {
    const { error } = readFailure(status, input);
    result = { error: base64(new XdrWriter().u32(ERROR_TYPES.indexOf(error.type)).u32(error.code).finish()) };
  }
  readExecutables(input);
  const { events, resources, storage } = readDetails(input);
  const asContractEvent = ({ contract, topics, data }: (typeof events)[number]) => {
    const out = new XdrWriter()
      .u32(0)
      .bool(true)
      .raw(addressToXdr(contract).subarray(4))
      .u32(1)
      .u32(0)
      .u32(topics.length);
    for (const part of [...topics, data]) out.raw(part);
    return base64(out.finish());
  };
  return { result, events: events.map(asContractEvent), resources, storage };
}

function apply(model: Model, changes: any[], ledger: number) {
  for (const { key, readOnly, entry, liveUntil } of changes) {
    const data = (xdr.LedgerKey.fromXdr(key, "base64") as any).contractData;
    const known = model.get(key);
    if (data?.key.type === "scvLedgerKeyNonce") continue;
    if (readOnly) {
      if (known && liveUntil) known.liveUntil = liveUntil;
    } else if (entry) model.set(key, { entry, liveUntil: liveUntil ?? undefined });
    else model.delete(key);
  }
  for (const [key, { liveUntil = Infinity }] of model) {
    const durability = (xdr.LedgerKey.fromXdr(key, "base64") as any).contractData?.durability;
    if (liveUntil < ledger && durability?.name === "temporary") model.delete(key);
  }
}

test("random sequences give the same results, events, ledger and footprint as e2e_invoke", () => {
  const { chain, start, cast, request } = setUp();
  const seen = { succeeded: 0, failed: 0, events: 0, restored: 0 };
  const step = fc.record({
    gap: fc.constantFrom(0, 0, 1, 15, 16, 59, 60),
    sender: fc.constantFrom(cast.admin, cast.alice, cast.bob),
    strict: fc.boolean(),
    call: callsOf(cast),
  });
  const agrees = fc.property(fc.array(step, { minLength: 10, maxLength: 25 }), (steps) => {
    chain.restore(start);
    const model = ledgerOf(chain.sandbox);
    for (const { gap, sender, strict, call } of steps) {
      // Simulation drops the auth of a frame that fails, so it has no entry with which to let the admin reach the trap.
      const trapsPastAuth = sender === cast.admin && [call.name, (call.args as any).function].includes("admin_trap");
      const failsPastAuth = call.contract !== cast.relay && "from" in call.args && call.args.from === sender;
      const bytes = request(
        sender,
        call.contract,
        call.name,
        call.args,
        true,
        strict && !trapsPastAuth && !failsPastAuth,
      );
      chain.advance({ ledgers: gap, seconds: gap * 5 });
      const expected = JSON.parse(chain.sandbox.simulate(bytes));
      const actual = readResponse(invoke(chain.sandbox, bytes));
      assert.deepEqual([actual.result, actual.events], [expected.result, expected.events]);
      apply(model, expected.changes, chain.now.ledger);
      assert.deepEqual(ledgerOf(chain.sandbox), model);

      seen[expected.result.value ? "succeeded" : "failed"]++;
      seen.events += actual.events.length;
      seen.restored += actual.storage.filter((change) => change.restored).length;
      if (!expected.result.value) continue;
      for (const name of ["diskReadBytes", "writeEntries", "writeBytes", "footprintEntries", "eventBytes"] as const) {
        assert.equal(actual.resources[name], expected.resources[name], name);
      }
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 80 });
  for (const [what, count] of Object.entries(seen)) assert.ok(count > 20, `only ${count} ${what}`);
});
