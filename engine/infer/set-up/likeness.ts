// How alike two names are.
import { says } from "../words/says.js";
import { MOST_NAMES_KEPT, wordsOf } from "../words/split.js";

// The learner asks about the same few names at each try.
const keywords = new Map<string, readonly string[]>();

/** The words of a name that tell it from another. */
export function keywordsOf(name: string): readonly string[] {
  if (keywords.size >= MOST_NAMES_KEPT) keywords.clear();
  const words = keywords.get(name) ?? wordsOf(name).filter((word) => !says(word, "filler"));
  keywords.set(name, words);
  return words;
}

/** The one whose name shares the most words with this one, and then has the fewest others. */
export function namesakeOf<T extends { readonly name: string }>(name: string, candidates: readonly T[]): T | undefined {
  const wanted = keywordsOf(name);
  const scoreOf = (candidate: T): number => {
    const words = keywordsOf(candidate.name);
    const shared = words.filter((word) => wanted.includes(word)).length;
    return shared === 0 ? 0 : shared * 100 - words.length;
  };
  return candidates.filter((it) => scoreOf(it) > 0).sort((left, right) => scoreOf(right) - scoreOf(left))[0];
}
