import { leb, text } from "../../stand-in/module.js";
import { sectionsOf, type WasmSection } from "../../wasm-sections.js";

const EXPORT_SECTION = 7;

/** For code of Squall's own, which is known to have that export. */
export function renameExport(code: Buffer, from: string, to: string): Buffer {
  const { start, bodyStart, end } = sectionsOf(code).find(({ id }) => id === EXPORT_SECTION) as WasmSection;
  const oldName = Buffer.from(text(from));
  const nameStart = code.indexOf(oldName, bodyStart);
  const body = Buffer.concat([
    code.subarray(bodyStart, nameStart),
    Buffer.from(text(to)),
    code.subarray(nameStart + oldName.length, end),
  ]);
  return Buffer.concat([code.subarray(0, start + 1), Buffer.from(leb(body.length)), body, code.subarray(end)]);
}
