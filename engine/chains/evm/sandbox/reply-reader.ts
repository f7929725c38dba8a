// Reads what sandbox/evm/src/reply.rs writes.
import { integerOf } from "../hex.js";

export class ReplyReader {
  constructor(
    private readonly buffer: Buffer,
    private offset = 0,
    private readonly end = buffer.length,
  ) {}

  static resume(rest: string): ReplyReader {
    return new ReplyReader(Buffer.from(rest, "latin1"));
  }

  get isAtEnd(): boolean {
    return this.offset >= this.end;
  }

  u8(): number {
    return this.buffer.readUInt8(this.offset++);
  }

  u32(): number {
    const value = this.buffer.readUInt32LE(this.offset);
    this.offset += 4;
    return value;
  }

  index(): number | undefined {
    const stored = this.u32();
    return stored === 0 ? undefined : stored - 1;
  }

  word(): string {
    return this.take("hex", 32);
  }

  integer(): bigint {
    return integerOf(this.word());
  }

  address(): string {
    return `0x${this.take("hex", 20)}`;
  }

  hex(): string {
    return this.take("hex", this.u32());
  }

  text(): string {
    return this.take("latin1", this.u32());
  }

  list<T>(readItem: () => T): T[] {
    const items: T[] = [];
    for (let left = this.u32(); left > 0; left--) items.push(readItem());
    return items;
  }

  /** What has not been read, for `ReplyReader.resume`. Text outlasts the next reply, and costs less than a buffer. */
  rest(): string {
    return this.take("latin1", this.end - this.offset);
  }

  private take(encoding: BufferEncoding, length: number): string {
    this.offset += length;
    return this.buffer.toString(encoding, this.offset - length, this.offset);
  }
}
