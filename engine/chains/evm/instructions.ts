// A contract's code as a list of instructions.

export const OPCODES = {
  STOP: 0x00,
  EQ: 0x14,
  JUMP: 0x56,
  JUMPI: 0x57,
  JUMPDEST: 0x5b,
  PUSH0: 0x5f,
  PUSH32: 0x7f,
  DUP1: 0x80,
  SWAP1: 0x90,
  SWAP16: 0x9f,
  RETURN: 0xf3,
  REVERT: 0xfd,
  INVALID: 0xfe,
  SELFDESTRUCT: 0xff,
};

export interface Instruction {
  readonly place: number;
  readonly opcode: number;
  /** What it pushes, in hex. It is empty for any other instruction. */
  readonly operand: string;
}

/** Data at the end of the code is read as instructions too, as the EVM would read it. */
export function instructionsOf(code: Buffer): Instruction[] {
  const instructions: Instruction[] = [];
  let place = 0;
  while (place < code.length) {
    const opcode = code.readUInt8(place);
    const end = place + 1 + (opcode > OPCODES.PUSH0 && opcode <= OPCODES.PUSH32 ? opcode - OPCODES.PUSH0 : 0);
    instructions.push({ place, opcode, operand: code.toString("hex", place + 1, end) });
    place = end;
  }
  return instructions;
}
