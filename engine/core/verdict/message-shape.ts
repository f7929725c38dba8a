const INNERMOST_BRACKETS = /\([^()]*\)/g;

/**
 * The wording of a violation's message, without the arguments, numbers and names that vary from case to case. One
 * invariant may have several things to complain of, and this tells them apart.
 * @param names Those of the actors and the contracts.
 */
export function messageShape(message: string, names: Pick<ReadonlySet<string>, "has">): string {
  let text = message.split("\n")[0] ?? "";
  for (let shorter = ""; (shorter = text.replace(INNERMOST_BRACKETS, "")) !== text;) text = shorter;
  const words = text.match(/\w+/g) ?? [];
  return words
    .filter((word) => !/\d/.test(word) && !names.has(word) && word !== "newcomer")
    .map((word) => word.replace(/s$/, ""))
    .join(" ");
}
