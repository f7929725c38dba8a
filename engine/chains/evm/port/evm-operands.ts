// What one transaction compared and verified, in the port's terms.
import { type Compared, NO_OPERANDS, type Operands } from "../../../contract/index.js";
import type { EvmChain } from "../evm-chain.js";
import { bytesOf, integerOf, WORD_DIGITS, wordOf } from "../hex.js";
import { type CallFrame, type RawComparison, readExecution } from "../sandbox/replies.js";

const ECRECOVER = `0x${"1".padStart(40, "0")}`;
const ADDRESSES = 2n ** 160n;
/** Few numbers are as large as an address. */
const LEAST_ADDRESS = 2n ** 128n;

/** A word has no type, so an equality comes once for each that it might have. */
function readingsOf({ left, right, test }: RawComparison): Compared[] {
  const isEquality = test === "equality";
  const readAs = (read: (word: bigint) => unknown): Compared => ({ left: read(left), right: read(right), isEquality });
  const numbers = readAs((word) => (test === "signed order" ? BigInt.asIntN(256, word) : word));
  if (!isEquality) return [numbers];
  const mayBeAddresses = left < ADDRESSES && right < ADDRESSES && (left > LEAST_ADDRESS || right > LEAST_ADDRESS);
  return [
    numbers,
    readAs((word) => bytesOf(wordOf(word))),
    ...(mayBeAddresses ? [readAs((word) => `0x${wordOf(word).slice(-40)}`)] : []),
  ];
}

function digestCheckIn({ to, input }: CallFrame): Operands["digests"] {
  if (to !== ECRECOVER || input.length !== 4 * WORD_DIGITS) return [];
  const v = integerOf(input.slice(WORD_DIGITS, 2 * WORD_DIGITS));
  const signature = Buffer.concat([bytesOf(input.slice(2 * WORD_DIGITS)), Buffer.of(Number(v % 256n))]);
  return [{ curve: "secp256k1", digest: bytesOf(input.slice(0, WORD_DIGITS)), signature }];
}

export function operandsOfLast(chain: EvmChain, calls: () => unknown): Operands {
  const last = chain.traceLast(calls);
  if (!last) return NO_OPERANDS;
  const { sent, trace } = last;
  let comparisons: Compared[] | undefined;
  return {
    ...NO_OPERANDS,
    get comparisons(): Compared[] {
      // Equal words show nothing that a call could change.
      return (comparisons ??= trace
        .comparisons()
        .filter(({ left, right }) => left !== right)
        .flatMap(readingsOf));
    },
    digests: readExecution(sent.receipt).frames.flatMap(digestCheckIn),
  };
}
