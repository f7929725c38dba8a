// A contract's names and docs are text from a stranger. These keep them text in generated TypeScript.
import { isWord, quote } from "../../../core/values/spell.js";

const RESERVED = new Set(
  `any await bigint boolean break case catch class const continue debugger default delete do else enum eval export extends
   false finally for function if implements import in instanceof interface let never new null number object package
   private protected public return static string super switch symbol this throw true try typeof undefined unknown var
   void while with yield arguments`.split(/\s+/),
);

export { quote };

/** As the key of an object or a type. */
export const asKey = (name: string): string =>
  name === "__proto__" ? `[${quote(name)}]` : isWord(name) && name !== "new" ? name : quote(name);

export const asMember = (name: string): string => (isWord(name) ? `.${name}` : `[${quote(name)}]`);

/** An identifier made from `name` that is not among `taken`, to which it is added. */
export function claimIdentifier(name: string, taken: Set<string>, capital: boolean): string {
  const words = name.match(/[A-Za-z0-9]+/g) ?? [];
  const joined = words.map(
    (word, at) => (at > 0 || capital ? word.charAt(0).toUpperCase() : word.charAt(0).toLowerCase()) + word.slice(1),
  );
  let identifier = joined.join("").replace(/^(?=\d|$)/, "_");
  while (taken.has(identifier) || RESERVED.has(identifier)) identifier += "_";
  taken.add(identifier);
  return identifier;
}

/** The spec's JSON escapes the bytes of a doc that are not printable ASCII. */
export function asDocComment(doc: string, indent: string): string[] {
  const escapes: Record<string, string> = { n: "\n", t: " ", "\\": "\\" };
  const bytes = doc.replace(/\\(x..|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (escapes[code] ?? ""),
  );
  const lines = Buffer.from(bytes, "latin1").toString().trim().split("\n");
  const clean = lines.map((line) => line.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "").replaceAll("*/", "*\\/"));
  if (clean.length > 1)
    return [`${indent}/**`, ...clean.map((line) => `${indent} * ${line}`.trimEnd()), `${indent} */`];
  return clean[0] ? [`${indent}/** ${clean[0]} */`] : [];
}

export const asComment = (text: string): string => `// ${text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")}`;

export const LONGEST_LINE = 116;

/** On one line if they fit, and otherwise one to a line. */
export function bracketed(open: string, items: readonly string[], close: string): string[] {
  const line = items.length > 0 ? `${open} ${items.join(", ")} ${close}` : open + close;
  return line.length <= LONGEST_LINE ? [line] : [open, ...items.map((item) => `  ${item},`), close];
}
