// What a run says while it finds and builds a workspace's contracts.
import type { BuildEvent, LeftOutCrate } from "../protocol/events.js";
import { counted, printable } from "./text.js";

const REASONS: Record<LeftOutCrate["reason"], string> = {
  double: "as test doubles (-p runs one)",
  "no contract": "for want of a #[contractimpl] (-p runs one)",
  "no member": "as not in the workspace (name a folder to run one)",
};

function cratesLines({ groups, leftOut }: Extract<BuildEvent, { type: "crates" }>): string[] {
  const found = `Found ${counted(groups.flat().length, "contract")}`;
  const listed = groups.map((group) => group.join(", "));
  const heading =
    groups.length === 1
      ? [`${found}: ${listed.join("")}`]
      : [`${found} in ${groups.length} groups:`, ...listed.map((it) => `  ${it}`)];
  const left = Object.entries(REASONS).flatMap(([reason, text]) => {
    const crates = leftOut.filter((it) => it.reason === reason).map(({ crate }) => crate);
    return crates.length > 0 ? `Left out ${text}: ${crates.join(", ")}` : [];
  });
  return [...(groups.length > 0 ? heading : []), ...left];
}

export const isBuildEvent = (event: { readonly type: string }): event is BuildEvent =>
  ["crates", "building", "built", "unexplained"].includes(event.type);

/** It may have several lines, or be empty. */
export function buildText(event: BuildEvent): string {
  if (event.type === "crates") return cratesLines(event).map(printable).join("\n");
  if (event.type === "unexplained")
    return `${event.file} could not be built again to explain its calls. ${event.reason}`
      .split("\n")
      .map(printable)
      .join("\n");
  const again = event.purpose && `${event.crate} again for its ${event.purpose}`;
  if (event.type === "built") return printable(`Built ${again ?? event.file} in ${event.seconds.toFixed(1)} s`);
  return printable(`Building ${again ?? event.crate}${event.activity === undefined ? "" : `: ${event.activity}`}`);
}
