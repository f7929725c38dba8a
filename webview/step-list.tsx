// The steps as a list to choose from, above the details of the chosen one.
import type { JSX } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import type { StepReport } from "../engine/protocol/report.js";
import type { Controls } from "./controls.js";
import { StepDetail } from "./step-detail.js";
import { StepLine } from "./steps.js";

interface Props {
  readonly failing: number | null;
  readonly steps: readonly StepReport[];
  readonly controls: Controls;
}

export function StepList({ steps, failing, controls }: Props): JSX.Element | null {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const { selected } = controls;
  useEffect(() => {
    // The list scrolls, and the page stays where it is.
    const box = list.current;
    const row = list.current?.children[selected] as HTMLElement | undefined;
    if (!box || !row) return;
    const least = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(row.offsetTop, Math.max(box.scrollTop, least));
  }, [selected]);
  const chosen = steps[selected];
  if (!chosen) return null;

  const onKeyDown = (event: KeyboardEvent): void => {
    const moves = { ArrowUp: selected - 1, ArrowDown: selected + 1, Home: 0, End: steps.length - 1 };
    const next = (moves as Record<string, number | undefined>)[event.key];
    if (event.key === "Enter" || event.key === " ") controls.openStep(selected);
    else if (next === undefined) return;
    else if (steps[next]) controls.select(next);
    event.preventDefault();
  };
  return (
    <div class="steps">
      <div
        ref={list}
        role="listbox"
        tabIndex={0}
        aria-label="Steps. Enter opens the line that made the call."
        aria-activedescendant={`${id}-${selected}`}
        onKeyDown={onKeyDown}
      >
        {steps.map((step, at) => (
          <div
            id={`${id}-${at}`}
            role="option"
            class={at === failing ? "line failing" : "line"}
            aria-selected={at === selected}
            onClick={() => controls.openStep(at)}
          >
            <StepLine step={step} failing={failing} />
          </div>
        ))}
      </div>
      <StepDetail step={chosen} controls={controls} />
    </div>
  );
}
