// The texts that a contract's code can give to `require` and `revert`. No ABI lists them, and an artifact may have no source.
import { PushedWords } from "./pushed-words.js";

const WORD_BYTES = 32;
/** Fewer bytes than this are mostly a number that happens to be printable. */
const SHORTEST_LISTED = 4;

/** The text that a word was, under each shift that makes it printable. */
function textsOf(word: bigint): string[] {
  return [0n, 1n, 2n, 3n, 4n, 5n, 6n]
    .map((shift) => Buffer.from((word << shift).toString(16), "hex").toString("latin1"))
    .filter((text) => text.length >= SHORTEST_LISTED && /^[ -~]+$/.test(text));
}

export class RevertTexts {
  private readonly words: PushedWords;

  constructor(private readonly codes: readonly Buffer[]) {
    this.words = new PushedWords(codes);
  }

  /** The compiler pushes a text a word at a time, or keeps a word or a long text as data. */
  has(text: string): boolean {
    const bytes = Buffer.from(text);
    const isInData = (part: Buffer): boolean => this.codes.some((code) => code.includes(part));
    if (bytes.length > WORD_BYTES && isInData(bytes)) return true;
    for (let at = 0; at < bytes.length; at += WORD_BYTES) {
      const word = Buffer.concat([bytes.subarray(at, at + WORD_BYTES)], WORD_BYTES);
      if (!this.words.has(word) && !isInData(word)) return false;
    }
    return true;
  }

  /** Most of those of one word, among some that are none. They are good only for telling what was meant. */
  likely(): string[] {
    return [...new Set([...this.words.all].flatMap(textsOf))];
  }
}
