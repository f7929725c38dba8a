// What kind of value lies in a cell, and which kinds a form can be made from.
import type { Form } from "../../contract/index.js";
import { isParticipant } from "../../core/chain/participant.js";
import { isRecord } from "../../core/values/plain-data.js";
import type { IsAddress } from "../../core/values/slots.js";

/** A number is "narrow" and a bigint "wide". A record and a map are both a "table". */
export type CellKind = "address" | "narrow" | "wide" | "text" | "bytes" | "flag" | "list" | "table";

export function kindOf(value: unknown, isAddress: IsAddress): CellKind | undefined {
  if (typeof value === "bigint") return "wide";
  if (typeof value === "number") return "narrow";
  if (typeof value === "boolean") return "flag";
  if (typeof value === "string") return isAddress(value) ? "address" : "text";
  if (isParticipant(value)) return "address";
  if (value instanceof Uint8Array) return "bytes";
  if (Array.isArray(value)) return "list";
  return value instanceof Map || isRecord(value) ? "table" : undefined;
}

/** The first is that of the form's values when they are stored. */
export function kindsFor(form: Form): readonly CellKind[] {
  switch (form.kind) {
    case "integer":
      return form.isNarrow ? ["narrow", "wide"] : ["wide", "narrow"];
    case "enum":
      return ["narrow", "text"];
    case "optional":
      return kindsFor(form.item);
    case "record":
      return ["table"];
    case "map":
      return ["table", "list"];
    case "union":
      return ["list", "table"];
    case "tuple":
      return ["list"];
    case "other":
      return form.isUntyped ? ["table"] : [];
    default:
      return [form.kind];
  }
}
