import type { NativeSandbox } from "./addon.js";
import type { Fetcher } from "./fetcher.js";
import { type HostFunction, type Terms, writeTerms } from "./request.js";
import { UNKNOWN_ENTRIES } from "./response.js";
import { XdrReader, XdrWriter } from "./xdr.js";
import { SuiteError, messageOf } from "../../../core/errors.js";

const TAPE_BYTES = 64 << 10;
const LEAST_ROOM = 4 << 10;

/** Where one call's HostFunction and, straight after it, its response lie. */
export interface SandboxExchange {
  readonly buffer: Buffer;
  readonly terms: Terms;
  readonly requestStart: number;
  readonly functionStart: number;
  readonly responseStart: number;
  readonly responseEnd: number;
}

/** Lays requests and responses end to end in a few large buffers. A buffer of its own would cost a call a tenth more. */
export class Tape {
  /** It is told of each request before each try at the call, and what it last returned is called afterwards. */
  observer: { beforeCall(request: Buffer): (() => void) | undefined } | undefined;
  /** Undefined while a request is being written, since a getter among its arguments could start another. */
  private spare: XdrWriter | undefined;

  constructor(
    private readonly sandbox: NativeSandbox,
    private readonly fetcher: Fetcher,
  ) {}

  exchange(terms: Terms, hostFunction: HostFunction): SandboxExchange {
    const out = this.spare ?? new XdrWriter(Buffer.allocUnsafe(TAPE_BYTES));
    this.spare = undefined;
    const start = out.length;
    writeTerms(out, terms);
    const functionStart = out.length;
    hostFunction(out);
    const responseStart = out.length;
    let afterCall: (() => void) | undefined;
    for (;;) {
      afterCall = this.observer?.beforeCall(out.buffer.subarray(start, responseStart));
      const response = this.invoke(out.buffer, start, responseStart);
      if (typeof response === "number") out.length += response;
      else out.raw(response);
      if (out.buffer.readUInt32BE(responseStart) !== UNKNOWN_ENTRIES) break;
      const input = new XdrReader(out.buffer, responseStart + 4);
      this.fetcher.fetch(input.list(() => input.bytes()));
      out.length = responseStart;
    }
    afterCall?.();
    if (out.length + LEAST_ROOM <= TAPE_BYTES) this.spare = out;
    return { buffer: out.buffer, terms, requestStart: start, functionStart, responseStart, responseEnd: out.length };
  }

  private invoke(buffer: Buffer, start: number, end: number): number | Buffer {
    try {
      return this.sandbox.invoke(buffer, start, end);
    } catch (error) {
      throw new SuiteError(`the sandbox failed, which is a bug in Squall or in the host: ${messageOf(error)}`);
    }
  }
}
