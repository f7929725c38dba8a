// Goes by the tokens before the cursor, since the line that is being typed seldom parses.
import {
  type CompletionItem,
  CompletionItemKind as Kind,
  InsertTextFormat,
  type Position,
} from "vscode-languageserver";
import { quote, spellKey, spellName } from "../../engine/core/values/spell.js";
import { OUTCOME_KINDS } from "../../engine/protocol/report.js";
import { SET_UP_FORMS, SET_UP_VERBS } from "../../engine/repro/parse-set-up.js";
import { LINE_KEYWORDS } from "../../engine/repro/parse.js";
import { bareName } from "../../engine/repro/print.js";
import { declarationsOf, DECLARING_VERBS } from "../../engine/repro/read-plan.js";
import { REPRO_VERSION } from "../../engine/repro/syntax.js";
import { type SyntaxToken, tokenize } from "../../engine/repro/tokens.js";
import { pathFrom, type ReproFile } from "../../engine/run/repro/repro-file.js";
import type { HandlerOutline, SuiteOutline } from "../discovery/outline.js";
import type { Workspace } from "../workspace.js";
import { compare, positionOf, rangeOf } from "./spans.js";

const SETTINGS = new Map([
  ["auth", ["strict", "mock", "real"]],
  ["ttl", ["mainnet", "testnet"]],
  ["credentials", ["address_v2", "address"]],
  ["others", []],
  ["pack", ["intents"]],
  ["contracts", []],
  ["fork", ["true"]],
  ["upgrade", []],
]);

/** The version has its own place, only `--confirm` can write a confirmation, and a suite has a set-up of its own. */
const TYPED_KEYWORDS = LINE_KEYWORDS.filter((keyword) => !["squall", "confirmed", "setup"].includes(keyword));

const items = (kind: Kind, labels: readonly string[]): CompletionItem[] =>
  [...new Set(labels)].map((label) => ({ label, kind }));

const spells = (token: SyntaxToken | undefined, name: string): boolean =>
  token !== undefined && [name, quote(name), `@${quote(name)}`].includes(token.text);

/** The tokens of the statement so far, and the brackets that are open. */
function statementOf(before: readonly SyntaxToken[]): { tokens: SyntaxToken[]; open: string[] } {
  let tokens = [] as SyntaxToken[];
  let open = [] as string[];
  before.forEach((token, at) => {
    // An earlier line may have left a bracket open by mistake.
    const startsAnew = before[at + 3]?.text === "(" || ["wait", "setup"].includes(before[at + 1]?.text ?? "");
    if (token.kind === "newline" && (open.length === 0 || startsAnew)) {
      tokens = [];
      open = [];
    }
    if (token.kind === "newline" || token.kind === "comment") return;
    tokens.push(token);
    if ("([{".includes(token.text)) open.push(token.text);
    else if (")]}".includes(token.text)) open.pop();
  });
  return { tokens, open };
}

function castOf(suite: SuiteOutline | undefined, only?: "actor"): string[] {
  const known = suite?.cast.filter(({ kind }) => (only ?? kind) === kind).map(({ name }) => name) ?? [];
  const ran = suite?.lastRun?.[only ? "actors" : "names"] ?? [];
  return [...known, ...ran].map(spellName);
}

function callItem({ name, args }: HandlerOutline, hasBrackets: boolean): CompletionItem {
  const literal = (text: string): string => text.replace(/[$}\\]/g, "\\$&");
  const { names } = args();
  const fields = names.map((it, at) => `${literal(spellKey(it))}: $${at + 1}`);
  return {
    label: spellName(name),
    labelDetails: { detail: `(${names.join(", ")})` },
    kind: Kind.Method,
    insertText: literal(spellName(name)) + (hasBrackets ? "" : `(${fields.join(", ")})`),
    insertTextFormat: InsertTextFormat.Snippet,
  };
}

function inCall(
  tokens: SyntaxToken[],
  open: string[],
  after: SyntaxToken[],
  suite: SuiteOutline | undefined,
): CompletionItem[] {
  const [actor, called] = tokens;
  const last = tokens.at(-1)?.text ?? "";
  const handlers = suite?.handlers ?? [];
  if (!called) {
    const mayTake = ({ actors }: HandlerOutline): boolean =>
      !actors.isComplete || actors.names.some((name) => spells(actor, name));
    return (handlers.some(mayTake) ? handlers.filter(mayTake) : handlers).map((it) =>
      callItem(it, after[0]?.text === "("),
    );
  }
  if (open.length === 0) return last === "->" ? items(Kind.EnumMember, OUTCOME_KINDS) : [];
  if (open.length === 1 && "(,".includes(last)) {
    const all = [...tokens, ...after];
    const isGiven = (name: string): boolean => all.some((it, at) => spells(it, name) && all[at + 1]?.text === ":");
    const names = handlers.find(({ name }) => spells(called, name))?.args().names ?? [];
    return names
      .filter((name) => !isGiven(name))
      .map(spellKey)
      .map((label) => ({ label, kind: Kind.Field, insertText: after[0]?.text === ":" ? label : `${label}: ` }));
  }
  const wantsValue = [":", "=>", "["].includes(last) || (last === "," && open.at(-1) === "[");
  return wantsValue ? [...items(Kind.Variable, castOf(suite)), ...items(Kind.Keyword, ["none", "true", "false"])] : [];
}

