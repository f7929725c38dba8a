import { resolve } from "node:path";
import { URI } from "vscode-uri";

/** The one spelling of an absolute path in the editor. On Windows, Node and VS Code disagree on a drive letter's case. */
export const normalPath = (...parts: string[]): string => URI.file(resolve(...parts)).fsPath;

export const pathOf = (uri: string): string => URI.parse(uri).fsPath;

export const uriOf = (path: string): string => URI.file(path).toString();

export { isEvmCode, isReproFile, isSuiteFile } from "../engine/protocol/file-names.js";
