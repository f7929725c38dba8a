// Which parameters an error's name points to.
import { says } from "../words/says.js";
import { plainName } from "../words/split.js";
import type { Parameter } from "./parameter.js";

const SHORTEST_WORD = 3;

/** Zero if the error says nothing of the parameter, and more for each word or topic that they share. */
export function blameOf({ name, blamedBy = [] }: Parameter, error: string): number {
  const words = plainName(error)
    .split(/[^a-z]+/)
    .filter((word) => word.length >= SHORTEST_WORD);
  const ownWords = plainName(name);
  return words.filter((word) => ownWords.includes(word)).length + blamedBy.filter((topic) => says(error, topic)).length;
}
