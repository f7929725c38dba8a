import type { ToPanel } from "../../engine/protocol/panel.js";
import type { GrowthPoint } from "../growth-chart.js";

type Progress = Extract<ToPanel, { progress: unknown }>["progress"];

/** With how its coverage has grown while this page has been listening. */
export type LiveProgress = Progress & { readonly growth: readonly GrowthPoint[] };

export function withGrowth(progress: Progress, earlier: LiveProgress | undefined): LiveProgress {
  const growth = earlier?.id === progress.id ? earlier.growth : [];
  const reached = progress.coverage?.reached;
  const hasGrown = reached !== undefined && reached !== growth.at(-1)?.[1];
  return { ...progress, growth: hasGrown ? [...growth, [progress.cases, reached]] : growth };
}
