// Why one frame failed.
import type { RefusalKind } from "../../../core/errors.js";
import { quote, spellFields } from "../../../core/values/spell.js";
import { AbiFunction, type ContractAbi } from "../abi/contract-abi.js";
import type { CodeBook } from "../code-book.js";
import { SELECTOR_DIGITS } from "../hex.js";
import type { EvmLimits, EvmOptions } from "../options.js";

export interface RevertReason {
  readonly kind: Exclude<RefusalKind, "unauthorized">;
  readonly name: string;
  /** What follows the function's name in a sentence. */
  readonly text: string;
}

export interface FailureRules {
  readonly limits: EvmLimits;
  readonly solidityPanics: NonNullable<EvmOptions["solidityPanics"]>;
}

export const OUT_OF_GAS = "OutOfGas";

/** The most characters of a contract's own text or data that go into a name or a message. */
const LONGEST_SHOWN = 400;

const ERROR = new AbiFunction({ type: "error", name: "Error", inputs: [{ type: "string" }] });
const PANIC = new AbiFunction({ type: "error", name: "Panic", inputs: [{ type: "uint256" }] });

/** The checks that Solidity adds, on which a contract may rely to refuse bad input. */
const CHECKED_PANICS = new Map<bigint, readonly [name: string, text: string]>([
  [0x11n, ["ArithmeticOverflow", "an overflow or underflow"]],
  [0x12n, ["DivisionByZero", "a division by zero"]],
  [0x21n, ["InvalidEnumValue", "a value outside its enum"]],
  [0x31n, ["PopOfEmptyArray", "a pop of an empty array"]],
  [0x32n, ["IndexOutOfBounds", "an index out of bounds"]],
  [0x41n, ["AllocationTooLarge", "too large an allocation"]],
]);

/** The halts that right code can meet. Any other means that the code is broken. */
const REFUSING_HALTS = new Map([
  ["OutOfFunds", "was sent more ether than its sender has"],
  ["OverflowPayment", "was sent more ether than a balance can hold"],
  ["CreateCollision", "was to be created where a contract already is"],
  ["CallTooDeep", "was called more than 1024 calls deep"],
  ["StateChangeDuringStaticCall", "tried to change the state in a static call"],
  ["CallNotAllowedInsideStatic", "tried to send ether in a static call"],
  ["PrecompileError", "was refused by a precompile"],
]);

/** The names that a suite is likeliest to compare with, besides a contract's own. */
export const BUILT_IN_ERRORS = [
  ...[...CHECKED_PANICS.values()].map(([name]) => name),
  ...REFUSING_HALTS.keys(),
  ...["AssertionFailed", "Revert", "Error", OUT_OF_GAS, "CodeTooLarge", "NoCode", "InvalidOpcode", "BadReturn"],
];

export function shortened(text: string): string {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).replace(/\p{Cs}$/u, "")}…` : text;
}

function reasonOfPanic(code: bigint, { solidityPanics }: FailureRules): RevertReason {
  const spelled = `Panic(0x${code.toString(16).padStart(2, "0")})`;
  if (code === 1n) return { kind: "panic", name: "AssertionFailed", text: `failed an assert: ${spelled}` };
  const [name, what] = CHECKED_PANICS.get(code) ?? [];
  if (name === undefined) return { kind: "panic", name: spelled, text: `panicked with ${spelled}` };
  const kind = solidityPanics === "all" ? "panic" : "contract_error";
  return { kind, name, text: `${kind === "panic" ? "panicked" : "refused"} with ${name}, ${what}: ${spelled}` };
}

/** @param likeliest The contracts whose errors are tried first. */
export function reasonOfRevert(
  data: string,
  book: CodeBook,
  likeliest: readonly (ContractAbi | undefined)[],
  rules: FailureRules,
): RevertReason {
  const kind = "contract_error";
  if (data === "") return { kind, name: "Revert", text: "reverted with no reason" };
  const selector = data.slice(0, SELECTOR_DIGITS);
  const error = [ERROR, PANIC].find((it) => it.selector === selector) ?? book.find("errors", data, likeliest);
  const args = error?.inputs.decodeRecord(data.slice(SELECTOR_DIGITS));
  if (!error || !args)
    return {
      kind,
      name: `0x${selector}`,
      text: `refused with an error that no ABI explains: ${shortened(`0x${data}`)}`,
    };
  if (error === PANIC) return reasonOfPanic(args.arg0 as bigint, rules);
  if (error !== ERROR)
    return { kind, name: error.name, text: `refused with ${error.name}(${shortened(spellFields(args))})` };
  const text = shortened(args.arg0 as string);
  return { kind, name: text || "Error", text: `refused with ${quote(text)}` };
}

/** @param halt revm's name for it. */
export function reasonOfHalt(halt: string, { limits }: FailureRules): RevertReason {
  const advice = "configure({ limits }) can raise it.";
  if (halt === OUT_OF_GAS || halt.endsWith("OOG"))
    return { kind: "over_limit", name: OUT_OF_GAS, text: `ran out of gas. The limit is ${limits.gas}, and ${advice}` };
  if (halt.endsWith("SizeLimit")) {
    const text = `has too much code. The limit is ${limits.codeBytes} bytes, and ${advice}`;
    return { kind: "over_limit", name: "CodeTooLarge", text };
  }
  const refusal = REFUSING_HALTS.get(halt);
  if (refusal !== undefined) return { kind: "contract_error", name: halt, text: refusal };
  if (halt === "NoCode") return { kind: "panic", name: halt, text: "was called, and there is no code at its address" };
  if (halt === "InvalidFEOpcode")
    return {
      kind: "panic",
      name: "InvalidOpcode",
      text: "reached INVALID, as a failed assert does before Solidity 0.8",
    };
  return { kind: "panic", name: halt, text: `halted with ${halt}` };
}
