// The sandbox as a Wasm module, with the interface of the addon. sandbox/src/binding is its other end.
import { readFileSync, writeSync } from "node:fs";
import { Decoder, Encoder, ExtensionCodec } from "@msgpack/msgpack";
import { messageOf } from "../../../core/errors.js";
import type { Addon, NativeSandbox } from "./addon.js";

type PortableCall = (...args: unknown[]) => unknown;
type Exports = Readonly<Record<string, (number?: number) => number>> & { readonly memory: WebAssembly.Memory };

const CLASSES = ["NativeSandbox", "NativeSnapshot"] as const;

const aligned = (bytes: Uint8Array): ArrayBuffer => Uint8Array.from(bytes).buffer;

const extensionCodec = new ExtensionCodec();
extensionCodec.register({
  type: 0,
  encode: (value) => (typeof value === "bigint" ? new Uint8Array(BigUint64Array.of(value).buffer) : null),
  decode: (bytes) => new BigUint64Array(aligned(bytes))[0],
});
extensionCodec.register({ type: 1, encode: () => null, decode: (bytes) => new Uint32Array(aligned(bytes)) });
extensionCodec.register({ type: 2, encode: () => null, decode: (bytes) => new BigInt64Array(aligned(bytes)) });

/** As the addon does. A suite could catch an error, and would go on with a sandbox that had stopped halfway. */
function abort(message: string): never {
  writeSync(2, `${message}\n`);
  process.abort();
}

/** Gives its exports, as functions of JavaScript values. */
function instantiate(file: string): { readonly calls: Map<string, PortableCall>; readonly exports: Exports } {
  const module = new WebAssembly.Module(readFileSync(file));
  const bytesAt = (address: number, length: number): Buffer =>
    Buffer.from(exports.memory.buffer, address >>> 0, length);
  const imports: Record<string, Record<string, (address: number, length: number) => never>> = {};
  // The host links in a source of real randomness, and never uses it.
  for (const { module: from, name } of WebAssembly.Module.imports(module))
    (imports[from] ??= {})[name] = () => abort(`the sandbox called ${name}`);
  imports.squall = { panicked: (address, length) => abort(bytesAt(address, length).toString()) };
  const exports = new WebAssembly.Instance(module, imports).exports as Exports;
  const enter = (name: string, number?: number): number => {
    try {
      return exports[name]?.(number) as number;
    } catch (trap) {
      return abort(`the sandbox stopped in ${name}: ${messageOf(trap)}`);
    }
  };
  const encoder = new Encoder({ extensionCodec, ignoreUndefined: true });
  const decoder = new Decoder({ extensionCodec });
  const call = (name: string, args: unknown[]): unknown => {
    const encoded = encoder.encodeSharedRef(args);
    bytesAt(enter("_room", encoded.length), encoded.length).set(encoded);
    const reply = enter(name);
    // A copy, since the bytes that it decodes to are views of it.
    const bytes = Buffer.from(bytesAt(reply + 4, bytesAt(reply, 4).readUInt32LE()));
    const [fault, value] = decoder.decode(bytes) as [string | null, unknown];
    if (fault !== null) throw Object.assign(new Error(fault), { code: "GenericFailure" });
    return value;
  };
  enter("_start");
  return { exports, calls: new Map(Object.keys(exports).map((name) => [name, (...args) => call(name, args)])) };
}

export function loadPortable(file: string): Addon {
  const { calls, exports } = instantiate(file);
  const handles = new WeakMap<object, number>();
  const addon: Record<string, unknown> = Object.fromEntries(calls);
  for (const name of CLASSES) {
    const unused = new FinalizationRegistry((handle: number) => void exports[`_drop${name}`]?.(handle));
    function Class(this: object, ...args: unknown[]): void {
      const handle = calls.get(`${name}.new`)?.(...args) as number;
      handles.set(this, handle);
      unused.register(this, handle);
    }
    for (const [exported, call] of [...calls].filter(([it]) => it.startsWith(`${name}.`))) {
      (Class.prototype as Record<string, PortableCall>)[exported.slice(name.length + 1)] = function (...args) {
        return call(...[this, ...args].map((it) => handles.get(it as object) ?? it));
      };
    }
    addon[name] = Class;
  }
  // Wasm cannot write into the caller's buffers, so these two leave it no room and get their results whole.
  const methods = (addon.NativeSandbox as Addon["NativeSandbox"]).prototype as NativeSandbox;
  const { invoke, closeJournal } = methods as unknown as Record<"invoke" | "closeJournal", PortableCall>;
  methods.invoke = function (tape, start, end) {
    return invoke.call(this, tape.subarray(start, end), 0, end - start) as Buffer;
  };
  methods.closeJournal = function () {
    return closeJournal.call(this, []) as Uint32Array;
  };
  return addon as unknown as Addon;
}
