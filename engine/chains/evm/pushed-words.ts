// The words that some code can push, however the optimizer has spelled them.
import { integerOf } from "./hex.js";
import { OPCODES } from "./instructions.js";

/** The optimizer pushes a word without its low zero bits, and shifts it back. */
export const oddPartOf = (word: bigint): bigint => (word === 0n ? word : word / (word & -word));

const withoutLowZeros = (bytes: Buffer): bigint => oddPartOf(integerOf(bytes.toString("hex")));

/** Each byte is tried as an instruction, as the code of the contracts that it creates lies behind data. */
function* operandsIn(code: Buffer): Generator<Buffer> {
  for (const [at, opcode] of code.entries()) {
    const end = at + 1 + opcode - OPCODES.PUSH0;
    if (opcode > OPCODES.PUSH0 && opcode <= OPCODES.PUSH32 && end <= code.length) yield code.subarray(at + 1, end);
  }
}

export class PushedWords {
  /** Each without its low zero bits. */
  readonly all: ReadonlySet<bigint>;

  constructor(codes: readonly Buffer[]) {
    this.all = new Set(codes.flatMap((code) => [...operandsIn(code)].map(withoutLowZeros)));
  }

  /** Under any shift. */
  has(word: Buffer): boolean {
    return this.all.has(withoutLowZeros(word));
  }
}
