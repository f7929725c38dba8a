// What a stand-in answers, and what it was asked. mocks/evm/StandIn.sol is the other end.
import type { StandInCall } from "../../../contract/index.js";
import { isRecord } from "../../../core/values/plain-data.js";
import { says } from "../../../infer/words/says.js";
import type { AbiType } from "../abi/abi-type.js";
import type { AbiFunction, ContractAbi } from "../abi/contract-abi.js";
import { encodeWord } from "../abi/words.js";
import { isWordType } from "../abi/abi-type.js";
import type { EvmChain } from "../evm-chain.js";
import { bytesOf, integerOf, keccakOf, MAX_WORD, SELECTOR_DIGITS, WORD_DIGITS } from "../hex.js";
import { PushedWords } from "../pushed-words.js";
import type { CallFrame } from "../sandbox/replies.js";

const THIS_CHAIN = MAX_WORD;
const DECIMALS = 6n;
/** For code that has no source to name what it calls. */
const CHAIN_GETTERS = ["chainId", "getChainId", "localChainId", "localDomain", "domain", "eid"];

interface StandInParties {
  readonly own: string;
  readonly token: string;
}

/** Zero is what it answers anyway. */
function answerTo({ name, outputs: { fields } }: AbiFunction, { own, token }: StandInParties): bigint {
  const kind = fields.length === 1 ? fields[0]?.type.kind : undefined;
  if (kind === "bool") return says(name, "flag that blocks", "flag of a past use") ? 0n : 1n;
  if (kind === "address") return BigInt(says(name, "token", "wrapped coin") ? token : own);
  if (kind !== "integer") return 0n;
  if (says(name, "chain")) return THIS_CHAIN;
  return says(name, "decimals") ? DECIMALS : 0n;
}

/**
 * By selector, for the functions that the callers' code mentions.
 * @param declared The interfaces in the callers' sources.
 */
export function standInAnswers(
  callers: readonly ContractAbi[],
  declared: readonly ContractAbi[],
  parties: StandInParties,
): Map<bigint, bigint> {
  const pushed = new PushedWords(callers.map(({ compiled }) => bytesOf(compiled.deployedCode.slice(2))));
  const getters = CHAIN_GETTERS.map((name) => keccakOf(Buffer.from(`${name}()`)).slice(0, SELECTOR_DIGITS));
  const answers = [
    ...getters.map((selector) => [selector, THIS_CHAIN] as const),
    ...declared.flatMap(({ functions }) => functions.map((it) => [it.selector, answerTo(it, parties)] as const)),
  ];
  const needed = answers.filter(([selector, answer]) => answer !== 0n && pushed.has(bytesOf(selector)));
  return new Map(needed.map(([selector, answer]) => [integerOf(selector), answer]));
}

function wordsIn(value: unknown, type: AbiType): bigint[] {
  if (isWordType(type)) return [integerOf(encodeWord(value, type) ?? "0")];
  if (type.kind === "array" && Array.isArray(value)) return value.flatMap((item) => wordsIn(item, type.item));
  if (type.kind !== "struct" || !isRecord(value)) return [];
  return type.fields.flatMap((field) => wordsIn(value[field.name], field.type));
}

export function standInCallsIn(
  frames: readonly CallFrame[],
  { standIns, codeBook, nameBook }: EvmChain,
): StandInCall[] {
  return frames
    .filter(({ to, input }) => standIns.has(to) && input !== "")
    .map(({ to, input }) => {
      const called = codeBook.find("functions", input, []);
      const data = input.slice(SELECTOR_DIGITS);
      const values = called?.inputs.decode(data);
      // With no ABI, nothing tells a message's words from an argument's.
      const words = values
        ? (called?.inputs.fields ?? []).flatMap(({ type }, at) => wordsIn(values[at], type))
        : (data.match(new RegExp(`.{${WORD_DIGITS}}`, "g")) ?? []).map(integerOf);
      return {
        name: `${nameBook.names.get(to) ?? to}.${called?.name ?? `0x${input.slice(0, SELECTOR_DIGITS)}`}`,
        words,
      };
    });
}
