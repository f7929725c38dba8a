// The Wasm files that some Rust names, as `contractimport!` and `include_bytes!` do.
import type { TokenTree } from "./token-trees.js";

export interface WasmMention {
  readonly path: string;
  /** The folder from which the path starts: that of the file, or that of its crate's manifest. */
  readonly from: "file" | "crate";
}

/** Any string will do, since projects wrap `contractimport!` in macros of their own. */
export function wasmMentionsIn(trees: readonly TokenTree[]): WasmMention[] {
  const mentions: WasmMention[] = [];
  const lists = [{ list: trees, macro: "" }];
  for (const { list, macro } of lists) {
    for (const [at, { text, inner }] of list.entries()) {
      if (inner) lists.push({ list: inner, macro: list[at - 2]?.text ?? "" });
      if (!/\.wasm"#*$/i.test(text)) continue;
      const path = text.slice(text.indexOf('"') + 1, text.lastIndexOf('"')).replace(/\\+/g, "/");
      // What `concat!` puts before it is all but always the manifest's folder.
      if (macro === "concat") mentions.push({ path: `./${path}`, from: "crate" });
      else mentions.push({ path, from: macro === "include_bytes" ? "file" : "crate" });
    }
  }
  return mentions;
}
