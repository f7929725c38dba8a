// VS Code reads icons in labels and command links in notifications. A user's text must stay text.
import * as vscode from "vscode";
import type { Fault } from "../engine/protocol/messages.js";
import { place, printable } from "../engine/wording/text.js";

export const label = (text: string): string => printable(text).replaceAll("$(", "\\$(");

const notice = (text: string): string => text.split("\n").map(printable).join(" ").replaceAll("](", "]\u200b(");

export const faultText = ({ message, location }: Fault): string =>
  [place(location), message.split("\n").map(printable).join("\n")].filter(Boolean).join(": ");

export const inform = (text: string): void => void vscode.window.showInformationMessage(notice(text));

export const warn = (text: string): void => void vscode.window.showWarningMessage(notice(text));

export function complain(error: unknown): void {
  void vscode.window.showErrorMessage(notice(`Squall: ${error instanceof Error ? error.message : String(error)}`));
}
