import { leb, text } from "../../stand-in/module.js";

const HEADER_BYTES = 8;
const EXPORT_SECTION = 7;

interface WasmSection {
  readonly id: number | undefined;
  readonly bodyStart: number;
  readonly end: number;
}

function sectionAt(code: Buffer, start: number): WasmSection {
  let bodyStart = start + 1;
  let length = 0;
  for (let shift = 0, hasMore = true; hasMore; shift += 7) {
    const byte = code.readUInt8(bodyStart++);
    length += (byte & 0x7f) << shift;
    hasMore = byte >= 0x80;
  }
  return { id: code[start], bodyStart, end: bodyStart + length };
}

/** For code of Squall's own, which is known to have that export. */
export function renameExport(code: Buffer, from: string, to: string): Buffer {
  let start = HEADER_BYTES;
  while (sectionAt(code, start).id !== EXPORT_SECTION) start = sectionAt(code, start).end;
  const { bodyStart, end } = sectionAt(code, start);
  const oldName = Buffer.from(text(from));
  const nameStart = code.indexOf(oldName, bodyStart);
  const body = Buffer.concat([
    code.subarray(bodyStart, nameStart),
    Buffer.from(text(to)),
    code.subarray(nameStart + oldName.length, end),
  ]);
  return Buffer.concat([code.subarray(0, start + 1), Buffer.from(leb(body.length)), body, code.subarray(end)]);
}
