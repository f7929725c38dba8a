// The Wasm of a mock in TypeScript. Each function asks what to do, does it, and asks again with each call's result.
import compile from "watr/compile";
import type { FunctionEntry } from "../../spec/entries.js";
import { customSection } from "../../stand-in/module.js";

/** An answer is a list of actions. Each is a list of one of these and its operands. */
export const ACTIONS = {
  return: 0,
  fail: 1,
  call: 2,
  tryCall: 3,
  store: 4,
  requireAuth: 5,
  authorize: 6,
  emit: 7,
} as const;

const u32Val = (value: number): string => `(i64.const ${(BigInt(value) << 32n) | 4n})`;
const TEMPORARY = "(i64.const 0)";
const INSTANCE = "(i64.const 2)";
const MARK_KEY = u32Val(0);
const STORAGE_KEY = u32Val(1);

const operand = (at: number): string => `(call $item (local.get $action) ${u32Val(at)})`;
const on = (action: keyof typeof ACTIONS, code: string): string =>
  `(if (i64.eq (local.get $kind) ${u32Val(ACTIONS[action])}) (then ${code}))`;
const askAgainAfter = (call: string): string =>
  `(local.set $question (call $push (local.get $question) (call ${call} ${operand(1)} ${operand(2)} ${operand(3)}))) (br $ask)`;

const INTERPRETER = `
  (import "l" "_" (func $put (param i64 i64 i64) (result i64)))
  (import "l" "1" (func $get (param i64 i64) (result i64)))
  (import "v" "_" (func $list (result i64)))
  (import "v" "1" (func $item (param i64 i64) (result i64)))
  (import "v" "6" (func $push (param i64 i64) (result i64)))
  (import "b" "_" (func $serialize (param i64) (result i64)))
  (import "b" "e" (func $append (param i64 i64) (result i64)))
  (import "d" "_" (func $call (param i64 i64 i64) (result i64)))
  (import "d" "0" (func $try_call (param i64 i64 i64) (result i64)))
  (import "x" "1" (func $emit (param i64 i64) (result i64)))
  (import "x" "5" (func $fail (param i64) (result i64)))
  (import "a" "0" (func $require_auth (param i64) (result i64)))
  (import "a" "3" (func $authorize (param i64) (result i64)))
  (func (export "__constructor") (param $mark i64) (param $storage i64) (result i64)
    (drop (call $put ${MARK_KEY} (local.get $mark) ${INSTANCE}))
    (call $put ${STORAGE_KEY} (local.get $storage) ${INSTANCE}))
  ;; It consents to anything, so that a handler can list it among its signers.
  (func (export "__check_auth") (param i64 i64 i64) (result i64) (i64.const 2))
  (func $run (param $function i64) (param $args i64) (result i64)
    (local $question i64) (local $answer i64) (local $at i64) (local $action i64) (local $kind i64)
    (local.set $question
      (call $push (call $push (call $push (call $list) (local.get $function)) (local.get $args))
        (call $get ${STORAGE_KEY} ${INSTANCE})))
    (loop $ask
      (local.set $answer
        (call $get (call $append (call $get ${MARK_KEY} ${INSTANCE}) (call $serialize (local.get $question))) ${TEMPORARY}))
      (local.set $at ${u32Val(0)})
      (loop $act
        (local.set $action (call $item (local.get $answer) (local.get $at)))
        (local.set $at (i64.add (local.get $at) (i64.const ${1n << 32n})))
        (local.set $kind ${operand(0)})
        ${on("return", `(return ${operand(1)})`)}
        ${on("fail", `(drop (call $fail ${operand(1)}))`)}
        ${on("call", askAgainAfter("$call"))}
        ${on("tryCall", askAgainAfter("$try_call"))}
        ${on("store", `(drop (call $put ${STORAGE_KEY} ${operand(1)} ${INSTANCE}))`)}
        ${on("requireAuth", `(drop (call $require_auth ${operand(1)}))`)}
        ${on("authorize", `(drop (call $authorize ${operand(1)}))`)}
        ${on("emit", `(drop (call $emit ${operand(1)} ${operand(2)}))`)}
        (br $act)))
    (unreachable))
  ;; It asks for protocol 22, the first that has constructors.
  (@custom "contractenvmetav0" "\\00\\00\\00\\00\\00\\00\\00\\16\\00\\00\\00\\00")`;

function exported({ name, inputs }: FunctionEntry, index: number): string {
  const args = inputs.reduce((list, _, at) => `(call $push ${list} (local.get ${at}))`, "(call $list)");
  return `(func (export "${name}") ${"(param i64) ".repeat(inputs.length)}(result i64) (call $run ${u32Val(index)} ${args}))`;
}

/** The mock's name is in it, since a spec is filed under its code's hash. */
export const mockModule = (name: string, functions: readonly FunctionEntry[]): Buffer =>
  Buffer.concat([
    compile(`(module ${INTERPRETER} ${functions.map(exported).join("\n")})`) as Uint8Array,
    customSection("mock", Buffer.from(name)),
  ]);
