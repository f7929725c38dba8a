// A run takes the place of what is on show, and with it of the button that started it. The keyboard must not lose its place.
import { useEffect, useRef } from "preact/hooks";

/** Where the focus goes, in order of preference. */
const LANDINGS = ['vscode-button[appearance="primary"]:not([disabled])', "[role=listbox]", "h1"];

export function useKeptFocus(): void {
  const last = useRef<Element>(null);
  useEffect(() => {
    const note = ({ target }: FocusEvent): void => void (last.current = target as Element);
    addEventListener("focusin", note);
    return () => removeEventListener("focusin", note);
  }, []);
  useEffect(() => {
    if (!last.current || last.current.isConnected || !document.hasFocus()) return;
    const [landing] = LANDINGS.flatMap((selector) => document.querySelector<HTMLElement>(selector) ?? []);
    if (landing?.tabIndex === -1) landing.setAttribute("tabindex", "-1");
    landing?.focus({ preventScroll: true });
  });
}
