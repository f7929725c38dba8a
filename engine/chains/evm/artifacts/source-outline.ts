// What must be known of a Solidity file before a compiler is chosen. It takes any text, and the compiler judges it.

export interface SourceImport {
  readonly path: string;
  /** Where its quoted path begins and ends in the text. */
  readonly start: number;
  readonly end: number;
}

export interface VersionPragma {
  /** What follows `pragma solidity`. */
  readonly range: string;
  readonly start: number;
}

export type ContractKind = "contract" | "abstract contract" | "interface" | "library";

export interface SourceOutline {
  readonly imports: readonly SourceImport[];
  readonly pragmas: readonly VersionPragma[];
  readonly contracts: ReadonlyMap<string, ContractKind>;
}

const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const STRING = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?`;
const TOKEN = new RegExp(String.raw`(${COMMENT})|${STRING}|[\w$]+|[;{}]`, "g");

export function outlineOfSource(text: string): SourceOutline {
  const imports: SourceImport[] = [];
  const pragmas: VersionPragma[] = [];
  const contracts = new Map<string, ContractKind>();
  let depth = 0;
  let isInImport = false;
  let rangeStart: number | undefined;
  let last = "";
  let beforeLast = "";
  for (const { 0: token, 1: comment, index } of text.matchAll(TOKEN)) {
    if (comment !== undefined) continue;
    if (token === "{") depth++;
    else if (token === "}") depth = Math.max(0, depth - 1);
    if (depth > 0) continue;

    if (token === ";") {
      if (rangeStart !== undefined) {
        const range = text.slice(rangeStart, index).replace(new RegExp(COMMENT, "g"), " ").trim();
        pragmas.push({ range, start: rangeStart });
      }
      rangeStart = undefined;
      isInImport = false;
    } else if (token === "import") {
      isInImport = true;
    } else if (isInImport && /^(["']).*\1$/.test(token)) {
      imports.push({ path: token.slice(1, -1), start: index, end: index + token.length });
      isInImport = false;
    } else if (last === "pragma" && token === "solidity") {
      rangeStart = index + token.length;
    } else if (last === "contract") {
      contracts.set(token, beforeLast === "abstract" ? "abstract contract" : "contract");
    } else if (last === "interface" || last === "library") {
      contracts.set(token, last);
    }
    beforeLast = last;
    last = token;
  }
  return { imports, pragmas, contracts };
}
