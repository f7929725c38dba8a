// The mocks that Squall ships, for the host of an older soroban-sdk.
import { text } from "../../stand-in/module.js";

/** Each host function of theirs that is newer than protocol 22, and an older one of the same arity that will do. */
const NEWER_IMPORTS = [
  // Unpacking a struct that may lack fields, and one that has them all.
  { since: 28, newer: ["m", "c"], older: ["m", "a"] },
  // The address of a muxed one. A host that has none never gets there.
  { since: 23, newer: ["a", "4"], older: ["a", "2"] },
] as const;

const VERSION_SECTION = Buffer.from(text("contractenvmetav0"));
/** After the section's name comes the kind of its one entry, and then the protocol. */
const PROTOCOL_OFFSET = VERSION_SECTION.length + 4;

const importOf = ([module, name]: readonly [string, string]): Buffer =>
  Buffer.from([...text(module), ...text(name), 0]);

/** A host refuses code that declares a later protocol than its own. Any other code is returned as it is. */
export function forProtocol(code: Buffer, protocol: number): Buffer {
  const section = code.lastIndexOf(VERSION_SECTION);
  const at = section + PROTOCOL_OFFSET;
  if (section < 0 || at + 4 > code.length || code.readUInt32BE(at) <= protocol) return code;
  const older = Buffer.from(code);
  older.writeUInt32BE(protocol, at);
  for (const { since, newer, older: replacement } of NEWER_IMPORTS) {
    const place = older.indexOf(importOf(newer));
    if (protocol < since && place >= 0) importOf(replacement).copy(older, place);
  }
  return older;
}
