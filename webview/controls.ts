// What makes the viewer interactive. A static page has none of it.
import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Finding } from "../engine/protocol/report.js";

/** For one sequence of steps. */
export interface Controls {
  readonly selected: number;
  readonly buttons: ComponentChildren;
  readonly select: (step: number) => void;
  /** Selects it too. */
  readonly openStep: (step: number) => void;
  /** @param frames The way down the call's tree. */
  readonly openCall: (step: number, call: number, frames: number[]) => void;
  readonly openSource: () => void;
  /** @param depth 0 for a finding's trap, or its function if it has none. The trap's callers follow. */
  readonly openPlace: (depth: number) => void;
}

type ShownSequence = Pick<Finding, "log">;

export const Controlling = createContext<(sequence: ShownSequence) => Controls | undefined>(() => undefined);
export const useControls = (sequence: ShownSequence): Controls | undefined => useContext(Controlling)(sequence);

/** The room for a drawing, in pixels. A static page cannot measure it, and scales its drawings. */
export const Room = createContext(1100);
