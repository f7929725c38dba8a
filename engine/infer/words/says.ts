// Holds a name against the table of words.
import { MOST_NAMES_KEPT, plainName, wordsOf } from "./split.js";
import { type Topic, WORDS } from "./table.js";

export type { Topic };

const patterns = new Map<Topic, RegExp>();
const answers = new Map<string, { readonly plain: string; readonly found: Map<Topic, string | undefined> }>();

function patternOf(topic: Topic): RegExp {
  const words = WORDS[topic].replaceAll("*", "[a-z]*");
  const pattern = patterns.get(topic) ?? new RegExp(`(?<![a-z])(?:${words})(?![a-z])`);
  patterns.set(topic, pattern);
  return pattern;
}

/** The words of the name that lie in this part of its plain form, as the name itself spells them. */
function wordsAt(name: string, plain: string, { index, 0: text }: RegExpExecArray): string {
  const first = plain.slice(0, index).split("_").length - 1;
  return wordsOf(name)
    .slice(first, first + text.split("_").length)
    .join("_");
}

/** The first words of the name that belong to the topic. */
export function wordsAbout(name: string, topic: Topic): string | undefined {
  let answer = answers.get(name);
  if (!answer) {
    if (answers.size >= MOST_NAMES_KEPT) answers.clear();
    answer = { plain: plainName(name), found: new Map() };
    answers.set(name, answer);
  }
  if (!answer.found.has(topic)) {
    const match = patternOf(topic).exec(answer.plain);
    answer.found.set(topic, match ? wordsAt(name, answer.plain, match) : undefined);
  }
  return answer.found.get(topic);
}

/** Whether the name has words of any of these topics. */
export const says = (name: string, ...topics: readonly Topic[]): boolean =>
  topics.some((topic) => wordsAbout(name, topic) !== undefined);
