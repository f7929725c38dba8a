// Tokens, nested by their brackets. Where the brackets do not match, as while someone types, indentation decides.
import { type RustToken, tokensOf } from "./tokens.js";

/** An opening bracket has what it encloses as `inner`. Closing brackets are left out. */
export interface TokenTree extends RustToken {
  readonly inner?: TokenTree[];
}

interface OpenBracket {
  readonly tree: Required<TokenTree>;
  /** That of its line. */
  readonly indentation: number;
}

const CLOSING = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

const isClosing = (text: string): boolean => text === ")" || text === "]" || text === "}";

function isBalanced(tokens: readonly RustToken[]): boolean {
  const expected: string[] = [];
  for (const { text } of tokens) {
    const closing = CLOSING.get(text);
    if (closing !== undefined) expected.push(closing);
    else if (isClosing(text) && expected.pop() !== text) return false;
  }
  return expected.length === 0;
}

/** @param byIndentation A bracket then ends on its own line, or else before the next line that is no further in. */
function nested(tokens: readonly RustToken[], byIndentation: boolean): TokenTree[] {
  const top: TokenTree[] = [];
  const open: OpenBracket[] = [];
  let line = -1;
  let indentation = 0;
  for (const token of tokens) {
    if (token.line !== line) {
      line = token.line;
      indentation = token.character;
      while (byIndentation && (open.at(-1)?.indentation ?? -1) >= indentation) open.pop();
    }
    const enclosing = open.at(-1)?.tree;
    if (isClosing(token.text)) {
      if (!byIndentation || (enclosing?.line === line && CLOSING.get(enclosing.text) === token.text)) open.pop();
    } else if (CLOSING.has(token.text)) {
      const tree = { ...token, inner: [] };
      (enclosing?.inner ?? top).push(tree);
      open.push({ tree, indentation });
    } else (enclosing?.inner ?? top).push(token);
  }
  return top;
}

export function tokenTreesOf(text: string): TokenTree[] {
  const tokens = tokensOf(text);
  return isBalanced(tokens) ? nested(tokens, false) : nested(tokensOf(text, true), true);
}
