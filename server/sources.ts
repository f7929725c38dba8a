// The text of files: the editor's where one is open, and otherwise the disk's.
import { readFileSync, statSync } from "node:fs";
import ts from "typescript";
import type { Anchor, Site } from "../engine/protocol/editor.js";
import { linesOf, relocate } from "./anchor.js";

/** A larger one is generated or no source at all, and reading it would hold up every request. */
export const LARGEST_SOURCE = 2 << 20;

export function readFromDisk(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SOURCE ? new TextDecoder().decode(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

export class Sources {
  /** The text of each open document. */
  readonly open = new Map<string, string>();
  private readonly parsed = new Map<string, ts.SourceFile>();

  text(path: string): string | undefined {
    const text = this.open.get(path) ?? readFromDisk(path);
    return text === undefined || text.length > LARGEST_SOURCE ? undefined : text;
  }

  readonly syntax = (path: string): ts.SourceFile | undefined => {
    const text = this.text(path);
    const known = this.parsed.get(path);
    if (known?.text === text) return known;
    this.parsed.delete(path);
    if (text === undefined) return undefined;
    const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
    const source = ts.createSourceFile(path, text, options, true, ts.ScriptKind.TS);
    // The compiler would spell it with forward slashes.
    source.fileName = path;
    this.parsed.set(path, source);
    return source;
  };

  locate(anchor: Anchor): Site {
    return relocate(anchor, this.text(anchor.file) ?? "");
  }

  stillHas({ file, text }: Anchor): boolean {
    return linesOf(this.text(file) ?? "").some((line) => line.trim() === text);
  }
}
