import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { forProtocol } from "../../../engine/chains/soroban/export/rust/mock-code.js";
import { inSetUp } from "../../support/in-process.js";
import { built, project } from "../../support/project.js";

const VERSION = "contractenvmetav0";
const protocolOf = (code: Buffer) => code.readUInt32BE(code.lastIndexOf(VERSION) + VERSION.length + 4);

// The host refuses a function that is newer than the protocol which the code declares, as an older host would.
test("each shipped mock, fitted to an older soroban-sdk, uses only what that one's host has", (t) => {
  const { folder, write } = project(t);
  for (const kind of ["oracle", "borrower", "token"]) {
    const code = built(`dist/native/mock_${kind}.wasm`);
    assert.equal(forProtocol(code, protocolOf(code)), code);
    for (const protocol of [22, 27]) {
      const older = forProtocol(code, protocol);
      assert.equal(protocolOf(older), protocol);
      write(`${kind}_${protocol}.wasm`, older);
    }
  }
  for (const protocol of [22, 27]) {
    const answers = inSetUp(({ world }) => {
      const [admin] = world.actors("admin");
      const deploy = (kind: string, args: object) => world.deploy(kind, join(folder, `${kind}_${protocol}.wasm`), args);
      const base = { tag: "Other", values: ["USD"] };
      const oracle = deploy("oracle", { base, assets: [], decimals: 7, resolution: 300, price: 5n });
      const token = deploy("token", { admin, name: "T", decimals: 7, fee_bps: 0 });
      const borrower = deploy("borrower", { lender: admin, answer: undefined });
      token.mint({ to: admin, amount: 3n });
      token.transfer({ from: admin, to: borrower, amount: 2n });
      return [oracle.resolution(), token.balance({ id: borrower }), borrower.loans()];
    });
    assert.deepEqual(answers, [300, 2n, 0]);
  }
});
