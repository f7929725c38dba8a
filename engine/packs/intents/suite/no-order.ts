// What is said of a contract that is no bridge.
import type { NoteContents } from "../../../core/index.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import { scoreText } from "../interface/score.js";
import { ORDER_SCORE } from "../interface/rules.js";
import type { RecoveredBridge } from "./notes.js";

export const NO_ORDER =
  "no order found. If it has one, run `squall init --intents` and name its `functions` and `fields`.";
const MOST_NEAREST = 5;

export function noOrderNote(candidates: readonly FunctionCandidate[]): [title: string, contents: NoteContents] {
  const nearest = candidates.toSorted((left, right) => right.score.total - left.score.total).slice(0, MOST_NEAREST);
  const data: RecoveredBridge = { functions: [], stuck: [], templates: [], errors: [], addresses: {} };
  const rows = nearest.map(({ name, score }) => [
    name,
    String(score.total),
    scoreText(score) + (score.total >= ORDER_SCORE ? ", but it is named like a setting" : ""),
  ]);
  const title =
    rows.length > 0
      ? `The nearest candidates. An order needs a score of ${ORDER_SCORE}.`
      : "No function can change state.";
  return [title, { columns: ["function", "score", "from"], rows, data }];
}
