// The parts of a report that differ from chain to chain, as words.
import type { Report, ResourcesReport } from "../protocol/report.js";
import { counted, grouped } from "./text.js";

/** Such as "strict auth" and "mainnet TTLs". */
export function settingsInWords({ auth, ttl }: Report["settings"]): string[] {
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
