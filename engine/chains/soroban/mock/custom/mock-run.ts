// One run of a mock's function, from its start to the first thing that the host has yet to do.
import { addressOf, asParticipant, type Identity } from "../../../../core/chain/participant.js";
import { nameOf } from "../../../../core/chain/stage.js";
import { Misuse, Refusal } from "../../../../core/errors.js";
import { rejectPromise, requireFunction } from "../../../../core/synchronous.js";
import { suggest, validate } from "../../../../core/validate.js";
import type { Fields } from "../../../../core/values/plain-data.js";
import type { SourceLocation } from "../../../../protocol/report.js";
import { addressOption } from "../../asset.js";
import type { Address } from "../../client.js";
import type { Directory } from "../../directory.js";
import { scval } from "../../sandbox/scval.js";
import { XdrReader, XdrWriter } from "../../sandbox/xdr.js";
import type { ContractSpec } from "../../spec/contract-spec.js";
import { hostErrorName, readHostError } from "../../spec/decode.js";
import { Val } from "../../spec/encode.js";
import { type NumberedCase, TAG } from "../../spec/entries.js";
import { fromUntyped, toVal } from "../../spec/untyped.js";
import { functionName } from "../../stand-in/stand-in.js";
import { ACTIONS } from "./module.js";
import type { MockQuestion } from "./question.js";
import type { DeclaredFunction } from "./signatures.js";
import { StorageDraft } from "./storage.js";
import type { MockSelf } from "./types.js";
import { argumentOf, resultOf } from "./values.js";

export interface CustomMock extends Identity {
  readonly spec: ContractSpec;
  readonly functions: readonly DeclaredFunction[];
  readonly errors: readonly NumberedCase[];
  readonly location: SourceLocation | undefined;
}

export interface MockAnswer {
  /** How many results the question has that it answers. It is fewer than were given, if a refusal was not caught. */
  readonly afterResults: number;
  /** The XDR of its actions. */
  readonly actions: Buffer;
}

/** A call that a mock makes. Its arguments are the XDR of a Vec. */
export interface OutgoingCall {
  readonly contract: string;
  readonly function: string;
  readonly args: Uint8Array;
}

/** Ends a function whose answer is settled. Nothing counts that the function does after catching it. */
const STOP = new Error("Squall has stopped this function of a mock, and may run it again");

const action = (kind: keyof typeof ACTIONS, ...operands: readonly Uint8Array[]): Buffer =>
  scval.vec([scval.u32(ACTIONS[kind]), ...operands]);

const callAction = (kind: "call" | "tryCall", call: OutgoingCall): Buffer =>
  action(kind, scval.address(call.contract), scval.symbol(call.function), call.args);

/** An `InvokerContractAuthEntry` of soroban-sdk. */
function authorityFor({ contract, function: name, args }: OutgoingCall): Buffer {
  const context = scval.struct({ args, contract: scval.address(contract), fn_name: scval.symbol(name) });
  return scval.vec([scval.symbol("Contract"), scval.struct({ context, sub_invocations: scval.vec([]) })]);
}

const listOf = (values: readonly unknown[], place: string): Uint8Array => toVal([...values], place).xdr;
const addressIn = (value: Address, what: string): string => addressOf(validate(addressOption, value, what));

export class MockRun {
  private readonly storage: StorageDraft;
  /** Those since the last call, which go with the next one. */
  private pending: Buffer[] = [];
  private callsMade = 0;
  private answer: MockAnswer | undefined;
  /** For each refusal that it was thrown: the answer that makes that call so that it fails the mock too. */
  private readonly ifUncaught = new Map<unknown, MockAnswer>();
  private authorized: OutgoingCall[] | undefined;

  constructor(
    private readonly mock: CustomMock,
    private readonly question: MockQuestion,
    private readonly directory: Directory,
  ) {
    this.storage = new StorageDraft(question.storage);
  }

