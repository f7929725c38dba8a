import type { ComponentChildren, JSX } from "preact";

interface Props {
  readonly title: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly ComponentChildren[])[];
  /** The columns that hold figures. */
  readonly numeric?: readonly number[];
}

/** Nothing, if there are no rows. */
export function Table({ title, head, rows, numeric = [] }: Props): JSX.Element | null {
  const classOf = (column: number): string | undefined => (numeric.includes(column) ? "number" : undefined);
  if (rows.length === 0) return null;
  return (
    <table>
      {title !== "" && <caption>{title}</caption>}
      {head.length > 0 && (
        <thead>
          <tr>
            {head.map((name, column) => (
              <th class={classOf(column)}>{name}</th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map((cell, column) => (
              <td class={classOf(column)}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
