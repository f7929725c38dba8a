// The parts that only Soroban's reports have. A report is a file, and may have been edited.
import { SuiteError } from "../../core/errors.js";
import type { CallReport, Report } from "../../protocol/report.js";

export function xdrOf({ xdr, text }: CallReport): NonNullable<CallReport["xdr"]> {
  if (!xdr) throw new SuiteError(`the report has no XDR for ${text}`, null);
  return xdr;
}

export function networkSettingsOf({
  settings,
}: Pick<Report, "settings">): Required<Pick<Report["settings"], "ttl" | "network_passphrase">> {
  const { ttl, network_passphrase } = settings;
  if (!ttl || network_passphrase === undefined)
    throw new SuiteError("the report does not have its network's settings", null);
  return { ttl, network_passphrase };
}
