import type { Violation } from "../../protocol/report.js";
import type { Suite } from "../suite/suite.js";
import { impactSourceOf } from "./exploits.js";

const INNERMOST_BRACKETS = /\([^()]*\)/g;
const WORD = /\w+(?:\.\w+)*/g;

function withoutBrackets(text: string): string {
  const shorter = text.replace(INNERMOST_BRACKETS, "");
  return shorter === text ? text : withoutBrackets(shorter);
}

/**
 * The wording of a violation's message, without the arguments, numbers and names that vary from case to case. One
 * invariant may have several things to complain of, and this tells them apart.
 */
export function messageShape({ source, message }: Violation, { invariants, stage }: Suite): string {
  // A ready-made check lists the stored keys that one case happened to change. A suite's own identifiers are its meaning.
  const isReadyMade = invariants.some(({ name, check }) => name === source && impactSourceOf(check));
  const varying = isReadyMade ? /[\dA-Z_.]|^(and|newcomer)$/ : /\d/;
  const words = withoutBrackets(message.split("\n")[0] ?? "").match(WORD) ?? [];
  return words
    .filter((word) => !varying.test(word) && !stage.chain.cast.has(word))
    .map((word) => word.replace(/s$/, ""))
    .join(" ");
}
