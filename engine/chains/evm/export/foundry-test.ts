// A bridge's finding as a Foundry test. It sends the very transactions that Squall did.
import { basename } from "node:path";
import type { Exported, ExportGoal } from "../../../contract/chain-tools.js";
import { SuiteError } from "../../../core/errors.js";
import { isRecord } from "../../../core/values/plain-data.js";
import type { CallReport, Finding, Report, StepReport } from "../../../protocol/report.js";
import { ZERO_ADDRESS } from "../address.js";
import { CHEATCODES, HELPERS } from "./harness.js";
import { callArguments, SetUpLines, type Transaction } from "./set-up-lines.js";
import { addressText, commentText, stringText } from "./solidity-text.js";

interface SentStep {
  readonly step: StepReport;
  readonly call: CallReport;
  readonly sent: Transaction;
}

/** The intents pack lists the invariants that a step breaks by taking effect. No other has a condition in Solidity. */
function requireRefusalWanted({ notes = [] }: Report, { violation }: Finding): void {
  const lists = notes.map(({ data }) => (isRecord(data) ? data.templates : undefined));
  if (lists.some((list) => Array.isArray(list) && list.includes(violation.source))) return;
  throw new SuiteError(
    `only a violation of a bridge's templates has a Foundry export, and "${violation.source}" is none. Write .squall or .ts.`,
    null,
  );
}

/** A balance that the step changed, as the arguments of `holding`. */
function holdingChangedBy({ events, storage }: StepReport): string | undefined {
  const transfer = events.findLast(({ name, fields }) => name === "Transfer" && isRecord(fields));
  const [from, to] = Object.values(transfer?.fields ?? {}) as string[];
  if (transfer) return `${addressText(transfer.contract)}, ${addressText((to === ZERO_ADDRESS ? from : to) ?? "")}`;
  const owner = storage.find(({ kind }) => kind === "balance")?.owner;
  return typeof owner === "string" ? `address(0), ${addressText(owner)}` : undefined;
}

function stepLines({ step, call }: SentStep, statements: readonly string[]): string[] {
  return [
    commentText(call.text),
    `vm.roll(${step.ledger_sequence});`,
    `vm.warp(${BigInt(step.timestamp)});`,
    ...statements,
  ];
}

function leadUpLines(earlier: SentStep, goal: ExportGoal): string[] {
  const args = callArguments(earlier.call.contract, earlier.sent);
  // A fix may refuse an order that was tampered with, and nothing is then left to fill.
  const mayBeRefused = goal !== "bug" && isRecord(earlier.step.args) && "tamper" in earlier.step.args;
  return stepLines(earlier, [mayBeRefused ? `if (!attempt(${args})) return;` : `send(${args});`]);
}

function verdictLines(last: SentStep, { violation }: Finding, goal: ExportGoal): string[] {
  const holding = holdingChangedBy(last.step);
  const attempt = `attempt(${callArguments(last.call.contract, last.sent)})`;
  const [cause = ""] = violation.message.split("\n");
  return stepLines(last, [
    ...(holding === undefined
      ? [`bool tookEffect = ${attempt};`]
      : [`uint256 held = holding(${holding});`, `bool tookEffect = ${attempt} && holding(${holding}) != held;`]),
    goal === "bug"
      ? `require(tookEffect, ${stringText(`${violation.source} no longer shows`)});`
      : `require(!tookEffect, ${stringText(`${violation.source}: ${cause}`)});`,
  ]);
}

const indented = (lines: readonly string[], depth: number): string[] =>
  lines.map((line) => " ".repeat(4 * depth) + line);

export function foundryTest(report: Report, finding: Finding, out: string, goal: ExportGoal): Exported {
  requireRefusalWanted(report, finding);
  const all = finding.log.steps.flatMap((step) =>
    step.calls.flatMap((call) => (call.evm ? { step, call, sent: call.evm } : [])),
  );
  const last = all.pop();
  if (!last) throw new SuiteError("the finding has no transaction to export", null);
  // No call on one chain bears on another.
  const { chain_id } = last.sent;
  const leadUp = all.filter(({ call, sent }) => sent.chain_id === chain_id && call.outcome.kind === "success");
  const setUp = new SetUpLines(report, chain_id, out);
  const fork = report.setup.origins?.find(({ kind }) => kind === "fork");
  const start = [
    fork ? `vm.createSelectFork(vm.envString("RPC_URL"), ${fork.ledger});` : `vm.chainId(${chain_id});`,
    `vm.roll(${report.setup.ledger_sequence});`,
    `vm.warp(${BigInt(report.setup.timestamp)});`,
  ];
  const text = [
    "// SPDX-License-Identifier: UNLICENSED",
    commentText(
      `Written by Squall for ${finding.violation.source}. It ${goal === "bug" ? "passes" : "fails"} while the last call takes effect.`,
    ),
    "// The calls are bytes. If the contract's interface, ids or signed messages change, export it again.",
    "pragma solidity >=0.8.0;",
    "",
    ...setUp.imports,
    "",
    CHEATCODES,
    "",
    "contract SquallFindingTest {",
    "    function setUp() public {",
    ...indented([...start, ...setUp.statements], 2),
    "    }",
    "",
    `    function test_${finding.violation.source.replace(/\W+/g, "_")}() public {`,
    ...indented([...leadUp.flatMap((it) => leadUpLines(it, goal)), ...verdictLines(last, finding, goal)], 2),
    "    }",
    "",
    HELPERS,
    "",
    ...indented(setUp.constants, 1),
    "}",
    "",
  ].join("\n");
  const notes = [
    `Run it with: ${fork ? "RPC_URL=... " : ""}forge test --match-path '*${basename(out)}'`,
    ...setUp.artifacts.map(
      (path) =>
        `It deploys ${path}. Unless forge built that, let it read the file with fs_permissions in foundry.toml.`,
    ),
  ];
  return { text, notes };
}
