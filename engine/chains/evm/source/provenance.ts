// What is known of a value from the source alone: where it came from, and what its being true or false shows.
import type { AuthorityGate } from "../../../contract/index.js";

/**
 * sender, signer: who called, and whose signature was recovered.
 * stored: a variable or a constant that no argument chooses.
 * member: what is stored under the sender or the signer.
 * record: what is stored under an argument, as an order's own solver is.
 */
type Origin = "sender" | "signer" | "self" | "coin" | "zero" | "literal" | "stored" | "member" | "record";

export interface Gate extends AuthorityGate {
  /** For a role: the variable that holds it. */
  readonly variable?: string | undefined;
}

export interface Provenance {
  readonly origin?: Origin;
  /** The variable that it is in. */
  readonly variable?: string | undefined;
  /** For an argument or a part of one. */
  readonly path?: string;
  readonly whenTrue?: Gate | undefined;
  readonly whenFalse?: Gate | undefined;
  /** For a tuple. */
  readonly items?: readonly Provenance[];
}

export const UNKNOWN: Provenance = {};

export const isInStorage = ({ origin }: Provenance): boolean =>
  origin === "stored" || origin === "member" || origin === "record";

export const negated = ({ whenTrue, whenFalse }: Provenance): Provenance => ({
  whenTrue: whenFalse,
  whenFalse: whenTrue,
});

export const signedBy = (variable = "a stored key"): Gate => ({
  kind: "signature",
  text: `it needs a signature by ${variable}`,
});

export function indexed(base: Provenance, index: Provenance): Provenance {
  const { variable, path, origin } = base;
  if (path !== undefined) return { path: `${path}.0` };
  if (origin !== "stored") return isInStorage(base) ? base : UNKNOWN;
  if (index.origin === "signer")
    return { origin: "member", variable, whenTrue: signedBy(`one of ${variable ?? "some keys"}`) };
  if (index.origin === "sender")
    return {
      origin: "member",
      variable,
      whenTrue: { kind: "role", text: `the caller must be in ${variable ?? "a list"}`, variable },
    };
  const isFixed = index.origin === "stored" || index.origin === "literal" || index.origin === "zero";
  return { origin: isFixed ? "stored" : "record", variable };
}

function equated(one: Provenance, other: Provenance): Provenance | undefined {
  if (other.origin === "stored" && one.origin === "sender")
    return { whenTrue: { kind: "address", text: `the caller must be ${other.variable ?? "a stored address"}` } };
  if (other.origin === "stored" && one.origin === "signer") return { whenTrue: signedBy(other.variable) };
  if (!one.whenTrue) return undefined;
  return other.origin === "zero" ? { whenFalse: one.whenTrue } : { whenTrue: one.whenTrue };
}

export function combined(operator: string, left: Provenance, right: Provenance): Provenance {
  switch (operator) {
    case "&&":
      return { whenTrue: left.whenTrue ?? right.whenTrue, whenFalse: left.whenFalse && right.whenFalse };
    case "||":
      return { whenTrue: left.whenTrue && right.whenTrue, whenFalse: left.whenFalse ?? right.whenFalse };
    case "==":
      return equated(left, right) ?? equated(right, left) ?? UNKNOWN;
    case "!=":
      return negated(combined("==", left, right));
    case ">":
      // To hold more than an amount is a matter of funds, and not of a role.
      return right.origin === "zero" ? { whenTrue: left.whenTrue } : UNKNOWN;
    case "&":
      return [left, right].find(({ origin }) => origin === "member") ?? UNKNOWN;
    default:
      return UNKNOWN;
  }
}

/** Of a function that returns in several places. One that returns zero or false there says nothing against the others. */
export function merged(returns: readonly Provenance[]): Provenance {
  const [first = returns[0] ?? UNKNOWN, ...rest] = returns.filter(({ origin }) => origin !== "zero");
  const agrees = (other: Provenance): boolean =>
    other.origin === first.origin && other.path === first.path && Boolean(other.whenTrue) === Boolean(first.whenTrue);
  // A forwarder's suffix is the sender too.
  return rest.every(agrees) ? first : (returns.find(({ origin }) => origin === "sender") ?? UNKNOWN);
}
