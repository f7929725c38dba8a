import type { JSX } from "preact";

export type Tone = "good" | "refused" | "bad" | "plain";

interface Props {
  readonly x: number;
  readonly y: number;
  readonly tone: Tone;
  readonly size?: number;
}

/** Each tone has a shape of its own, so that none rests on colour. */
export function Marker({ x, y, tone, size = 6 }: Props): JSX.Element {
  if (tone !== "bad") {
    return tone === "plain" ? (
      <rect class="mark plain" x={x - size / 2} y={y - size} width={size} height={size * 2} />
    ) : (
      <circle class={`mark ${tone}`} cx={x} cy={y} r={size} />
    );
  }
  return (
    <g transform={`translate(${x} ${y})`}>
      <circle class="mark bad" r="10" />
      <path class="cross" d="M-4 -4L4 4M4 -4L-4 4" />
    </g>
  );
}
