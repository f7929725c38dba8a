// XDR's primitives. The general libraries take ten times as long over a value as a cached read takes in all.

const WORD = 2 ** 32;
const SAFE_TO_SHIFT = 2 ** 20;
const padded = (length: number): number => (length + 3) & ~3;

export class XdrWriter {
  length = 0;

  constructor(public buffer: Buffer = Buffer.allocUnsafe(384)) {}

  u32(value: number): this {
    this.reserve(4);
    const { buffer } = this;
    buffer[this.length++] = value >> 24;
    buffer[this.length++] = value >> 16;
    buffer[this.length++] = value >> 8;
    buffer[this.length++] = value;
    return this;
  }

  bool(value: boolean): this {
    return this.u32(value ? 1 : 0);
  }

  /** Two's complement, in so many 32-bit words. */
  integer(value: bigint, words: number): this {
    const small = Number(value);
    if (Number.isSafeInteger(small)) {
      for (let word = 2; word < words; word++) this.u32(small < 0 ? -1 : 0);
      if (words > 1) this.u32(Math.floor(small / WORD));
      this.u32(small);
    } else {
      for (let word = words - 1; word >= 0; word--) this.u32(Number(BigInt.asUintN(32, value >> BigInt(32 * word))));
    }
    return this;
  }

  /** Bytes of a length that the reader knows. */
  raw(bytes: Uint8Array): this {
    this.reserve(padded(bytes.length));
    this.buffer.set(bytes, this.length);
    for (this.length += bytes.length; this.length % 4 !== 0;) this.buffer[this.length++] = 0;
    return this;
  }

  bytes(bytes: Uint8Array): this {
    return this.u32(bytes.length).raw(bytes);
  }

  string(text: string): this {
    return this.bytes(Buffer.from(text));
  }

  since(start: number): Buffer {
    return this.buffer.subarray(start, this.length);
  }

  finish(): Buffer {
    return this.since(0);
  }

  private reserve(more: number): void {
    if (this.length + more <= this.buffer.length) return;
    this.buffer = Buffer.concat([this.finish()], (this.length + more) * 2);
  }
}

export class XdrReader {
  constructor(
    readonly buffer: Buffer,
    public offset = 0,
  ) {}

  u32(): number {
    return this.buffer.readUInt32BE((this.offset += 4) - 4);
  }

  bool(): boolean {
    return this.u32() === 1;
  }

  integer(words: number, signed: boolean): bigint {
    // Most integers are small, and arithmetic on bigints allocates.
    let small = signed ? this.u32() | 0 : this.u32();
    for (; words > 1 && Math.abs(small) < SAFE_TO_SHIFT; words--) small = small * WORD + this.u32();
    let value = BigInt(small);
    for (; words > 1; words--) value = (value << 32n) + BigInt(this.u32());
    return value;
  }

  raw(length: number): Buffer {
    const start = this.offset;
    this.offset += padded(length);
    return this.buffer.subarray(start, start + length);
  }

  bytes(): Buffer {
    return this.raw(this.u32());
  }

  string(): string {
    return this.bytes().toString();
  }

  optional<T>(read: () => T): T | undefined {
    return this.bool() ? read() : undefined;
  }

  list<T>(read: (index: number) => T): T[] {
    const items: T[] = [];
    for (let index = 0, count = this.u32(); index < count; index++) items.push(read(index));
    return items;
  }
}
