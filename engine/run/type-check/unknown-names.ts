// Text that a suite compares with the name of a handler, an event, an error or a function, and that names none.
import { quote } from "../../core/values/spell.js";
import type { ErrorTexts, NameKind } from "../../protocol/suite-types.js";
import type { NameUse, Slip } from "./messages.js";
import { nearMiss } from "./near-miss.js";

export interface KnownNames {
  readonly declared: Readonly<Record<NameKind, readonly string[]>>;
  /** What an event that no Wasm declares may be called. */
  readonly undeclaredEvents: readonly string[];
  /** Only where an error's name may be any text. */
  readonly errorTexts: ErrorTexts | undefined;
  readonly isAllCodeKnown: boolean;
}

const LACKS: Readonly<Record<NameKind, string>> = {
  handler: "the suite has no handler",
  event: "none of the suite's contracts publishes an event named",
  error: "none of the suite's contracts has an error",
  function: "none of the suite's contracts has a function",
};

/** The host's errors, numbered ones and those that share a code are spelled with marks, as is a deployment. */
const isPlainName = (name: string): boolean => /^\w+$/.test(name);

export function unknownNames(uses: readonly NameUse[], known: KnownNames): Slip[] {
  return uses.flatMap(({ location, kind, name, isShared }): Slip | [] => {
    const choices = known.declared[kind];
    const texts = kind === "error" ? known.errorTexts : undefined;
    const possible = [...choices, ...(kind === "event" ? known.undeclaredEvents : (texts?.possible ?? []))];
    const isAnyText = kind === "handler" || texts !== undefined;
    if (name === "" || possible.includes(name) || (!isAnyText && !isPlainName(name))) return [];
    const meant = nearMiss(name, [...possible, ...(texts?.likely.filter((it) => it !== name) ?? [])]);
    // The name may be right for another suite, for code that set-up never saw, or for a function of the host's.
    const isListComplete = !isShared && (kind === "handler" || (known.isAllCodeKnown && kind !== "function"));
    if (!isListComplete && meant === undefined) return [];
    // One line may serve a contract that declares `Transfer` and another that only publishes `transfer`.
    if (kind === "event" && uses.some((it) => it.name === meant && it.name.toLowerCase() === name.toLowerCase()))
      return [];
    const message = `${LACKS[kind]} ${quote(name)}, so this comparison can never match.`;
    const others = texts ? [] : choices;
    return { location, message, misspelt: { name, choices: meant === undefined ? others : [meant] } };
  });
}
