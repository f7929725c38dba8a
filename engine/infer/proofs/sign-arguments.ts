// Puts real signatures into a call's arguments, by probing what its contract is about to verify.
import type { CallRequest, WorldPort } from "../../contract/index.js";
import type { Fields } from "../../core/values/plain-data.js";
import { spell } from "../../core/values/spell.js";
import { signingKeys, withIndexes, withKeys, withRoom } from "./layouts.js";
import { signForKeys } from "./sign-for-keys.js";
import { signForRecovery } from "./sign-for-recovery.js";
import type { HeldKey } from "./signers.js";
import { Signing, type SigningOptions } from "./signing.js";
import { blankSignature, spelled, spellingsFor } from "./spellings.js";
import { type CallTrace, checksIn, endDifferently, furthestOf } from "./trace.js";

/** How many signatures to try for a contract whose keys are nowhere to be seen. */
const USUAL_COUNTS = [1, 2];
const MOST_LAYOUTS = 6;

export interface SignedArguments {
  readonly args: Fields;
  /** Whether the call then succeeds, if everyone who must authorise it does. */
  readonly isAccepted: boolean;
  /** Whether it comes as far as to verify a signature. */
  readonly isChecked: boolean;
}

/** Whatever signatures the arguments had are dropped. */
function signInPlace(signing: Signing, args: Fields): CallTrace {
  const blanks = signing.partsThat(signing.roles.isSignature, args).map((_, at) => blankSignature(signing, at));
  const tried: CallTrace[] = [];
  for (const spelling of spellingsFor(signing, args)) {
    const blank = signing.trace(spelled(signing, args, blanks, spelling));
    const recovers = blank.operands.digests.some(({ curve }) => curve === "secp256k1");
    const signed = recovers ? signForRecovery(signing, blank, spelling) : signForKeys(signing, blank);
    if (signed.refusal === undefined || endDifferently(signed, blank)) return signed;
    tried.push(signed);
  }
  return furthestOf(tried) as CallTrace;
}

/** Each differs more from the arguments as they were given. A later trace may show keys that the first did not. */
function* otherLayouts(signing: Signing, latest: CallTrace): Generator<Fields> {
  const { signers, request } = signing;
  const roomy = withRoom(signing, request.args);
  const keys = signingKeys(signing, roomy, latest);
  const canAllSign = keys.every(({ value }) => signers.ownerOf(value));
  yield canAllSign ? roomy : withKeys(signing, roomy, latest);

  const resized = (count: number, held?: readonly HeldKey[]): Fields =>
    withIndexes(signing, withKeys(signing, withRoom(signing, roomy, count), latest, held));
  const registered = signers.registered(request, latest);
  for (const held of registered) yield resized(held.length, held);
  // The caller's own choice of keys is a better guess than these.
  if (registered.length > 0 || (canAllSign && keys.length > 0)) return;
  for (const count of USUAL_COUNTS) yield resized(count);
}

function untriedLayout(signing: Signing, latest: CallTrace, tried: ReadonlyMap<string, CallTrace>): Fields | undefined {
  for (const layout of otherLayouts(signing, latest)) if (!tried.has(spell(layout))) return layout;
  return undefined;
}

/**
 * The arguments of the try that got furthest. Only signatures change, with their keys and what holds them, and the
 * ledger is left as it was. A function that takes no signature is not probed, and gives undefined.
 */
export function signArguments(
  port: WorldPort,
  request: CallRequest,
  options: SigningOptions = {},
): SignedArguments | undefined {
  const signing = Signing.of(port, request, options);
  if (!signing?.roles.takesSignatures || !signing.inputs.some(signing.roles.holdsSignature)) return undefined;

  const first = signInPlace(signing, request.args);
  const tried = new Map([[spell(request.args), first]]);
  let latest = first;
  while (latest.refusal !== undefined && !options.isInPlace && tried.size < MOST_LAYOUTS) {
    const layout = untriedLayout(signing, latest, tried);
    if (!layout) break;
    latest = signInPlace(signing, layout);
    tried.set(spell(layout), latest);
  }
  if (latest.refusal === undefined) return { args: latest.args, isAccepted: true, isChecked: checksIn(latest) > 0 };
  // A call that is refused before any check is refused for something else, which its caller is to mend.
  const furthest = furthestOf([...tried.values()].filter((trace) => checksIn(trace) > 0));
  return { args: (furthest ?? first).args, isAccepted: false, isChecked: furthest !== undefined };
}
