// A check's evidence in words. None of it is printable yet.
import type { Doubt, Evidence } from "../protocol/report.js";
import { counted } from "./text.js";

export const noteText = (value: unknown): string =>
  value === undefined ? "" : typeof value === "string" ? value : JSON.stringify(value);

/** What was done, and what came of it. */
export function evidenceLine(evidence: Evidence): [deed: string, result: string] {
  if (evidence.kind === "note") return [evidence.title, noteText(evidence.value)];
  const { request, reply, fault = "no reply yet" } = evidence;
  const deed = `${request.method} ${request.url.replace(/^\w+:\/\/[^/]+/, "")}`;
  return [deed, reply ? `${reply.status} ${reply.body?.replace(/\s+/g, " ") ?? ""}` : fault];
}

/** Checks that are inconclusive for one reason are told of once. */
export function doubtMessages(doubts: readonly Doubt[]): string[] {
  const reasonOf = ({ kind, source = "", message }: Doubt): string | undefined =>
    kind === "check_undecided" ? message.slice(`check "${source}" is inconclusive: `.length) : undefined;
  return doubts.flatMap((doubt) => {
    const reason = reasonOf(doubt);
    const alike = reason === undefined ? [doubt] : doubts.filter((it) => reasonOf(it) === reason);
    if (alike[0] !== doubt) return [];
    return alike.length > 1 ? `${counted(alike.length, "check")} are inconclusive: ${reason ?? ""}` : doubt.message;
  });
}
