// A report's values as a person reads them. None of it is printable yet.
import type { StepReport } from "../protocol/report.js";
import { clipped, grouped } from "./text.js";

export const LONGEST_VALUE = 2000;
/** Keys, hashes and signatures are known by their ends. */
const LONGEST_HEX = 34;
/** An address stays whole, so that it can be replaced by its name. */
const HEX_ADDRESS_LENGTH = 42;

export const isWhole = (value: unknown): value is number | string =>
  Number.isInteger(value) || (typeof value === "string" && /^-?\d{16,}$/.test(value));

function spellJson(value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (isWhole(value)) return grouped(BigInt(value)).replaceAll(",", "_");
  if (Array.isArray(value)) return `[${value.map(spellJson).join(", ")}]`;
  if (typeof value === "object") return `{${fieldsText(value)}}`;
  if (typeof value !== "string" || !/^0x[\da-f]*$/.test(value)) return JSON.stringify(value);
  return value.length > LONGEST_HEX && value.length !== HEX_ADDRESS_LENGTH
    ? `${value.slice(0, 10)}…${value.slice(-8)}`
    : value;
}

/** A value of the report's. */
export const valueText = (value: unknown): string => clipped(spellJson(value), LONGEST_VALUE);

export const fieldsText = (fields: object): string =>
  Object.entries(fields)
    .map(([name, value]) => `${name}: ${valueText(value)}`)
    .join(", ");

/** By name where the contract's spec declares the event. */
export const eventFieldsText = ({ fields, topics, data }: StepReport["events"][number]): string =>
  fieldsText(Object.keys(fields).length > 0 ? fields : { topics, data });
