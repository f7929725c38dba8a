// Reads a name as words, whatever its style: `set_owner`, `setOwner`, `SetOwner` and `SET-OWNER` are all the same.

/** Words that are common enough to be shortened in many ways. */
const OFTEN_SHORTENED = ["amount", "token", "withdraw", "recipient", "receiver"];
const SHORTEST_ABBREVIATION = 3;
/** Storage paths are names too, and have no end of spellings. */
export const MOST_NAMES_KEPT = 4096;

// The solver asks about the same few names at each try.
const plainNames = new Map<string, string>();

const withoutVowels = (word: string): string => word.charAt(0) + word.slice(1).replace(/[aeiou]/g, "");

/** An abbreviation leaves out one vowel, or else all of them and perhaps some other letters. */
function abbreviates(short: string, word: string): boolean {
  if (short.length < SHORTEST_ABBREVIATION) return false;
  if (short === withoutVowels(short)) return new RegExp(`^${short.replace(/\B/g, ".*")}`).test(word);
  return [...word.matchAll(/\B[aeiou]/g)].some(({ index }) => word.slice(0, index) + word.slice(index + 1) === short);
}

function spelledOut(word: string): string {
  const forms = OFTEN_SHORTENED.flatMap((it) => [it, `${it}s`]);
  return forms.find((form) => abbreviates(word, form)) ?? word;
}

/** In lower case, as they are written. A number stays with the word before it. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/(?<=[a-z\d])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z]{2})/g, "_$&")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => word !== "");
}

/** A name as the table's patterns read it: in snake case, and with its abbreviations spelled out. */
export function plainName(name: string): string {
  let plain = plainNames.get(name);
  if (plain === undefined) {
    if (plainNames.size >= MOST_NAMES_KEPT) plainNames.clear();
    plain = wordsOf(name).map(spelledOut).join("_");
    plainNames.set(name, plain);
  }
  return plain;
}
