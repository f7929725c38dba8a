// Who gained and who lost by an exploit, as bars. Each token has a scale of its own.
import type { JSX } from "preact";
import type { FlowReport, Impact } from "../engine/protocol/report.js";
import { signedUnits } from "../engine/wording/exploit-steps.js";
import { useShow } from "./words.js";

const HALF = 50;
/** So that a change of one unit beside a billion can still be seen. */
const SHORTEST = 1;

const sizeOf = ({ change }: FlowReport): number => Math.min(Math.abs(Number(change)), Number.MAX_VALUE);

export function FlowChart({ impact: { flows, attackers } }: { readonly impact: Impact }): JSX.Element | null {
  const show = useShow();
  if (flows.length === 0) return null;
  const tokens = [...new Set(flows.map(({ token }) => token))];
  const rows = tokens.flatMap((token) => {
    const own = flows.filter((it) => it.token === token).sort((a, b) => Number(b.change) - Number(a.change));
    const largest = Math.max(1, ...own.map(sizeOf));
    return own.map((flow) => ({ ...flow, length: Math.max(SHORTEST, Math.round(HALF * (sizeOf(flow) / largest))) }));
  });
  return (
    <table class="flows">
      <caption>Who loses and who gains, in smallest units</caption>
      <tbody>
        {rows.map(({ holder, token, change, length }) => {
          const isLoss = change.startsWith("-");
          return (
            <tr>
              <td>
                {show(holder)} {attackers.includes(holder) && <small>attacker</small>}
              </td>
              <td class={isLoss ? "bad" : "good"}>
                <svg viewBox={`0 0 ${2 * HALF} 16`} preserveAspectRatio="none" aria-hidden="true">
                  <rect class="mark" x={isLoss ? HALF - length : HALF} y="2" width={length} height="12" />
                  <path class="zero" d={`M${HALF} 0v16`} />
                </svg>
              </td>
              <td class="amount">
                {signedUnits(change)} {show(token)}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
