// One run, from its first step to its report.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunView, SequencePlace } from "../../engine/protocol/panel.js";
import type { Finding } from "../../engine/protocol/report.js";
import { isReplayable } from "../../engine/wording/replayable.js";
import { namer, progressText } from "../../engine/wording/text.js";
import { Controlling, type Controls } from "../controls.js";
import { FindingView } from "../finding-view.js";
import { GrowthChart } from "../growth-chart.js";
import { ReportView } from "../report-view.js";
import { Terms } from "../words.js";
import { recall, remember, send } from "./host.js";
import type { LiveProgress } from "./live-progress.js";
import { Button } from "./toolkit.js";

interface Props {
  readonly run: RunView;
  readonly progress: LiveProgress | undefined;
  readonly isTrusted: boolean;
}

function placeOf({ log }: Pick<Finding, "log">, { id, findings, report }: RunView): SequencePlace | undefined {
  const parts = report ?? { findings, warnings: [], optima: [], replays: [] };
  return (["findings", "warnings", "optima", "replays"] as const)
    .map((part) => ({ run: id, part, at: parts[part].findIndex((it) => it.log === log) }))
    .find(({ at }) => at >= 0);
}

function Buttons({ sequence, obstacle }: { sequence: SequencePlace; obstacle: string | undefined }): JSX.Element {
  const button = (action: "replay" | "debug" | "export", label: string, title: string): JSX.Element => (
    <Button
      label={label}
      title={obstacle ?? title}
      isPrimary={action === "replay"}
      disabled={obstacle !== undefined}
      onPress={() => send({ action, sequence })}
    />
  );
  return (
    <div class="buttons">
      {button("replay", "Replay", "Play these steps on the suite and its contracts as they are now")}
      {button("debug", "Debug", "Replay, and stop on breakpoints in the suite")}
      {button("export", "Export…", "Write these steps as a repro, a test or a script")}
    </div>
  );
}

function Unfinished({ run: { start, findings, fault }, progress }: Omit<Props, "isTrusted">): JSX.Element {
  const show = namer(start.addresses);
  return (
    <Terms.Provider value={start}>
      <header>
        <h1>{show(start.suite)}</h1>
        <p class="quiet">
          {show(start.file)} · seed {start.seed}
        </p>
      </header>
      {fault === undefined ? (
        <section class="live">
          <progress value={progress?.done ?? 0} aria-label="How much of the run is done" />
          <p>{progress ? progressText(progress).join(" · ") : "Starting"}</p>
          {progress?.coverage && (
            <GrowthChart points={progress.growth} cases={progress.cases} blocks={progress.coverage.blocks} />
          )}
        </section>
      ) : (
        <p class="fault" role="alert">
          {fault}
        </p>
      )}
      {findings.map((finding) => (
        <FindingView finding={finding} watches={start.watches} />
      ))}
    </Terms.Provider>
  );
}

export function RunScreen({ run, progress, isTrusted }: Props): JSX.Element {
  const [selections, setSelections] = useState(recall().selections);
  const unready = run.fault === undefined ? "Wait for the run to end, or stop it" : "The run ended without a report";
  const obstacle = !isTrusted ? "The workspace is not trusted" : run.report ? undefined : unready;

  function controlsFor(shown: Pick<Finding, "log">): Controls | undefined {
    const sequence = placeOf(shown, run);
    if (!sequence) return undefined;
    const warning = sequence.part === "warnings" ? run.report?.warnings[sequence.at] : undefined;
    const isPlayable = warning ? isReplayable(warning) : sequence.part === "findings";
    const key = JSON.stringify(sequence);
    const select = (step: number): void => {
      remember({ selections: { ...selections, [key]: step } });
      setSelections({ ...selections, [key]: step });
    };
    return {
      selected: Math.min(selections[key] ?? Infinity, shown.log.steps.length - 1),
      buttons: isPlayable && <Buttons sequence={sequence} obstacle={obstacle} />,
      select,
      openStep(step) {
        select(step);
        send({ action: "openStep", sequence, step });
      },
      openCall: (step, call, frames) => send({ action: "openCall", sequence, step, call, frames }),
      openSource: () => send({ action: "openSource", sequence }),
      openPlace: (depth) => send({ action: "openPlace", sequence, depth }),
    };
  }
  return (
    <Controlling.Provider value={controlsFor}>
      {run.report ? (
        <ReportView report={run.report} openDoubt={(at) => send({ action: "openDoubt", run: run.id, at })} />
      ) : (
        <Unfinished run={run} progress={progress} />
      )}
    </Controlling.Provider>
  );
}
