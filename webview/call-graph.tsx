// Which contracts call which: callers on the left, and a line to each one that they called.
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { CallEdge } from "../engine/protocol/report.js";
import { clipped, counted } from "../engine/wording/text.js";
import { CHARACTER_WIDTH, roomFor } from "./axis.js";
import { Room } from "./controls.js";
import { Table } from "./table.js";
import { useShow } from "./words.js";

const WIDEST = 720;
const ROW = 26;
const MARGIN = 8;

/** Each callee lies near those that call it, so that few lines cross. */
function calleesOf(edges: readonly CallEdge[], callers: readonly string[]): string[] {
  const middleOf = (name: string): number => {
    const rows = edges.filter(({ callee }) => callee === name).map(({ caller }) => callers.indexOf(caller));
    return rows.reduce((sum, row) => sum + row, 0) / rows.length;
  };
  return [...new Set(edges.map(({ callee }) => callee))].sort((left, right) => middleOf(left) - middleOf(right));
}

export function CallGraph({ edges }: { readonly edges: readonly CallEdge[] }): JSX.Element | null {
  const show = useShow();
  const width = Math.min(useContext(Room), WIDEST);
  if (edges.length === 0) return null;
  const callers = [...new Set(edges.map(({ caller }) => caller))];
  const callees = calleesOf(edges, callers);
  const height = ROW * Math.max(callers.length, callees.length);
  const longest = Math.floor((width * 0.36) / CHARACTER_WIDTH) - 1;
  const labelOf = (name: string): string => clipped(show(name), longest);
  const left = MARGIN + roomFor(callers.map(labelOf));
  const right = width - MARGIN - roomFor(callees.map(labelOf));
  const middle = (left + right) / 2;
  const yOf = (name: string, column: readonly string[]): number =>
    Math.round(((column.indexOf(name) + 0.5) * height) / column.length);
  return (
    <section class="calls">
      <h2>How the contracts call each other</h2>
      <p class="quiet">From left to right, as a sample of the cases showed.</p>
      <svg
        width={width}
        viewBox={`0 0 ${width} ${height}`}
        role="img"
        aria-label={`Calls of ${counted(callees.length, "contract")} by ${callers.length}`}
      >
        {edges.map(({ caller, callee, functions }) => {
          const from = yOf(caller, callers);
          const to = yOf(callee, callees);
          return (
            <path class="edge" d={`M${left} ${from}C${middle} ${from} ${middle} ${to} ${right - MARGIN} ${to}`}>
              <title>{show(`${caller} calls ${functions.join(", ")} of ${callee}`)}</title>
            </path>
          );
        })}
        {callers.map((name) => (
          <text class="end strong" x={left - MARGIN} y={yOf(name, callers) + 4}>
            {labelOf(name)}
          </text>
        ))}
        {callees.map((name) => (
          <>
            <path class="arrow" d={`M${right} ${yOf(name, callees)}l-9 -5v10z`} />
            <text class="start" x={right + MARGIN} y={yOf(name, callees) + 4}>
              {labelOf(name)}
            </text>
          </>
        ))}
      </svg>
      <details>
        <summary>The functions that they call</summary>
        <Table
          title=""
          head={["Contract", "Calls", "Functions"]}
          rows={edges.map(({ caller, callee, functions }) => [
            show(caller),
            show(callee),
            <code>{show(functions.join(", "))}</code>,
          ])}
        />
      </details>
    </section>
  );
}
