// The panel's page. It draws what the extension sends, and holds only the selection and the scroll position.
import { type JSX, render } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Screen, ToPanel } from "../../engine/protocol/panel.js";
import { printable } from "../../engine/wording/text.js";
import { Room } from "../controls.js";
import { MutationView } from "../mutation/mutation-view.js";
import { useKeptFocus } from "./focus.js";
import { recall, remember, send } from "./host.js";
import { type LiveProgress, withGrowth } from "./live-progress.js";
import { RunScreen } from "./run-screen.js";
import { Button, Choice } from "./toolkit.js";

const MARGINS = 32;

function Toolbar({ screen: { runs, shown, isBusy } }: { readonly screen: Screen }): JSX.Element | null {
  if (runs.length < 2 && !isBusy) return null;
  return (
    <nav class="buttons">
      {runs.length > 1 && (
        <Choice
          label="The run to show"
          options={runs.map(({ title, status }) => `${printable(title)}: ${status}`)}
          chosen={runs.findIndex(({ id }) => id === shown?.id)}
          onChoose={(at) => send({ action: "show", run: runs[at]?.id ?? 0 })}
        />
      )}
      {isBusy && (
        <Button label="Stop" title="End the run with what it has found" onPress={() => send({ action: "stop" })} />
      )}
    </nav>
  );
}

function Panel(): JSX.Element | null {
  const [screen, setScreen] = useState<Screen>();
  const [progress, setProgress] = useState<LiveProgress>();
  const [width, setWidth] = useState(document.body.clientWidth);
  const run = screen?.shown?.id;
  useLayoutEffect(() => {
    addEventListener("message", ({ data, origin }: MessageEvent<ToPanel>) => {
      if (origin !== window.origin) return;
      if ("screen" in data) setScreen(data.screen);
      else setProgress((earlier) => withGrowth(data.progress, earlier));
    });
    new ResizeObserver(() => setWidth(document.body.clientWidth)).observe(document.body);
    send({ action: "ready" });
  }, []);
  useEffect(() => {
    if (run === undefined) return;
    const { scrolled } = recall();
    scrollTo(0, scrolled?.run === run ? scrolled.top : 0);
    const note = (): void => remember({ scrolled: { run, top: scrollY } });
    addEventListener("scroll", note);
    return () => removeEventListener("scroll", note);
  }, [run]);
  useEffect(() => {
    document.getElementById(screen?.mutation?.selected ?? "")?.scrollIntoView();
  }, [screen?.mutation?.selected]);
  useKeptFocus();
  if (!screen) return null;
  const { shown, changedCode, mutation, faults, isBusy, activity, isTrusted } = screen;
  return (
    <Room.Provider value={Math.max(width - MARGINS, 240)}>
      <Toolbar screen={screen} />
      {faults.map((fault) => (
        <p class="fault" role="alert">
          {fault}
        </p>
      ))}
      {shown?.endedAt !== undefined && (
        <p class="notice quiet">This ran in an earlier window, at {new Date(shown.endedAt).toLocaleString()}.</p>
      )}
      {changedCode.length > 0 && (
        <p class="outdated" role="status">
          Outdated: {printable(changedCode.join(", "))} {changedCode.length > 1 ? "have" : "has"} changed since this
          ran.
        </p>
      )}
      {shown && <RunScreen run={shown} progress={progress?.id === run ? progress : undefined} isTrusted={isTrusted} />}
      {mutation && <MutationView {...mutation} openMutant={(at) => send({ action: "openMutant", at })} />}
      {!shown && !mutation && faults.length === 0 && (
        <p class="quiet">
          {isBusy
            ? (activity ?? "Setting up")
            : "Nothing has run. Click Fuzz above a contract, a suite or an invariant."}
        </p>
      )}
    </Room.Provider>
  );
}

render(<Panel />, document.body);
