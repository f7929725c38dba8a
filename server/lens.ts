import type { CodeLens } from "vscode-languageserver";
import type { LensCommands, Range } from "../engine/protocol/editor.js";

export function lens<Name extends keyof LensCommands>(
  range: Range,
  title: string,
  command: Name,
  ...args: LensCommands[Name]
): CodeLens {
  return { range, command: { title, command, arguments: args } };
}
