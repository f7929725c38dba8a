// Which findings are taken to have one cause.
import assert from "node:assert/strict";
import { test } from "node:test";
import { byCause } from "../../engine/core/verdict/causes.js";

function findingOf(source: string, subject: string, message: string, more: any = {}) {
  const [contract, name] = subject.split(".");
  const { wasm = contract, signers = ["alice"], actions = [], blames = false, ...rest } = more;
  const step = { outcome: { kind: "success" }, calls: [{ contract, function: name, wasm, signers }] };
  const exploits = [{ claim: message, blames_call: blames, actions }];
  return { violation: { source, subject, message }, log: { steps: [step] }, exploits, ...rest };
}

const groupsAmong = (...findings: any[]) =>
  byCause({ findings, warnings: [], outcome: { status: "violated" } } as any).findings.length;
const breaking = (source: string) => ({ also_breaks: [{ source, subject: "a.f" }] });

test("one function of one Wasm is one cause in all its contracts, and another Wasm is another", () => {
  const inPair = (contract: string, wasm: string) => findingOf("supply", `${contract}.burn`, "burn did it", { wasm });
  assert.equal(groupsAmong(inPair("a", "pair"), inPair("b", "pair")), 1);
  assert.equal(groupsAmong(inPair("a", "pair"), inPair("b", "token")), 2);
});

test("functions that only set the scene for one attack are one cause", () => {
  const after = (name: string, message: string) => findingOf("leave", `a.${name}`, message);
  assert.equal(groupsAmong(after("bond", "unbond traps for 1"), after("send", "unbond traps for 20")), 1);
  assert.equal(groupsAmong(after("bond", "bond traps"), after("send", "send traps")), 2);
});

test("two checks that see one function block the same call are one cause", () => {
  const blocking = (source: string, name: string, code: number) => {
    const call = { contract: "a", function: name, outcome: { error: { contract: "a", code } } };
    return findingOf(source, "a.approve", `approve blocks ${name}`, { actions: [{ kind: "call", call }] });
  };
  assert.equal(groupsAmong(blocking("zero", "revoke", 1), blocking("allowances", "revoke", 1)), 1);
  assert.equal(groupsAmong(blocking("zero", "revoke", 1), blocking("allowances", "revoke", 2)), 2);
  assert.equal(groupsAmong(blocking("zero", "revoke", 1), blocking("allowances", "exit", 1)), 2);
});

test("a flood is not the cause of another fault in its function", () => {
  const twice = findingOf("twice", "a.f", "f runs twice", breaking("other"));
  const other = (actions: unknown[]) => findingOf("other", "a.f", "f grows", { ...breaking("twice"), actions });
  assert.equal(groupsAmong(twice, other([])), 1);
  assert.equal(groupsAmong(twice, other([{ kind: "flood" }])), 2);
});

test("all that one call can do with no signature is one cause", () => {
  const pair = (signers: string[]) => [
    findingOf("admin", "a.f", "f sets the admin", { blames: true, signers }),
    findingOf("signer", "a.f", "f sets the fee", { blames: true, signers }),
  ];
  assert.equal(groupsAmong(...pair([])), 1);
  assert.equal(groupsAmong(...pair(["alice"])), 2);
});
