// How alike the names of two parameters or fields are.
import { MOST_NAMES_KEPT, plainName } from "./split.js";

export const LIKENESS = { none: 0, sharesAWord: 2, contains: 3, same: 4 } as const;

// Each draw compares the same few names.
const known = new Map<string, Map<string, number>>();

const singularWordsOf = (name: string): string[] =>
  plainName(name)
    .split("_")
    .filter((word) => word !== "")
    .map((word) => word.replace(/(?<=\w{2})s$/, ""));

function compare(left: string, right: string): number {
  const leftWords = new Set(singularWordsOf(left));
  const rightWords = new Set(singularWordsOf(right));
  const shared = [...leftWords].filter((word) => rightWords.has(word)).length;
  if (shared === 0) return LIKENESS.none;
  if (shared === Math.max(leftWords.size, rightWords.size)) return LIKENESS.same;
  return shared === Math.min(leftWords.size, rightWords.size) ? LIKENESS.contains : LIKENESS.sharesAWord;
}

/** One of `LIKENESS`. Style, plurals and the order of words do not count. */
export function likenessOf(left: string, right: string): number {
  let answers = known.get(left);
  if (!answers || answers.size >= MOST_NAMES_KEPT) {
    if (known.size >= MOST_NAMES_KEPT) known.clear();
    answers = new Map();
    known.set(left, answers);
  }
  let answer = answers.get(right);
  if (answer === undefined) {
    answer = compare(left, right);
    answers.set(right, answer);
  }
  return answer;
}
