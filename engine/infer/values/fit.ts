// Whether a scalar that was found elsewhere, as in storage or a comparison, can be passed for a form.
import type { Form } from "../../contract/interface.js";
import type { AddressRules } from "../../contract/port.js";
import { addressOf, isParticipant, type Participant } from "../../core/chain/participant.js";
import { isWhole } from "../state/index.js";

/** No chain's address is longer, so longer bytes hold something else, such as a signature. */
const LONGEST_ADDRESS = 32;

/** For any form but an address. An integer comes back as a bigint and an enum's case as its name. Undefined if it does not fit. */
export function fitScalar(value: unknown, form: Form): unknown {
  switch (form.kind) {
    case "integer":
      return isWhole(value) && value >= form.min && value <= form.max ? BigInt(value) : undefined;
    case "flag":
      return typeof value === "boolean" ? value : undefined;
    case "text":
      return typeof value === "string" && (form.pattern?.test(value) ?? true) ? value : undefined;
    case "bytes":
      return value instanceof Uint8Array && value.length === (form.length ?? value.length) ? value : undefined;
    case "enum": {
      const plain = isWhole(value) ? Number(value) : value;
      return form.cases.find((name, at) => name === plain || form.values[at] === plain);
    }
    default:
      return undefined;
  }
}

/** Bytes that are shorter than the address stand for another chain's. Longer ones are padded on the left, as a word is. */
function addressInBytes(who: Participant, length: number | undefined, rules: AddressRules): Uint8Array | undefined {
  const own = rules.bytesOf(addressOf(who));
  if (length === undefined) return own;
  if (length > LONGEST_ADDRESS) return undefined;
  const padded = Buffer.concat([Buffer.alloc(length), own]);
  return padded.subarray(padded.length - length);
}

/** As `fitScalar`, for addresses too. An actor or a contract also fits text or bytes, as its address. */
export function fit(value: unknown, form: Form, rules: AddressRules): unknown {
  if (form.kind === "address") return isParticipant(value) || rules.isAddress(value) ? value : undefined;
  if (!isParticipant(value)) return fitScalar(value, form);
  if (form.kind === "bytes") return addressInBytes(value, form.length, rules);
  return form.kind === "text" ? fitScalar(addressOf(value), form) : undefined;
}
