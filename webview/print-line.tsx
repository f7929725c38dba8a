import type { JSX } from "preact";
import { useShow } from "./words.js";

export function PrintLine({ text }: { readonly text: string }): JSX.Element {
  const show = useShow();
  return (
    <li>
      <span class="quiet">print:</span> <code class="printed">{show(text)}</code>
    </li>
  );
}
