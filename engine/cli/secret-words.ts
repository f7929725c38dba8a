// A slip on the command line can make a URL or a header into a path, a command or a flag, which an error then quotes.
import { isLikeUrl, REMOVED, shownUrl } from "../core/checks/request-secrets.js";

/** Such as "Authorization: Bearer abc". */
const HEADER_LINE = /^([\w-]{2,}):\s*\S/;

/** What to print for a word, or undefined if it can hold no key. */
function standInFor(word: string): string | undefined {
  if (/^https?:\/\//i.test(word) && URL.canParse(word)) return shownUrl(word);
  if (isLikeUrl(word)) return REMOVED;
  const [, name] = HEADER_LINE.exec(word) ?? [];
  // An asset is CODE:ISSUER, and a server HOST:PORT.
  return name === undefined || /:(G[A-Z2-7]{55}|\d{1,5})$/.test(word) ? undefined : `${name}: ${REMOVED}`;
}

/** An error's text, without those of the command's words that may hold a key. */
export function withoutSecretWords(message: string, words: readonly string[]): string {
  // What a flag that does not exist was meant to take is not known.
  let text = message.replace(/(?<=unknown option '(?:--[^=']+=|-\w))[^]+(?='(\n|$))/, "...");
  const values = words.map((word) => word.replace(/^--[\w-]+=/, ""));
  for (const value of values.sort((left, right) => right.length - left.length)) {
    const standIn = standInFor(value);
    if (standIn === undefined) continue;
    // Taken for a path, it may have lost a doubled slash and its last one.
    const asPath = value.replace(/\/+/g, "/").replace(/\/$/, "");
    text = text.replaceAll(value, () => standIn).replaceAll(asPath, () => standIn);
  }
  return text;
}
