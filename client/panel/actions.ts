// What the panel may ask for. A place that no run has is ignored.
import type { FromPanel } from "../../engine/protocol/panel.js";
import type { FrameReport } from "../../engine/protocol/report.js";
import { exportRepro } from "../commands/export.js";
import type { Services } from "../services.js";
import { trapLinesOf } from "../summaries.js";
import type { Profiles } from "../tests/profiles.js";
import { openFunction, openLine } from "./navigation.js";

export async function act(
  message: Extract<FromPanel, { sequence: unknown }>,
  services: Services,
  profiles: Profiles,
): Promise<void> {
  const { part, at } = message.sequence;
  const run = services.runs.all.find(({ view }) => view.id === message.sequence.run);
  if (!run) return;
  const { report, findings } = run.view;
  const sequence = part === "findings" ? findings[at] : report?.[part][at];
  if (!sequence) return;
  const { steps } = sequence.log;

  if (message.action === "openStep") return openLine(run, steps[message.step]?.location);
  if (message.action === "openSource") return openLine(run, "location" in sequence ? sequence.location : undefined);
  if (message.action === "openPlace") {
    if (!("violation" in sequence)) return;
    return openLine(run, trapLinesOf(sequence)[message.depth]?.location ?? sequence.function?.location);
  }
  if (message.action === "openCall") {
    const [top = 0, ...below] = message.frames;
    const call = steps[message.step]?.calls[message.call];
    const frame = below.reduce<FrameReport | undefined>((it, index) => it?.calls[index], call?.tree[top]);
    // The call's own Wasm comes first, as a contract may have been upgraded on the way.
    if (call && frame) await openFunction(run, frame, [call, ...steps.flatMap(({ calls }) => calls)], services.server);
    return;
  }
  if (!report || !("violation" in sequence)) return;
  const known = { report, finding: sequence, snapshot: run.snapshot };
  await (message.action === "export"
    ? exportRepro(services, known)
    : profiles.replay(known, message.action === "debug" ? "debug" : "plain"));
}
