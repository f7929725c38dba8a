import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, attempt, encode, type LoggedStep, nameOf, type SuiteContext } from "../../../engine/index.js";
import { fuzz, inSetUp, laboratory } from "../../support/in-process.js";

function trapBy(who: "admin" | "alice") {
  return ({ world, handler }: SuiteContext) => {
    const cast = laboratory(world);
    handler("trap", { actors: cast[who], call: () => cast.lab.admin_trap() });
  };
}

test("under strict, a stranger who calls an admin function that would then trap is unauthorized", () => {
  const { handlers, findings, steps } = fuzz(trapBy("alice"), { cases: 3 });
  assert.deepEqual(findings, []);
  assert.deepEqual(handlers[0].refusals, [
    { kind: "unauthorized", reason: "unauthorized (lab.admin_trap)", count: steps },
  ]);
});

test("the admin reaches that trap, and so does anyone under mock", () => {
  assert.equal(fuzz(trapBy("admin"), { cases: 1 }).findings[0].violation.kind, "panic");
  assert.equal(fuzz(trapBy("alice"), { cases: 1, auth: "mock" }).findings[0].violation.kind, "panic");
});

test("a missing signature inside try_call is recovered from", () => {
  inSetUp(({ world }) => {
    const { admin, alice, lab } = laboratory(world);
    const relay = world.deploy("relay", "relay.wasm");
    const adminAdd = { target: lab, function: "admin_add", args: [encode(lab, "i128", 5n)] };
    const signedBy = (...signers: (typeof alice)[]) =>
      world.probe({ signers }, () => [relay.survive(adminAdd), relay.survived(), lab.total()]);
    assert.deepEqual(signedBy(alice), [false, 1, 0n]);
    assert.deepEqual(signedBy(alice, admin), [true, 0, 5n]);
    assert.deepEqual(signedBy(admin), [true, 0, 5n]);
    const unrecovered = world.probe({ signers: [alice] }, () => attempt(() => relay.forward(adminAdd)).error);
    assert.deepEqual(
      [unrecovered?.kind, unrecovered?.message],
      ["unauthorized", "lab.admin_add needs the signature of admin"],
    );
  });
});

test("a contract authorises the calls that it makes itself, and no deeper ones", () => {
  inSetUp(({ world }) => {
    const [alice] = world.actors("alice");
    const owner = world.deploy("owner", "relay.wasm");
    const middle = world.deploy("middle", "relay.wasm");
    const lab = world.deploy("lab", "lab.wasm", { admin: owner });
    const direct = { target: lab, function: "admin_add", args: [encode(lab, "i128", 1n)] };
    const args = [encode(lab, "Address", lab), encode(lab, "Symbol", "admin_add"), encode(lab, "Vec<i128>", [1n])];
    const succeeds = (call: object) => world.probe({ signers: [alice] }, () => attempt(() => owner.forward(call)).ok);
    assert.deepEqual([succeeds(direct), succeeds({ target: middle, function: "forward", args })], [true, false]);
  });
});

test("signers names who signs besides the actor", () => {
  const { handlers } = fuzz(({ world, handler }) => {
    const { alice, bob, lab } = laboratory(world);
    const call = () => lab.add_together({ first: alice, second: bob });
    handler("alone", { actors: alice, call });
    handler("together", { actors: alice, signers: () => [bob], call });
  });
  const [alone, together] = handlers;
  assert.ok(alone.calls > 0 && together.calls > 0);
  assert.deepEqual([alone.outcomes.unauthorized, together.outcomes.success], [alone.calls, together.calls]);
});

test("a step records who had to sign for what", () => {
  let step: LoggedStep | undefined = undefined;
  let names: unknown = undefined;
  fuzz(
    ({ world, handler, invariant }) => {
      const { alice, lab } = laboratory(world);
      const usdc = world.asset("USDC").fund(alice, 9n);
      handler("pay", { actors: alice, call: () => lab.pay({ asset: usdc, from: alice, amount: 2n }) });
      invariant("look", (observation) => {
        step = observation.step;
        names = step?.auth.map(({ signer, invocation: { contract = "", calls, ...call } }) => [
          nameOf(signer),
          `${nameOf(contract)}.${call.function}`,
          calls.map((it) => [it.function, ...it.args]),
        ]);
        if (step) assert.deepEqual(step.events[0].fields.to, addressOf(lab));
        return true;
      });
    },
    { cases: 1, steps: 1 },
  );
  const { from, to } = (step as LoggedStep | undefined)?.events[0].fields ?? {};
  assert.deepEqual(names, [["alice", "lab.pay", [["transfer", from, to, 2n]]]]);
});