const unitsOf = (suite: SuiteOutline | undefined): CompletionItem[] =>
  items(Kind.Unit, [suite?.chain === "evm" ? "blocks" : "ledgers", "days", "hours", "minutes", "seconds"]);

function inSetUp(words: readonly string[], open: readonly string[], { repro }: ReproFile): CompletionItem[] {
  const [, verb] = words;
  if (verb === undefined) return items(Kind.Keyword, SET_UP_VERBS);
  if (verb === "wait") return words.length > 2 ? unitsOf(undefined) : [];
  const last = words.at(-1) ?? "";
  const wantsSubject = words.length === 2 && !DECLARING_VERBS.includes(verb);
  const wantsValue = [":", "=>", "["].includes(last) || (last === "," && open.at(-1) === "[");
  if (wantsSubject || wantsValue) return items(Kind.Variable, [...declarationsOf(repro).keys()].map(spellName));
  const form = SET_UP_FORMS.get(verb);
  const wantsClause = open.length === 0 && (last === ")" || (form?.takes === "nothing" && words.length === 3));
  return wantsClause ? items(Kind.Keyword, form?.clauses ?? []) : [];
}

function inAccept(words: readonly string[], { repro }: ReproFile, suite: SuiteOutline | undefined): CompletionItem[] {
  if (words.length === 1) {
    const declared = suite ? [...suite.invariants, ...suite.handlers].map(({ name }) => name) : [];
    return items(Kind.Constant, [...repro.found.map(({ text }) => text), ...declared].map(bareName));
  }
  if (words.length === 2) return items(Kind.Keyword, ["because", "up to"]);
  return words.length === 5 && words[2] === "up" ? items(Kind.Keyword, ["because"]) : [];
}

function candidates(path: string, before: SyntaxToken[], after: SyntaxToken[], workspace: Workspace): CompletionItem[] {
  const { tokens, open } = statementOf(before);
  const file = workspace.repro(path);
  const suite = workspace.suiteOf(file);
  const words = tokens.map(({ text }) => text);
  switch (words[0]) {
    case undefined:
      if (before.every(({ kind }) => kind === "newline" || kind === "comment"))
        return items(Kind.Keyword, [`squall ${REPRO_VERSION}`]);
      if (file.target && file.target.kind !== "suite") {
        const actors = file.target.plan?.actors.map(({ name }) => spellName(name)) ?? [];
        return [...items(Kind.Variable, actors), ...items(Kind.Keyword, [...TYPED_KEYWORDS, "setup"])];
      }
      return [...items(Kind.Variable, castOf(suite, "actor")), ...items(Kind.Keyword, TYPED_KEYWORDS)];
    case "suite": {
      const lines = workspace.allOutlines.flatMap(({ file, suites }) =>
        suites.map(({ name }) => `${quote(name)} from ${quote(pathFrom(path, file))}`),
      );
      return words.length === 1 ? items(Kind.Module, lines) : [];
    }
    case "with":
      if (words.at(-1) === ":") return items(Kind.EnumMember, SETTINGS.get(words.at(-2) ?? "") ?? []);
      // All of them are Soroban's.
      return open.length > 0 || suite?.chain === "evm" ? [] : items(Kind.Field, [...SETTINGS.keys()]);
    case "found":
    case "expect": {
      if (words.length === 1)
        return items(Kind.Keyword, words[0] === "found" ? ["violation", "warning"] : ["violation"]);
      const sources = words.length === 2 && words[1] !== "on" && suite ? [...suite.invariants, ...suite.handlers] : [];
      return items(
        Kind.Constant,
        sources.map(({ name }) => bareName(name)),
      );
    }
    case "accept":
      // It is also a name that an actor may have.
      if (words[2] === "(" || castOf(suite, "actor").includes("accept")) return inCall(tokens, open, after, suite);
      return inAccept(words, file, suite);
    case "wait":
      return words.length > 1 ? unitsOf(suite) : [];
    case "setup":
      // It is also a name that an actor may have.
      if (words[2] === "(" || castOf(suite, "actor").includes("setup")) return inCall(tokens, open, after, suite);
      return inSetUp(words, open, file);
    default:
      return inCall(tokens, open, after, suite);
  }
}

export function complete(path: string, position: Position, workspace: Workspace): CompletionItem[] {
  const all = tokenize(workspace.sources.text(path) ?? "");
  const before = all.filter(({ start }) => compare(start, position) < 0);
  const last = before.at(-1);
  const touched = last && compare(last.end, position) >= 0 ? last : undefined;
  if (touched?.kind === "comment" || touched?.kind === "number") return [];
  const after = all.slice(before.length).filter(({ start }) => start.line === position.line + 1);
  const typed = touched?.kind === "word" || touched?.kind === "string" ? before.pop() : undefined;
  const insert = { start: typed ? positionOf(typed.start) : position, end: position };
  const range = typed ? rangeOf(typed) : insert;
  return candidates(path, before, after, workspace).map(({ insertText, ...item }) => ({
    ...item,
    textEdit: { range, newText: insertText ?? item.label },
  }));
}
