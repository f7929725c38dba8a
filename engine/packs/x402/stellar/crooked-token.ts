// A token that keeps no balances, and whose events tell of other transfers than the one that was asked for.
import compile from "watr/compile";

const SYMBOL_LETTERS = " _0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/** The host's tags for a short symbol, a small i128 and nothing. */
const SYMBOL_TAG = 14n;
const I128_TAG = 11n;
const VOID = 2n;

const TRANSFER =
  ("transfer".split("").reduce((bits, it) => (bits << 6n) | BigInt(SYMBOL_LETTERS.indexOf(it)), 0n) << 8n) | SYMBOL_TAG;
const TO = "(local.get $to)";
const AMOUNT = "(local.get $amount)";
const ONE = `(i64.const ${(1n << 8n) | I128_TAG})`;

const event = (to: string, amount: string): string =>
  `(drop (call $emit (call $push (call $push (call $push (call $list) (i64.const ${TRANSFER})) (local.get $from)) ${to}) ${amount}))`;

const EVENTS = {
  silent: "",
  short: event(TO, ONE),
  skimming: event(TO, AMOUNT) + event("(call $itself)", AMOUNT),
};

export type TokenFault = keyof typeof EVENTS;

export const crookedToken = (kind: TokenFault): Uint8Array =>
  compile(`(module
    (import "a" "0" (func $require_auth (param i64) (result i64)))
    (import "x" "1" (func $emit (param i64 i64) (result i64)))
    (import "x" "7" (func $itself (result i64)))
    (import "v" "_" (func $list (result i64)))
    (import "v" "6" (func $push (param i64 i64) (result i64)))
    (func (export "transfer") (param $from i64) (param $to i64) (param $amount i64) (result i64)
      (drop (call $require_auth (local.get $from)))
      ${EVENTS[kind]}
      (i64.const ${VOID}))
    ;; It asks for protocol 22.
    (@custom "contractenvmetav0" "\\00\\00\\00\\00\\00\\00\\00\\16\\00\\00\\00\\00"))`) as Uint8Array;
