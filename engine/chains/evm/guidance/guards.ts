// The conditional jumps that guard a revert.
import type { AbiFunction } from "../abi/contract-abi.js";
import { integerOf } from "../hex.js";
import { type Instruction, OPCODES } from "../instructions.js";
import { oddPartOf } from "../pushed-words.js";

export interface CodeGuard {
  readonly place: number;
  /** The side of the jump that reverts, as a trace numbers it. */
  readonly branch: number;
  /** The name of the contract's own error. */
  readonly error: string | undefined;
}

const { JUMP, JUMPI, JUMPDEST, REVERT, PUSH0, PUSH32, DUP1, SWAP1, SWAP16 } = OPCODES;
/** Building a reason takes far fewer. */
const MOST_INSTRUCTIONS = 400;
const PANIC_SELECTOR = 0x4e487b71n;

/** How many words each other instruction on the way to a revert takes and gives. Any but these ends the way. */
const STACK_EFFECTS = new Map<number, readonly [taken: number, given: number]>([
  ...[0x01, 0x02, 0x03, 0x04, 0x0a, 0x0b, 0x10, 0x11, 0x14, 0x16, 0x17, 0x18, 0x1a, 0x1b, 0x1c, 0x1d, 0x20].map(
    (opcode) => [opcode, [2, 1]] as const,
  ),
  ...[0x15, 0x19, 0x31, 0x35, 0x51, 0x54].map((opcode) => [opcode, [1, 1]] as const),
  ...[0x30, 0x32, 0x33, 0x34, 0x36, 0x42, 0x43, 0x46, 0x47].map((opcode) => [opcode, [0, 1]] as const),
  ...[0x37, 0x39, 0x5e].map((opcode) => [opcode, [3, 0]] as const),
  [0x50, [1, 0]],
  [0x52, [2, 0]],
  [JUMPDEST, [0, 0]],
]);

/** A word on the stack. Only those that were pushed on the way are known. */
type Word = bigint | undefined;

function rearrange(stack: Word[], opcode: number): void {
  const depth = opcode < SWAP1 ? opcode - DUP1 + 1 : opcode - SWAP1 + 2;
  while (stack.length < depth) stack.unshift(undefined);
  const deep = stack[stack.length - depth];
  if (opcode >= SWAP1) {
    const at = stack.length - depth;
    stack[at] = stack.pop();
  }
  stack.push(deep);
}

export class CodeGuards {
  private readonly indexes: ReadonlyMap<number, number>;

  constructor(
    private readonly instructions: readonly Instruction[],
    private readonly errors: readonly AbiFunction[],
  ) {
    this.indexes = new Map(instructions.map(({ place }, index) => [place, index]));
  }

  /**
   * The compiler's own checks are left out: its panics, its passing on of another contract's refusal, and all that
   * revert with no data, as its checks of calldata do. So is a `require` that gives no reason.
   */
  all(): CodeGuard[] {
    return this.instructions.flatMap(({ opcode, place }, index) => {
      if (opcode !== JUMPI) return [];
      const destination = this.indexes.get(Number.parseInt(this.instructions[index - 1]?.operand ?? "", 16));
      const sides = [index + 1, destination].map((start) =>
        start === undefined ? start : this.pushedBeforeRevert(start),
      );
      const side = sides.findIndex((pushed) => pushed !== undefined && !pushed.includes(oddPartOf(PANIC_SELECTOR)));
      if (side < 0) return [];
      const error = this.errors.find(({ selector }) => sides[side]?.includes(oddPartOf(integerOf(selector))));
      return { place, branch: 2 * place + side, error: error?.name };
    });
  }

  /** Undefined unless the code runs from here to a revert with some data, and meets no branch. */
  private pushedBeforeRevert(start: number): bigint[] | undefined {
    const stack: Word[] = [];
    const pushed: bigint[] = [];
    let index: number | undefined = start;
    for (let count = 0; count < MOST_INSTRUCTIONS && index !== undefined; count++) {
      const { opcode = OPCODES.STOP, operand = "" } = this.instructions[index++] ?? {};
      if (opcode === REVERT) return stack.at(-2) === 0n ? undefined : pushed;
      if (opcode === JUMP) {
        index = this.indexes.get(Number(stack.pop()));
      } else if (opcode >= PUSH0 && opcode <= PUSH32) {
        const word = integerOf(operand || "0");
        stack.push(word);
        pushed.push(oddPartOf(word));
      } else if (opcode >= DUP1 && opcode <= SWAP16) {
        rearrange(stack, opcode);
      } else {
        const effect = STACK_EFFECTS.get(opcode);
        if (!effect) return undefined;
        stack.length = Math.max(0, stack.length - effect[0]);
        if (effect[1] > 0) stack.push(undefined);
      }
    }
    return undefined;
  }
}
