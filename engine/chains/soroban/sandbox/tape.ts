import type { NativeSandbox } from "./addon.js";
import type { Fetcher } from "./fetcher.js";
import { type HostFunction, type Terms, writeTerms } from "./request.js";
import { UNKNOWN_ENTRIES } from "./response.js";
import { XdrReader, XdrWriter } from "./xdr.js";
import { SuiteError, messageOf } from "../../../core/errors.js";

const TAPE_BYTES = 64 << 10;
const LEAST_ROOM = 4 << 10;

/** The key of each question that a mock has asked in one call, with the XDR of its answer. */
export type MockAnswers = Map<string, { readonly key: Buffer; readonly actions: Buffer }>;

/** Where one call's HostFunction, any answers of mocks, and then its response lie. */
export interface SandboxExchange {
  readonly buffer: Buffer;
  readonly terms: Terms;
  readonly requestStart: number;
  readonly functionStart: number;
  readonly functionEnd: number;
  readonly responseStart: number;
  readonly responseEnd: number;
}

/** For a call that outlives its case, which would otherwise keep a whole tape in memory. */
export function copyOffTape(exchange: SandboxExchange): SandboxExchange {
  const { buffer, terms, requestStart, functionStart, functionEnd, responseStart, responseEnd } = exchange;
  return {
    buffer: Buffer.from(buffer.subarray(requestStart, responseEnd)),
    terms,
    requestStart: 0,
    functionStart: functionStart - requestStart,
    functionEnd: functionEnd - requestStart,
    responseStart: responseStart - requestStart,
    responseEnd: responseEnd - requestStart,
  };
}

/** Lays requests and responses end to end in a few large buffers. A buffer of its own would cost a call a tenth more. */
export class Tape {
  /** It is told of each request before each try at the call, and what it last returned is called afterwards. */
  observer: { beforeCall(request: Buffer): (() => void) | undefined } | undefined;
  /** It is given an entry that the sandbox lacks. If that is a mock's question, it adds an answer and returns true. */
  answerMock: ((key: Buffer, answers: MockAnswers) => boolean) | undefined;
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
    const functionEnd = out.length;
    let responseStart = functionEnd;
    let answers: MockAnswers | undefined;
    let afterCall: (() => void) | undefined;
    for (;;) {
      afterCall = this.observer?.beforeCall(out.buffer.subarray(start, responseStart));
      const response = this.invoke(out.buffer, start, responseStart);
      if (typeof response === "number") out.length += response;
      else out.raw(response);
      if (out.buffer.readUInt32BE(responseStart) !== UNKNOWN_ENTRIES) break;
      const input = new XdrReader(out.buffer, responseStart + 4);
      const keys = input.list(() => input.bytes());
      answers ??= new Map();
      if (this.answerMock?.(keys[0] as Buffer, answers)) {
        out.length = functionEnd;
        for (const { key, actions } of answers.values()) out.raw(key).raw(actions);
        responseStart = out.length;
      } else {
        this.fetcher.fetch(keys);
        out.length = responseStart;
      }
    }
    afterCall?.();
    if (out.length + LEAST_ROOM <= TAPE_BYTES) this.spare = out;
    return {
      buffer: out.buffer,
      terms,
      requestStart: start,
      functionStart,
      functionEnd,
      responseStart,
      responseEnd: out.length,
    };
  }

  private invoke(buffer: Buffer, start: number, end: number): number | Buffer {
    try {
      return this.sandbox.invoke(buffer, start, end);
    } catch (error) {
      throw new SuiteError(`the sandbox failed, which is a bug in Squall or in the host: ${messageOf(error)}`);
    }
  }
}
