// Short variables for contracts whose files are named alike, as old_acme_pool and old_acme_stake are.

const SHORTEST = 3;

type Words = readonly string[];

const isTelling = (words: Words): boolean => /^[A-Za-z]/.test(words[0] ?? "") && words.join("").length >= SHORTEST;

/** Drops a first word that most of the names have. One that is all of a name, or all that tells of one, stays. */
function withoutCommonStart(names: readonly Words[]): readonly Words[] {
  for (const word of new Set(names.map(([first]) => first))) {
    const alike = names.filter(([first]) => first === word);
    const isCommon = alike.length > 1 && alike.length * 2 >= names.length;
    if (isCommon && alike.every((words) => isTelling(words.slice(1))))
      return withoutCommonStart(names.map((words) => (alike.includes(words) ? words.slice(1) : words)));
  }
  return names;
}

/** A last word mostly says what a contract is, so it goes only if every name has it. */
function withoutCommonEnd(names: readonly Words[]): readonly Words[] {
  const shorter = names.map((words) => words.slice(0, -1));
  const isCommon = names.length > 1 && names.every((words) => words.at(-1) === names[0]?.at(-1));
  return isCommon && shorter.every(isTelling) ? withoutCommonEnd(shorter) : names;
}

/**
 * Shorter words for the names that are a file's, or a file's with a number.
 * @param names All that the plan has. None is shortened to another, nor are two to one.
 */
export function shortNamesOf(codes: readonly string[], names: readonly string[]): Map<string, string> {
  const stems = withoutCommonEnd(withoutCommonStart(codes.map((code) => code.split(/[^A-Za-z0-9]+/))));
  const byCode = new Map(codes.map((code, at) => [code, stems[at]?.join("_") ?? code]));
  const shortened = (name: string): string => {
    const [, code = "", number = ""] = /^(.+)(_\d+)$/.exec(name) ?? [];
    return byCode.get(name) ?? (byCode.has(code) ? `${byCode.get(code)}${number}` : name);
  };
  const all = [...new Set([...names, ...codes])].map((name) => [name, shortened(name)] as const);
  return new Map(all.filter(([name, short]) => all.every(([other, its]) => other === name || its !== short)));
}
