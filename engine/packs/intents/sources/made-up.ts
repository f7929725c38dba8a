// The values that the templates make up for an order.
import type { Form } from "../../../contract/index.js";

/** A hundred tokens of seven decimals. */
export const AMOUNT = 1_000_000_000n;
/** One of a coin, or of a token, that has eighteen decimals. */
export const WHOLE_COIN = 10n ** 18n;
/** Unlikely to be compared by chance, so that a comparison with one shows what it was taken for. */
export const MADE_UP_CHAINS = { own: 148_148, foreign: 8453 };
/** How many of a contract's constants and stored values are worth trying for one field. */
export const MOST_GUESSES = 12;
const USUAL_LENGTH = 32;

/** A value of the form that stands for this number, and for no other that is near. */
export function numbered(number: number, form: Form, text = `id${number}`): unknown {
  if (form.kind === "integer") return BigInt(number);
  if (form.kind === "text") return text;
  if (form.kind === "enum") return form.cases[number % form.cases.length];
  if (form.kind !== "bytes") return undefined;
  const bytes = Buffer.alloc(form.length ?? USUAL_LENGTH);
  const width = Math.min(bytes.length, 4);
  if (width > 0) bytes.writeUIntBE(number % 256 ** width, bytes.length - width, width);
  return bytes;
}

/** Its bytes are text, so that one hashlock fits whether the contract takes the secret as text, as bytes or as a word. */
export function secretOf(order: number, form: Form, word = "secret"): string | Buffer | bigint {
  const text = `the_${word}_of_order_${order}`.padEnd(USUAL_LENGTH, "_");
  if (form.kind === "integer") return BigInt(`0x${Buffer.from(text).toString("hex")}`);
  return form.kind === "text" ? text : Buffer.from(text);
}
