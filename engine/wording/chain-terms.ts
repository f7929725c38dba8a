// The parts of a report that differ from chain to chain, as words.
import type { Report, ResourcesReport } from "../protocol/report.js";
import { counted, grouped } from "./text.js";

/** Such as "strict auth" and "mainnet TTLs". No setting bears on checks, so of those it says only which chain. */
export function settingsInWords(report: Pick<Report, "chain" | "checks_only" | "settings">): string[] {
  const { chain, checks_only, settings } = report;
  const { auth, ttl } = settings;
  if (checks_only)
    return chain === undefined || chain === "evm" ? [] : [`on ${chain.replace(/^./, (it) => it.toUpperCase())}`];
  return [...(auth === undefined ? [] : [`${auth} auth`]), ...(ttl ? [`${ttl.name} TTLs`] : [])];
}

export function resourcesInWords(resources: ResourcesReport): string[] {
  if (resources.gas !== undefined) return [`${grouped(resources.gas)} gas`];
  if (resources.instructions === undefined) return [];
  const figure = (name: keyof ResourcesReport): string => grouped(resources[name] ?? 0);
  return [
    `${figure("instructions")} instructions`,
    `${figure("memory_bytes")} bytes of memory`,
    `${counted(resources.disk_read_entries ?? 0, "disk read")} of ${figure("disk_read_bytes")} bytes`,
    `${counted(resources.write_entries ?? 0, "write")} of ${figure("write_bytes")} bytes`,
    `a footprint of ${figure("footprint_entries")}`,
    `${figure("event_bytes")} bytes of events`,
    `a fee of ${figure("fee")} stroops`,
  ];
}
