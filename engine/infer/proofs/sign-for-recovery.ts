// secp256k1, where the contract recovers a key from the signature, and so does not say whose it wants.
import { KEY_FORMATS, KEY_KINDS } from "../../contract/keys.js";
import { SIGNATURE_BYTES } from "./roles.js";
import type { Signing } from "./signing.js";
import { blankSignature, type SignatureSpelling, spelled } from "./spellings.js";
import { type CallTrace, endDifferently, furthestOf } from "./trace.js";

const KINDS = KEY_KINDS.filter((kind) => KEY_FORMATS[kind].curve === "secp256k1");
const MOST_GUESSES = 6;

/** Lists of holders, the likeliest first. The first of a list makes the first signature, and so on. */
function guessesAt(signing: Signing, trace: CallTrace, count: number): string[][] {
  const { signers, request } = signing;
  const registered = signers.registered(request, trace, "secp256k1");
  const named = signers.keysIn(trace.args, "secp256k1");
  const unseen = count > 1 ? KINDS.map((kind) => signers.first(count, kind)) : [];
  const lists = [named, ...registered, ...unseen].map((keys) => keys.map(({ holder }) => holder));
  const alone = count > 1 ? [] : [...lists.flat(), ...signers.holders].map((holder) => [holder]);
  const guesses = [...lists.map((list) => list.slice(0, count)), ...alone].filter((list) => list.length > 0);
  return [...new Map(guesses.map((list) => [list.join("\n"), list])).values()].slice(0, MOST_GUESSES);
}

/** A contract that stops at a bad signature shows the next digest only once that one is good. */
function signedBy(
  signing: Signing,
  holders: readonly string[],
  start: CallTrace,
  spelling: SignatureSpelling,
): CallTrace {
  const places = signing.partsThat(signing.roles.isSignature, start.args);
  let signatures = places.map((_, at) => blankSignature(signing, at));
  let digests: readonly Buffer[] = [];
  let trace = start;
  for (let round = 0; round < places.length && (round === 0 || trace.refusal !== undefined); round++) {
    const checks = trace.operands.digests.filter((check) => check.curve === "secp256k1");
    const last = checks.at(-1);
    if (!last) break;
    // Most contracts have one digest for all their signatures.
    const wanted = signatures.map(
      (own) => (checks.find(({ signature }) => signature.equals(own.subarray(0, SIGNATURE_BYTES))) ?? last).digest,
    );
    if (wanted.every((digest, at) => digests[at]?.equals(digest))) break;
    digests = wanted;
    signatures = wanted.map((digest, at) =>
      signing.signers.keys.sign(holders[at % holders.length] as string, "secp256k1", digest),
    );
    trace = signing.trace(spelled(signing, start.args, signatures, spelling));
  }
  return trace;
}

/** @param start With blank signatures. */
export function signForRecovery(signing: Signing, start: CallTrace, spelling: SignatureSpelling): CallTrace {
  const count = signing.partsThat(signing.roles.isSignature, start.args).length;
  const tried: CallTrace[] = [];
  for (const holders of guessesAt(signing, start, count)) {
    const trace = signedBy(signing, holders, start, spelling);
    // One of several signatures may have been right by chance, and so have changed the refusal.
    if (trace.refusal === undefined || (count === 1 && endDifferently(trace, start))) return trace;
    tried.push(trace);
  }
  return furthestOf(tried) ?? start;
}
