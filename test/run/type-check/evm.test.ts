import assert from "node:assert/strict";
import { test } from "node:test";
import type { Report } from "../../../engine/index.js";
import { project } from "../../support/project.js";
import { evmSuite, sol } from "../../support/solidity.js";

const LAB = sol(`contract Lab {
  struct Account { uint256 debt; uint8 level; }
  address public owner = msg.sender;
  mapping(address => Account) accounts;
  event Borrowed(address indexed who, uint256 amount, string indexed memo);
  error TooMuch();
  function borrow(uint256 amount) external {
    if (amount > 5) revert TooMuch();
    require(amount != 5, "five");
    require(amount != 4, string.concat("built as it ", string(abi.encodePacked(bytes1(uint8(amount) + 48)))));
    require(amount != 90, "not enough collateral");
    require(amount != 91, "Lab: the amount is more than any borrower may ever have");
    require(amount != 92, "${"long ".repeat(40)}");
    accounts[msg.sender].debt += amount;
    emit Borrowed(msg.sender, amount, "");
  }
  function account(address who) external view returns (Account memory) { return accounts[who]; }
  function rates() external pure returns (uint256 low, uint256 high) { return (1, 2); }
  function pair() external pure returns (uint256, bool) { return (1, true); }
  function size() external pure returns (uint256) { return 1; }
  function size(uint256) external pure returns (bytes32) { return 0; }
}`);
const BORROW = `handler("borrow", { actors: users, args: () => fc.record({ amount: fc.bigInt(1n, 7n) }), call: (_, args) => lab.borrow(args) });`;

/** Each is a condition that is always false. */
const SLIPS: [string, RegExp][] = [
  ["lab.account({ who: users[0] }).dept > 100n", /has no field "dept". Did you mean "debt"/],
  ["lab.rates().hihg > 100n", /has no field "hihg". Did you mean "high"/],
  ["lab.pair()[2] > 100n", /has no field "2"/],
  ["lab.account({ who: users[0] }).level === 1", /every integer and enum that a contract gives is a bigint/],
  ["lab.owner() === users[0]", /Compare an address with addressOf/],
  [`lab.owner() === "0x${"Ab".repeat(20)}"`, /in lower case/],
  ['step?.events.some((it) => it.name === "Borowed") === true', /event named "Borowed"[^]*"Borrowed"/],
  ["step?.events.some((it) => it.fields.amuont > 100n) === true", /has no field "amuont"/],
  ['step?.outcome.error?.name === "TooMcuh"', /error "TooMcuh"[^]*"TooMuch"/],
  ['step?.outcome.error?.name === "not enough colateral"', /error "not enough colateral"[^]*"not enough collateral"/],
  ['step?.outcome.error?.name === "not enough"', /error "not enough", so this comparison can never match/],
  ['step?.outcome.error?.name === "Lab: the amount is more than any borrower may have"', /has an error "Lab: the/],
  ["world.contract(lab.owner() && lab).rates().lwo > 100n", /has no field "lwo"/],
];

const SOUND = [
  "lab.account({ who: users[0] }).debt < 0n || lab.rates().high === 0n || lab.pair()[1] === false",
  `lab.owner() === users[0].address || lab.owner() === "0x${"ab".repeat(20)}"`,
  'lab.size() === 7n || lab["size(uint256)"]({ arg0: 1n }).length === 7',
  'step?.events.some((it) => it.name === "Borrowed" && it.fields.memo.length !== 32) === true',
  '(step?.outcome.error?.name === "five" || step?.outcome.error?.name === "TooMuch") && lab.size() === 7n',
  'step?.outcome.error?.name === "not enough collateral" || step?.outcome.error?.name === "0x12345678"',
  'step?.outcome.error?.name === "Lab: the amount is more than any borrower may ever have"',
  `step?.outcome.error?.name === "${"long ".repeat(40)}"`,
  'step?.outcome.error?.name === "built as it 4" && lab.size() === 7n',
  'step?.outcome.error?.name === "ArithmeticOverflow" || world.now.block < 0n',
];

test("clients on the EVM are typed from their ABIs, so a slip cannot hold and sound code does", async (t) => {
  const suiteOf = (conditions: string[]) =>
    evmSuite(
      [BORROW, ...conditions.map((it, at) => `invariant("${at}", ({ step }) => lab.size() > 0n && !(${it}));`)].join(
        "\n",
      ),
    );
  const { squall, read } = project(t, {
    "Lab.sol": LAB,
    "slips.squall.ts": suiteOf(SLIPS.map(([condition]) => condition)),
    "sound.squall.ts": suiteOf(SOUND),
  });
  const { status, stdout, stderr } = await squall("run", "--seed", "1", "--cases", "10", "--json", "run.json");
  assert.equal(status, 3, stdout + stderr);
  const [slips, sound] = JSON.parse(read("run.json")) as Report[];
  assert.deepEqual([sound.outcome.status, sound.doubts], ["held", []]);
  SLIPS.forEach(([condition, pattern], at) => {
    const messages = slips.doubts.filter(({ location }) => location?.line === 6 + at).map(({ message }) => message);
    assert.match(messages.join("\n"), pattern, condition);
  });
});
