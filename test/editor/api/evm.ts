import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import * as vscode from "vscode";
import { evmSuite, sol } from "../../support/evm-suite.js";
import { eventually } from "../support/until.js";
import { command, project, squall } from "./harness.js";

suite("the EVM", () => {
  test("a suite has its contract's types, fails in the Test Explorer, and passes once the Solidity is mended", async () => {
    const lab = (most: number) =>
      sol(`contract Lab { uint public total; function add() external { if (total < ${most}) total++; } }`);
    const { uri, fuzz, tree, said, write } = await project({
      "Lab.sol": lab(9),
      "a.squall.ts": evmSuite(`handler("add", { actors: users, call: () => lab.add() });
  invariant("small", () => lab.total() < 2n);
  configure({ cases: 8, steps: 4 });`),
    });
    await vscode.window.showTextDocument(uri());
    await eventually(async () => {
      const afterTheDot = new vscode.Position(5, 31);
      const { items } = await command<vscode.CompletionList>(
        "vscode.executeCompletionItemProvider",
        uri(),
        afterTheDot,
      );
      assert.ok(items.some(({ label, kind }) => label === "total" && kind === vscode.CompletionItemKind.Method));
    });

    await fuzz();
    assert.ok(tree().includes("    small: failed"), tree().join("\n"));
    assert.match(said("small"), /shrunk to 2[^]*alice +add\(\)/);

    write("Lab.sol", lab(1));
    await fuzz();
    assert.ok(tree().includes("    small: passed"), tree().join("\n"));
  });

  test("a .sol file is tested as a bridge, and its finding is saved", async () => {
    const { uri, folder } = await project({
      "Bridge.sol": sol(`interface IERC20 { function transferFrom(address, address, uint256) external returns (bool); }
contract Bridge {
  function fill(bytes32 orderId, IERC20 token, uint256 amount, address recipient, uint256 dstChainId, uint32 deadline) external {
    require(dstChainId == block.chainid && deadline >= block.timestamp, "unfit");
    token.transferFrom(msg.sender, recipient, amount);
  }
}`),
    });
    await command("squall.testBridge", uri("Bridge.sol"));
    const found = squall.runs.findings.filter(({ report }) => report.suite === "Bridge");
    assert.deepEqual(
      found.map(({ finding }) => finding.violation.source),
      ["fill.fill_replay"],
    );
    assert.ok(readdirSync(folder).some((name) => name.endsWith(".squall")));
  });
});
