// What set-up found out.
import type { JSX } from "preact";
import type { Note } from "../engine/protocol/report.js";
import { Table } from "./table.js";
import { useShow } from "./words.js";

export function NoteList({ notes }: { readonly notes: readonly Note[] }): JSX.Element | null {
  const show = useShow();
  if (notes.length === 0) return null;
  return (
    <section>
      {notes.map(({ title, columns, rows }) =>
        rows.length === 0 ? (
          <p>{show(title)}</p>
        ) : (
          <Table title={show(title)} head={columns.map(show)} rows={rows.map((row) => row.map(show))} />
        ),
      )}
    </section>
  );
}
