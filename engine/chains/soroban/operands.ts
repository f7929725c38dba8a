// What a contract compared, looked for and verified in one call, as sandbox/src/coverage/operands.rs writes it.
import type {
  Compared,
  DigestCheck,
  EntryLookup,
  MemberLookup,
  Operands,
  SignatureCheck,
} from "../../contract/operands.js";
import { toGap } from "../../core/time/gap.js";
import type { Stage } from "../../core/chain/stage.js";
import { rejectPromise, requireFunction } from "../../core/synchronous.js";
import type { Comparison } from "../../core/chain/tracer.js";
import { readAddress } from "./address.js";
import { addReadings, type Words, wordsOf } from "./comparisons.js";
import type { NativeSandbox } from "./sandbox/addon.js";
import { numberInVal, symbolInVal, valOfLetters } from "./sandbox/val.js";
import { XdrReader } from "./sandbox/xdr.js";
import { decodeValue } from "./spec/decode.js";

/** A kind, and two words. */
const RECORD_BYTES = 20;
const SYMBOLS = 7;
const OBJECTS = 8;
const FIRST_QUESTION = 9;
/** As sandbox/src/coverage/questions.rs orders them. */
const QUESTIONS = ["ed25519", "secp256k1", "secp256r1", "entry", "member", "clock", "auth"] as const;

function symbolsIn(first: bigint, second: bigint): Compared[] {
  const left = symbolInVal(first);
  const right = left === undefined ? undefined : symbolInVal(second);
  return right === undefined ? [] : [{ left, right, isEquality: true }];
}

/** The compiler bounds a `u32` inside its `Val`, by a constant whose lower half is all ones. */
function boundsIn({ left, right, bits, isEquality }: Words): Compared[] {
  const isBound = bits === 64 && !isEquality && BigInt.asIntN(32, right) === -1n && right !== -1n;
  const number = isBound ? numberInVal(left) : undefined;
  return number === undefined ? [] : [{ left: number, right: BigInt.asUintN(32, right >> 32n), isEquality }];
}

/** @param records Of words that were compared one after another. */
function readingsOf(records: Buffer): Compared[] {
  const run: Words[] = [];
  for (let at = 0; at < records.length; at += RECORD_BYTES)
    run.push(wordsOf(0, records.readUInt32BE(at), records.readBigInt64BE(at + 4), records.readBigInt64BE(at + 12)));
  return run.flatMap((words, at) => {
    const numbers: Comparison[] = [];
    addReadings(words, [run[at - 1], run[at + 1]], numbers);
    const symbols = words.bits === 64 && words.isEquality ? symbolsIn(words.left, words.right) : [];
    return [
      ...numbers.map(({ left, right, isEquality }) => ({ left, right, isEquality })),
      ...boundsIn(words),
      ...symbols,
    ];
  });
}

/** All of `Operands` but the comparisons. */
interface Questions {
  readonly signatures: SignatureCheck[];
  readonly digests: DigestCheck[];
  readonly entries: EntryLookup[];
  readonly members: MemberLookup[];
  readonly signers: string[];
  readsClock: boolean;
}

/** A contract may pass the host anything, so values of the wrong type are left out. */
function readQuestion(input: XdrReader, kind: number, into: Questions): void {
  const question = QUESTIONS[kind - FIRST_QUESTION];
  const first = decodeValue(input);
  const second = decodeValue(input);
  const contract = input.optional(() => readAddress(input)) ?? "";
  if (question === "clock") into.readsClock = true;
  else if (question === "entry") into.entries.push({ contract, key: first, isFound: second === true });
  else if (question === "auth" && typeof first === "string") into.signers.push(first);
  else if (question === "member" && (first instanceof Map || Array.isArray(first)))
    into.members.push({ collection: first, sought: second });
  if (!Buffer.isBuffer(first) || !Buffer.isBuffer(second)) return;
  if (question === "ed25519") into.signatures.push({ key: first, message: second });
  else if (question === "secp256k1") into.digests.push({ curve: question, digest: first, signature: second });
  else if (question === "secp256r1") into.digests.push({ curve: question, key: first, digest: second });
}

function readOperands(input: XdrReader): Operands {
  /** Reading the words takes longer than all the rest, and is often not wanted. */
  const parts: (() => Compared[])[] = [];
  const questions: Questions = {
    signatures: [],
    digests: [],
    entries: [],
    members: [],
    signers: [],
    readsClock: false,
  };
  const word = (): bigint => input.buffer.readBigInt64BE((input.offset += 8) - 8);
  const value = (): unknown => {
    const decoded = decodeValue(input);
    return typeof decoded === "number" ? BigInt(decoded) : decoded;
  };
  while (input.offset < input.buffer.length) {
    const { buffer, offset: start } = input;
    while (input.offset < buffer.length && buffer.readUInt32BE(input.offset) < SYMBOLS) input.offset += RECORD_BYTES;
    const end = input.offset;
    parts.push(() => readingsOf(buffer.subarray(start, end)));
    if (end === buffer.length) break;
    const kind = input.u32();
    const compared: Compared[] = [];
    if (kind === SYMBOLS) compared.push(...symbolsIn(valOfLetters(word()), valOfLetters(word())));
    else if (kind === OBJECTS) compared.push({ left: value(), right: value(), isEquality: true });
    else readQuestion(input, kind, questions);
    parts.push(() => compared);
  }
  let comparisons: Compared[] | undefined;
  return {
    get comparisons() {
      return (comparisons ??= parts.flatMap((read) => read()));
    },
    ...questions,
  };
}

export function operandsOf(sandbox: NativeSandbox, stage: Stage, calls: () => unknown): Operands {
  const what = "world.operandsOf";
  requireFunction(calls, what);
  let traced: Buffer;
  sandbox.beginWatch();
  try {
    stage.quietProbe(undefined, toGap(0, what), () => {
      stage.attempt(() => rejectPromise(calls(), `the function given to ${what}`));
    });
  } finally {
    traced = sandbox.endWatch();
  }
  return readOperands(new XdrReader(traced));
}
