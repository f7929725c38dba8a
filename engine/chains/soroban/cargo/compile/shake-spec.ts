// Takes out of a Wasm's spec the types and events that its code never uses, as stellar-cli does after a build.
// The SDK counts on that: it declares all that any dependency has, and two of those may have one name.
import { decodeStream, ScSpecEntry } from "@stellar/stellar-sdk/xdr";
import { sha256 } from "../../network.js";
import { XdrWriter } from "../../sandbox/xdr.js";
import { customSection, text } from "../../stand-in/module.js";
import { sectionsOf } from "../../wasm-sections.js";

const CUSTOM_SECTION = 0;
const SPEC = "contractspecv0";
const FUNCTION_ENTRY = 0;
/** For each entry that is used, the code's data has this and then the start of the entry's hash. */
const MARKER = Buffer.from("SpEcV1");
const MARKED_HASH_BYTES = 8;

/** The entry of contractmetav0 by which the SDK says that it has left markers. */
const HAS_MARKERS = new XdrWriter().string("rssdk_spec_shaking").string("2").finish();

const isKept = (entry: Buffer, code: Buffer): boolean =>
  entry.readUInt32BE(0) === FUNCTION_ENTRY ||
  code.includes(Buffer.concat([MARKER, sha256(entry).subarray(0, MARKED_HASH_BYTES)]));

/** Nothing, for code from an SDK that leaves no markers. */
export function shakeSpec(code: Buffer): Buffer | undefined {
  const name = Buffer.from(text(SPEC));
  const section = sectionsOf(code).find(
    ({ id, bodyStart }) => id === CUSTOM_SECTION && code.subarray(bodyStart, bodyStart + name.length).equals(name),
  );
  if (!section || !code.includes(HAS_MARKERS)) return undefined;
  const entries = decodeStream(ScSpecEntry, code.subarray(section.bodyStart + name.length, section.end));
  const distinct = new Set(entries.map((entry) => entry.toXdr("hex")));
  const kept = [...distinct].map((hex) => Buffer.from(hex, "hex")).filter((entry) => isKept(entry, code));
  return Buffer.concat([
    code.subarray(0, section.start),
    customSection(SPEC, Buffer.concat(kept)),
    code.subarray(section.end),
  ]);
}
