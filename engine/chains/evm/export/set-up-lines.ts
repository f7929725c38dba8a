// A report's set-up on one chain, as the statements of a Foundry test.
import { dirname, relative, resolve, sep } from "node:path";
import type { CallReport, Report, SetupWrite } from "../../../protocol/report.js";
import { isSolidityFile } from "../artifacts/contract-path.js";
import { rootOf } from "../artifacts/project.js";
import { type MockName, mockOf } from "../install/mocks.js";
import { addressText, bytesText, commentText, stringText } from "./solidity-text.js";

export type Transaction = NonNullable<CallReport["evm"]>;

/** The arguments of `send` and `attempt`. */
export const callArguments = (to: string, { from, value, data = "0x" }: Transaction): string =>
  `${addressText(from)}, ${addressText(to)}, ${BigInt(value as string | number)}, ${bytesText(data)}`;

const pathBetween = (folder: string, file: string): string =>
  relative(resolve(folder), resolve(file)).split(sep).join("/");

export class SetUpLines {
  readonly statements: string[] = [];
  readonly imports: string[] = [];
  /** The paths that forge must be allowed to read. */
  readonly artifacts: string[] = [];
  readonly mocks = new Set<MockName>();

  /** @param out Where the test will lie. */
  constructor(
    { setup }: Report,
    chainId: number,
    private readonly out: string,
  ) {
    const writes = (setup.writes ?? []).filter((write) => write.chain_id === chainId);
    for (let done = 0; done <= setup.actions.length; done++) {
      for (const write of writes.filter(({ after_actions }) => after_actions === done)) this.write(write);
      const action = setup.actions[done];
      if (action?.kind === "call" && action.call.evm?.chain_id === chainId) this.call(action.call, action.call.evm);
    }
  }

  /** The code of each mock that is placed. */
  get constants(): string[] {
    return [...this.mocks].map(
      (name) => `bytes private constant ${name}Code = ${bytesText(mockOf(name).deployedCode)};`,
    );
  }

  private write({ address, balance, mock, slot, value }: SetupWrite): void {
    const place = addressText(address);
    if (balance !== undefined) this.statements.push(`vm.deal(${place}, ${BigInt(balance)});`);
    if (slot !== undefined)
      this.statements.push(
        `vm.store(${place}, bytes32(uint256(${BigInt(slot)})), bytes32(uint256(${BigInt(value ?? 0)})));`,
      );
    if (mock === undefined) return;
    this.mocks.add(mock as MockName);
    this.statements.push(`vm.etch(${place}, ${mockOf(mock as MockName).name}Code);`);
  }

  private call(call: CallReport, sent: Transaction): void {
    const { creation, from, value, data } = sent;
    // Forge deploys and links libraries itself.
    if (!creation && data === undefined) return;
    this.statements.push(commentText(call.text));
    if (!creation) {
      this.statements.push(`send(${callArguments(call.contract, sent)});`);
      return;
    }
    const code = `abi.encodePacked(${this.codeOf(creation)}, ${bytesText(creation.args)})`;
    this.statements.push(
      `deploy(${addressText(from)}, ${creation.nonce}, ${BigInt(value as string | number)}, ${code});`,
    );
  }

  /** It is whatever the project builds now, so that the test passes once the contract is fixed. */
  private codeOf({ file, name }: NonNullable<Transaction["creation"]>): string {
    if (file === undefined) return bytesText(mockOf(name as MockName).creationCode);
    if (!isSolidityFile(file)) {
      const path = pathBetween(rootOf(resolve(this.out)), file);
      this.artifacts.push(path);
      return `vm.getCode(${stringText(path)})`;
    }
    const alias = `Deployed${this.imports.length + 1}`;
    const path = pathBetween(dirname(this.out), file).replace(/^(?!\.\.\/)/, "./");
    this.imports.push(`import {${name.replace(/[^\w$]/g, "")} as ${alias}} from ${stringText(path)};`);
    return `type(${alias}).creationCode`;
  }
}
