// The declaration of a payload's fields. Whatever is read must be a layout in which values can be encoded.
import assert from "node:assert/strict";
import type { AddressRules, Form } from "../../engine/contract/index.js";
import { SuiteError } from "../../engine/core/errors.js";
import { spell } from "../../engine/core/values/spell.js";
import {
  encodeAbi,
  encodePacked,
  isPackedDeclaration,
  parseAbiDeclaration,
  WORD_BYTES,
} from "../../engine/packs/intents/interface/abi-payloads.js";
import { type MakeTarget, texts } from "../target.js";

/** No value here is an address. */
const NO_ADDRESSES = { isAddress: () => false } as unknown as AddressRules;

function valueOf(form: Form): unknown {
  if (form.kind === "record") return Object.fromEntries(form.fields.map((it) => [it.name, valueOf(it.form)]));
  if (form.kind === "tuple") return form.items.map(valueOf);
  if (form.kind === "list") return [];
  if (form.kind === "bytes") return Buffer.alloc(form.length ?? 3, 1);
  return form.kind === "text" ? "text" : 1n;
}

export const target: MakeTarget = (isPlanted) => ({
  seeds: texts(
    "(uint256 nonce, uint32 dstChain, address to, (bytes32 token, int64[2] range)[] outputs, string memo)",
    "packed(uint8 version, address to, bool isFast, bytes rest)",
  ),
  delimiters: texts("(", ")", ",", " ", "[", "]", "[32]", "uint", "bytes", "0", "8", "\n", "packed"),
  nested: (depth) => Buffer.from(`${"(".repeat(depth)}bool${")".repeat(depth)}`),
  evaluate(input) {
    const text = input.toString();
    try {
      const record = parseAbiDeclaration(text);
      if (isPackedDeclaration(text)) return { digest: encodePacked(record, valueOf(record), NO_ADDRESSES) };
      const { length } = encodeAbi(record, valueOf(record), true, NO_ADDRESSES);
      assert.equal((length + Number(isPlanted)) % WORD_BYTES, 0, "its encoding is not whole words");
      return { digest: spell(record) };
    } catch (error) {
      if (error instanceof SuiteError) return { refusals: [error.message] };
      throw error;
    }
  },
});