  /** It throws whatever the function throws, but for a refusal of one of its calls. */
  run(): MockAnswer {
    const { spec, functions } = this.mock;
    const { entry, body } = functions[this.question.index] as DeclaredFunction;
    const byName = (value: (xdr: Buffer, at: number) => unknown): Fields =>
      Object.fromEntries(entry.inputs.map(({ name }, at) => [name, value(this.question.args[at] as Buffer, at)]));
    try {
      const args = byName((xdr, at) => argumentOf(xdr, entry.inputs[at] as (typeof entry.inputs)[number], spec));
      const value = rejectPromise(body(args, this.self(byName((xdr) => new Val(xdr)) as MockSelf["rawArgs"])), "it");
      if (this.answer) return this.answer;
      const stored = this.storage.written();
      if (stored) this.pending.push(action("store", stored));
      return this.answerWith(action("return", resultOf(value, entry.outputs[0] ?? "void", spec)));
    } catch (thrown) {
      const answer = this.answer ?? this.ifUncaught.get(thrown);
      if (answer) return answer;
      throw thrown;
    }
  }

  get isStopped(): boolean {
    return this.answer !== undefined;
  }

  /** Gives the XDR of the call's result if the host has made it, and otherwise stops the function. */
  call(call: OutgoingCall): Buffer | undefined {
    if (this.authorized) return void this.authorized.push(call);
    const result = this.question.results[this.callsMade];
    if (this.answer || !result) return this.stop(callAction("tryCall", call));
    const refusal = result.readUInt32BE(0) === TAG.error ? this.refusalOf(call, result) : undefined;
    if (refusal) this.ifUncaught.set(refusal, this.answerWith(callAction("call", call)));
    this.callsMade++;
    this.pending = [];
    if (refusal) throw refusal;
    return result;
  }

  private answerWith(last: Buffer): MockAnswer {
    return { afterResults: this.callsMade, actions: scval.vec([...this.pending, last]) };
  }

  private stop(last: Buffer): never {
    this.answer ??= this.answerWith(last);
    throw STOP;
  }

  /** The host tells a caller only a contract's own errors apart. */
  private refusalOf({ contract: address, function: name }: OutgoingCall, result: Buffer): Refusal {
    const error = readHostError(new XdrReader(result, 4));
    const code = error.type === "Contract" ? error.code : undefined;
    const own = code === undefined ? undefined : this.directory.codeAt(address)?.spec.errorName(code, name);
    const contract = nameOf(address);
    const errorName = own ?? hostErrorName(error);
    const message = `${contract}.${name} failed with ${errorName}`;
    const kind = code === undefined ? "panic" : "contract_error";
    return new Refusal({ kind, contract, function: name, code, name: errorName, message });
  }

  private refuse(error: number | string): never {
    const { errors } = this.mock;
    const code = typeof error === "number" ? error : errors.find(({ name }) => name === error)?.value;
    if (code === undefined || code !== code >>> 0) {
      const names = errors.map(({ name }) => name);
      throw new Misuse(`it has no error ${JSON.stringify(error)} to refuse with. ${suggest(String(error), names)}`);
    }
    return this.stop(action("fail", new XdrWriter().u32(TAG.error).u32(0).u32(code).finish()));
  }

  private authorize(calls: () => unknown): void {
    requireFunction(calls, "authorize");
    const noted: OutgoingCall[] = (this.authorized = []);
    try {
      calls();
    } finally {
      this.authorized = undefined;
    }
    this.pending.push(action("authorize", scval.vec(noted.map(authorityFor))));
  }

  private self(rawArgs: MockSelf["rawArgs"]): MockSelf {
    const members: Omit<MockSelf, symbol> = {
      storage: this.storage,
      rawArgs,
      refuse: (error) => this.refuse(error),
      authorize: (calls) => this.authorize(calls),
      requireAuth: (address) =>
        void this.pending.push(action("requireAuth", scval.address(addressIn(address, "requireAuth")))),
      emit: (topics, data) => {
        // By convention a topic that is a word is a symbol.
        const spelled = topics.map((it) => (typeof it === "string" && /^\w{1,32}$/.test(it) ? { symbol: it } : it));
        this.pending.push(action("emit", listOf(spelled, "a topic"), toVal(data, "an event's data").xdr));
      },
      call: (contract, name, ...args) => {
        const call = { contract: addressIn(contract, "call"), function: validate(functionName, name, "call") };
        const result = this.call({ ...call, args: listOf(args, `an argument of ${name}`) });
        return result && fromUntyped(result);
      },
    };
    return asParticipant(members, this.mock);
  }
}
