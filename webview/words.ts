import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Report } from "../engine/protocol/report.js";
import { clipped, grouped, namer, type ReportTerms } from "../engine/wording/text.js";
import { isWhole, LONGEST_VALUE } from "../engine/wording/values.js";

/** Of the report that is being drawn. */
export const Terms = createContext<ReportTerms>({ addresses: {} });

/** Makes a suite's or a contract's text safe to read, with addresses by name. */
export const useShow = (): ((text: string) => string) => namer(useContext(Terms).addresses);

export const useChain = (): Report["chain"] => useContext(Terms).chain;

/** A value that is already spelled, with a long integer's digits in groups. */
export const spelledText = (text: string): string =>
  /^-?\d{5,}n?$/.test(text) ? text.replace(/\B(?=(\d{3})+n?$)/g, "_") : clipped(text, LONGEST_VALUE);

export type WatchReport = Report["watches"][number];

export function toNumber(value: unknown, { decimals = 0 }: WatchReport): number | undefined {
  const number = typeof value === "boolean" || typeof value === "number" || isWhole(value) ? Number(value) : NaN;
  return Number.isFinite(number) ? number / 10 ** decimals : undefined;
}

/** Exact, since a cap may be broken by one unit in a billion. */
export function watchedText(value: unknown, watch: WatchReport): string {
  const { decimals = 0, unit } = watch;
  let text = String(typeof value === "boolean" ? value : toNumber(value, watch));
  if (isWhole(value)) {
    const integer = BigInt(value);
    const scale = 10n ** BigInt(decimals);
    const size = integer < 0n ? -integer : integer;
    const fraction = String(size % scale)
      .padStart(decimals, "0")
      .replace(/0+$/, "");
    text = `${integer < 0n ? "−" : ""}${grouped(size / scale)}${fraction && `.${fraction}`}`;
  }
  return unit === undefined ? text : `${text} ${unit}`;
}
