// Where the sections of a Wasm lie, for code that is known to be well formed.

const HEADER_BYTES = 8;

export interface WasmSection {
  readonly id: number | undefined;
  readonly start: number;
  readonly bodyStart: number;
  readonly end: number;
}

function sectionAt(code: Buffer, start: number): WasmSection {
  let bodyStart = start + 1;
  let length = 0;
  for (let shift = 0, hasMore = true; hasMore; shift += 7) {
    const byte = code.readUInt8(bodyStart++);
    length += (byte & 0x7f) * 2 ** shift;
    hasMore = byte >= 0x80;
  }
  return { id: code[start], start, bodyStart, end: bodyStart + length };
}

export function sectionsOf(code: Buffer): WasmSection[] {
  const sections: WasmSection[] = [];
  for (let start = HEADER_BYTES; start < code.length; start = sections.at(-1)?.end ?? Infinity)
    sections.push(sectionAt(code, start));
  return sections;
}
