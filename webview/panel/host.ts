import type { FromPanel } from "../../engine/protocol/panel.js";

/** What the panel keeps while it is hidden, when its page is thrown away. */
export interface Memory {
  /** The selected step of each sequence. */
  readonly selections: Readonly<Record<string, number>>;
  readonly scrolled?: { readonly run: number; readonly top: number };
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): Memory | undefined;
  setState(memory: Memory): void;
};

const editor = acquireVsCodeApi();

export const send = (message: FromPanel): void => editor.postMessage(message);

export const recall = (): Memory => editor.getState() ?? { selections: {} };

export const remember = (change: Partial<Memory>): void => editor.setState({ ...recall(), ...change });
