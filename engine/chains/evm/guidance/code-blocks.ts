// The blocks of a contract's code that each of its functions can lead to. A block is known by where it begins.
import { type Instruction, instructionsOf, OPCODES } from "../instructions.js";

interface CodeBlock {
  readonly instructions: Instruction[];
  /** Where the next one begins, if this can run on into it. */
  next?: number;
}

const { JUMPDEST, JUMPI, EQ, REVERT, DUP1, PUSH0 } = OPCODES;
const ENDINGS: readonly number[] = [
  OPCODES.STOP,
  OPCODES.JUMP,
  OPCODES.RETURN,
  REVERT,
  OPCODES.INVALID,
  OPCODES.SELFDESTRUCT,
];

/** As sandbox/evm/src/tracing.rs counts them: one begins at each JUMPDEST, and after each JUMPI. */
function blocksOf(instructions: readonly Instruction[]): Map<number, CodeBlock> {
  const blocks = new Map<number, CodeBlock>();
  let open: CodeBlock | undefined;
  let followsBranch = false;
  for (const instruction of instructions) {
    const { place, opcode } = instruction;
    if (place === 0 || followsBranch || opcode === JUMPDEST) {
      if (open) open.next = place;
      open = { instructions: [] };
      blocks.set(place, open);
    }
    open?.instructions.push(instruction);
    followsBranch = opcode === JUMPI;
    if (ENDINGS.includes(opcode)) open = undefined;
  }
  return blocks;
}

/** The compiler's own checks of calldata and value end so, and a call through the ABI can never fail them. */
function onlyReverts({ instructions }: CodeBlock): boolean {
  const isFiller = ({ opcode, operand }: Instruction): boolean =>
    [JUMPDEST, PUSH0, DUP1].includes(opcode) || operand === "00";
  return instructions.at(-1)?.opcode === REVERT && instructions.slice(0, -1).every(isFiller);
}

export class CodeBlocks {
  readonly instructions: readonly Instruction[];
  private readonly blocks: ReadonlyMap<number, CodeBlock>;
  /** In hex digits. Solidity pushes every destination in the same width, which tells most other numbers from them. */
  private readonly shortestDestination: number;

  constructor(code: Buffer) {
    this.instructions = instructionsOf(code);
    this.blocks = blocksOf(this.instructions);
    const firstBranch = this.instructions.findIndex(({ opcode }) => opcode === JUMPI);
    this.shortestDestination = this.instructions[firstBranch - 1]?.operand.length ?? 0;
  }

  /** If its selector's test is not found, as in code that Solidity did not make, these are all the blocks. */
  ofFunction(selector: string): number[] {
    return this.reachedBy(selector)
      .filter((place) => place > 0 && !onlyReverts(this.blocks.get(place) as CodeBlock))
      .sort((a, b) => a - b);
  }

  /** The place of the last instruction of each of those blocks, which is where its conditional jumps are. */
  endingsOfFunction(selector: string): Set<number | undefined> {
    return new Set(this.reachedBy(selector).map((place) => this.blocks.get(place)?.instructions.at(-1)?.place));
  }

  private reachedBy(selector: string): number[] {
    const start = this.destinationOf(Number.parseInt(selector, 16)) ?? 0;
    const found = new Set([start]);
    // A jump's destination is on the stack, so every number that a block pushes and that could be one counts.
    for (const place of found) {
      const { instructions = [], next } = this.blocks.get(place) ?? {};
      if (next !== undefined) found.add(next);
      for (const { operand } of instructions) {
        const pushed = Number.parseInt(operand, 16);
        if (operand.length >= this.shortestDestination && this.isDestination(pushed)) found.add(pushed);
      }
    }
    return [...found];
  }

  private isDestination(place: number): boolean {
    return this.blocks.get(place)?.instructions[0]?.opcode === JUMPDEST;
  }

  /** A dispatcher has `PUSH selector, EQ, PUSH destination, JUMPI`, at times with a DUP before the EQ. */
  private destinationOf(selector: number): number | undefined {
    const { instructions } = this;
    for (const [at, { operand }] of instructions.entries()) {
      if (Number.parseInt(operand, 16) !== selector) continue;
      const test = instructions[at + 1]?.opcode === EQ ? at + 1 : at + 2;
      const destination = Number.parseInt(instructions[test + 1]?.operand ?? "", 16);
      const isTest = instructions[test]?.opcode === EQ && instructions[test + 2]?.opcode === JUMPI;
      if (isTest && this.isDestination(destination)) return destination;
    }
    return undefined;
  }
}
