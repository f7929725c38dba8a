// What a run says of the snapshots that it found, and of those that it could not use.
import type { SiftedTests, SkippedTest } from "../../contract/test-states.js";
import type { Note } from "../../protocol/report.js";
import { counted, grouped } from "../../wording/text.js";

/** The rest are in the note's data. */
const MOST_ROWS = 8;

const line = (title: string): Note => ({ title, columns: [], rows: [] });

function skippedNote(skipped: readonly SkippedTest[]): Note {
  const byReason = new Map<string, string[]>();
  for (const { file, reason } of skipped) byReason.set(reason, [...(byReason.get(reason) ?? []), file]);
  const rows = [...byReason].map(([reason, [first = "", ...others]]) => [
    others.length > 0 ? `${first} and ${grouped(others.length)} more` : first,
    `it ${reason}`,
  ]);
  const unlisted = rows.length > MOST_ROWS ? " The report that --json writes lists them all." : "";
  return {
    title: `Skipped ${counted(skipped.length, "snapshot")}.${unlisted}`,
    columns: ["file", "why"],
    rows: rows.slice(0, MOST_ROWS),
    data: skipped.map((it) => ({ ...it })),
  };
}

/** @param tests The names of those from which cases begin. */
export function testNotes(
  { found, relevant, captureOff }: SiftedTests,
  skipped: readonly SkippedTest[],
  tests: readonly string[],
): Note[] {
  const notes: Note[] = [];
  if (tests.length > 0) {
    const among = found > 1 ? `, out of ${counted(relevant, "snapshot")} that have these contracts` : "";
    notes.push(line(`Cases also begin from what these tests left${among}: ${tests.join(", ")}.`));
  } else if (found === 0)
    notes.push(
      line("There is no test_snapshots folder. After `cargo test`, cases also begin from what the tests set up."),
    );
  else if (skipped.length === 0) notes.push(line("No test's snapshot has these contracts in a state to begin from."));
  for (const place of captureOff)
    notes.push(
      line(
        `${place} turns capture_snapshot_at_drop off, so its tests leave no snapshot. Make it true, and run \`cargo test\` again.`,
      ),
    );
  return skipped.length > 0 ? [...notes, skippedNote(skipped)] : notes;
}
