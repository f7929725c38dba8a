import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import ts from "typescript";
import { writeDeclarations } from "../../engine/chains/soroban/scaffold/declarations.js";
import { Spelling } from "../../engine/chains/soroban/scaffold/spelling.js";
import { writeSuiteSource } from "../../engine/chains/soroban/scaffold/suite-source.js";
import { ContractSpec } from "../../engine/chains/soroban/spec/contract-spec.js";
import { EMPTY_PLAN, referenceTo, type SetupPlan } from "../../engine/contract/set-up-plan.js";
import { isDrawable } from "../../engine/infer/values/index.js";
import { built, project, ROOT } from "../support/project.js";

const BUILDS = "target/wasm32v1-none/release";

function typeCheck(cwd: string, files: string[]) {
  const flags = ["--noEmit", "--strict", "--target", "es2022", "--module", "esnext", "--moduleResolution", "bundler"];
  return spawnSync(process.execPath, [`${ROOT}node_modules/typescript/bin/tsc`, ...flags, ...files], {
    cwd,
    encoding: "utf8",
  }).stdout;
}

test("init finds Cargo's builds and writes suites that run and type-check as they stand", async (t) => {
  const contracts = [
    "examples/token/token",
    "examples/amm/comet",
    "bench/contracts/oz_token",
    "test/contracts/lab",
    "test/contracts/relay",
    "test/contracts/types",
  ];
  const names = contracts.map((path) => path.replace(/.*\//, ""));
  const { squall, folder, write, read } = project(t);
  contracts.forEach((path, index) => write(`${BUILDS}/${names[index]}.wasm`, built(`${path}.wasm`)));
  assert.equal((await squall("init")).status, 0);

  const { status, stderr } = await squall("run", "--seed", "1", "--cases", "24", "--json", "run.json");
  assert.ok(status === 1 || status === 3, stderr);
  const reports = JSON.parse(read("run.json")) as any[];
  assert.deepEqual(
    reports.flatMap((it) => it.findings).filter((it) => it.violation.kind === "handler_error"),
    [],
  );
  const token = reports.find((report) => report.suite === "token");
  assert.deepEqual(
    token.handlers.map((it: any) => [it.name, it.outcomes.success > 0]),
    [
      ["approve", true],
      ["burn", true],
      ["mint", true],
      ["transfer", true],
      ["transfer_from", true],
    ],
  );

  write(
    "misuse.ts",
    `import type { Types } from "./types.contract.js";
    declare const types: Types;
    const owner: string = types.echo_struct({ value: { amount: 1n, owner: "G", side: 1 } }).owner;
    types.echo_i128({ value: "1" });
    types.echo_union({ value: { tag: "Square" } });
    const side: 1 | 5 = types.echo_enum({ value: "Sell" });
    types.echo_enum({ value: "Hold" });`,
  );
  const errors = typeCheck(folder, ["misuse.ts", ...names.map((name) => `${name}.squall.ts`)]);
  assert.deepEqual(errors.match(/^\S+\(\d+/gm), ["misuse.ts(4", "misuse.ts(5", "misuse.ts(7"], errors);
});

test("init refreshes the declarations, and never overwrites a suite or a file of the user's", async (t) => {
  const { squall, write, read } = project(t, { "lab.squall.ts": "// mine" });
  await squall("init", "lab.wasm");
  write("lab.wasm", built("test/contracts/relay.wasm"));
  await squall("init", "lab.wasm");
  assert.deepEqual([read("lab.squall.ts"), read("lab.contract.d.ts").includes("survive")], ["// mine", true]);
  write("lab.contract.d.ts", "// mine too");
  assert.deepEqual([(await squall("init", "lab.wasm")).status, read("lab.contract.d.ts")], [2, "// mine too"]);
});

test("a contract's names and docs stay text in the files that init writes", () => {
  const hostile = '"); evil(); /* */ \\n `${evil()}`';
  const inputs = [hostile, "__proto__", "class"].map((name) => ({ name, type: { udt: { name: hostile } } }));
  const spec = new ContractSpec([
    {
      function_v0: {
        name: hostile,
        doc: "*/ evil(); /* \\xe2\\x80\\xa8 \\n *\\0/ evil() *\\x01/ evil()",
        inputs,
        outputs: [],
      },
    },
    { function_v0: { name: "__constructor", doc: "", inputs, outputs: [] } },
    { udt_union_v0: { name: hostile, cases: [{ void_v0: { name: hostile } }] } },
  ]);
  const exports = new Map([[hostile, { calls: false, writes: true, requiresAuth: false }]]);
  const wasm = { spec, exports, code: Buffer.alloc(1) };
  const values = [{ tag: hostile }, new Map([[hostile, referenceTo(hostile, "code")]]), referenceTo(hostile, "blank")];
  const args = Object.fromEntries(inputs.map(({ name }, at) => [name, values[at]]));
  const [admin, token, standIn, child] = ["admin", "token", "stand-in", "child"].map((part) => `${hostile} ${part}`);
  const stuck = { refusal: hostile, advice: `\n${hostile}\u2028evil()` };
  const called = { contract: hostile, function: hostile };
  const plan: SetupPlan = {
    ...EMPTY_PLAN,
    actors: [
      { name: admin, isAdmin: true },
      { name: `${hostile} user`, isAdmin: false, address: hostile },
    ],
    tokens: [{ name: token }],
    standIns: [{ name: standIn, answers: { [hostile]: { arity: 0, returns: hostile } } }],
    blanks: [{ name: hostile, arities: { [hostile]: 0 } }],
    actions: [
      { kind: "fund", token, holders: [admin, hostile], amount: 1n },
      { kind: "approve", token, owners: [admin], spender: hostile, amount: 1n },
      { kind: "deploy", name: hostile, code: hostile, args },
      { kind: "call", ...called, args, stuck },
      { kind: "call", ...called, args, signers: [admin] },
      { kind: "adopt", name: child, code: hostile, address: hostile },
    ],
    mocks: [
      { kind: "borrower", name: `${hostile} mock`, lender: hostile, callback: hostile, arity: 0, tokens: [token] },
    ],
    starts: [hostile, hostile].map((name) => ({ name, steps: [{ ...called, actor: admin, args }] })),
    shut: [{ ...called, reason: stuck.advice }],
    usage: [
      { ...called, signingParameters: [hostile, "class"], signingAdmins: [admin], tokenParameters: ["__proto__"] },
    ],
  };
  const main = { name: hostile, code: hostile, wasm, isDeployed: true, initializers: [] };
  const subject = {
    name: hostile,
    plan,
    main,
    files: [{ name: hostile, path: hostile, wasm }],
    contracts: [main, { ...main, name: child }],
    storedTokens: new Map(),
    isDrawable,
  };
  const suite = writeSuiteSource(subject, new Spelling((path) => path, new Map()));
  for (const source of [suite, writeDeclarations(hostile, spec).source]) {
    assert.deepEqual(ts.transpileModule(source, { reportDiagnostics: true }).diagnostics, []);
    const visit = (node: ts.Node) => {
      assert.ok(!(ts.isIdentifier(node) && node.text === "evil"), source);
      node.forEachChild(visit);
    };
    visit(ts.createSourceFile("it.ts", source, ts.ScriptTarget.Latest));
  }
});
