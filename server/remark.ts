// A diagnostic, with the file that it is for.
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import type { Site } from "../engine/protocol/editor.js";
import { uriOf } from "./paths.js";

export interface FileDiagnostic {
  readonly file: string;
  readonly diagnostic: Diagnostic;
}

interface Related {
  readonly site: Site;
  readonly text: string;
}

export const { Error: ERROR, Warning: WARNING } = DiagnosticSeverity;

export const OUTDATED = "The code has changed since. Fuzz again to see whether this still happens.";

export function remark(
  { file, range }: Site,
  severity: DiagnosticSeverity,
  code: string,
  message: string,
  related: readonly Related[] = [],
): FileDiagnostic {
  const relatedInformation = related.map(({ site, text }) => ({
    location: { uri: uriOf(site.file), range: site.range },
    message: text,
  }));
  return { file, diagnostic: { range, severity, code, source: "Squall", message, relatedInformation } };
}
