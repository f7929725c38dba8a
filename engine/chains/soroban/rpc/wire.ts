// What the methods have in common: their errors, and XDR in either of the two formats.
import type { xdr } from "@stellar/stellar-sdk/base";
import { JSONRPCErrorCode, JSONRPCErrorException } from "json-rpc-2.0";
import * as z from "zod";
import type { LedgerHistory } from "./history.js";
import type { LocalNetwork } from "./local-network.js";

export type Method = (params: unknown, network: LocalNetwork) => object;

export const invalidParams = (message: string): Error =>
  new JSONRPCErrorException(message, JSONRPCErrorCode.InvalidParams);

export const invalidRequest = (message: string): Error =>
  new JSONRPCErrorException(message, JSONRPCErrorCode.InvalidRequest);

/** Parameters go by name. As in Stellar RPC, one that is null is absent and one that is unknown is passed over. */
export function method<Shape extends z.ZodRawShape>(
  shape: Shape,
  answer: (params: z.infer<z.ZodObject<Shape>>, network: LocalNetwork) => object,
): Method {
  return (params, network) => {
    const isEmpty = Array.isArray(params) && params.length === 0;
    const given = (isEmpty ? undefined : params) ?? {};
    const present = ifValid((): unknown =>
      JSON.parse(JSON.stringify(given), (_, value: unknown) => value ?? undefined),
    );
    const { data, error } = z.object(shape, "expected an object").safeParse(present);
    const [issue] = error?.issues ?? [];
    if (issue) throw invalidParams(`invalid parameters: ${issue.path.join(".") || "params"}: ${issue.message}`);
    return answer(data as z.infer<z.ZodObject<Shape>>, network);
  };
}

export const xdrFormat = z.enum(["", "base64", "json"], "expected base64 or json").default("base64");
export type XdrFormat = z.infer<typeof xdrFormat>;

type Encodable = Pick<xdr.Hash, "toXdr" | "toJson"> | readonly Encodable[];

function encode(value: Encodable, format: XdrFormat): unknown {
  if ("toXdr" in value) return format === "json" ? value.toJson() : value.toXdr("base64");
  return value.map((item) => encode(item, format));
}

/** Each is given by its name for base64. Its name for JSON ends in Json, in place of any Xdr. */
export function encoded(format: XdrFormat, fields: Readonly<Record<string, Encodable | undefined>>): object {
  const nameOf = (name: string): string => (format === "json" ? name.replace(/(Xdr)?$/, "Json") : name);
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [nameOf(name), value && encode(value, format)]),
  );
}

export function ifValid<T>(decode: () => T): T | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}

export const rangeOf = ({ latest, oldest }: LedgerHistory): object => ({
  latestLedger: latest.ledger,
  latestLedgerCloseTime: String(latest.timestamp),
  oldestLedger: oldest.ledger,
  oldestLedgerCloseTime: String(oldest.timestamp),
});
