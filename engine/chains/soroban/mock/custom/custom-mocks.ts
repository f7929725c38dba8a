// Answers for the mocks that are written in TypeScript.
//
// A mock that asks something new fails its transaction, which is then sent again with one more answer. Its function is
// run from the start for each question, and so must depend on nothing that it changes itself, but for its storage.
import { messageOf, Misuse, SuiteError } from "../../../../core/errors.js";
import { locationOf } from "../../../../core/location.js";
import type { Ghosts } from "../../../../core/suite/ghosts.js";
import { Activity, noteMisuse, unrecorded } from "../../../../core/verdict/activity.js";
import { spell } from "../../../../core/values/spell.js";
import type { Callee } from "../../call.js";
import type { SorobanChain } from "../../chain.js";
import { type HostFunction, invocationHead } from "../../sandbox/request.js";
import type { MockAnswers } from "../../sandbox/tape.js";
import { XdrWriter } from "../../sandbox/xdr.js";
import { decodeBytes } from "../../spec/decode.js";
import { TAG } from "../../spec/entries.js";
import { fromUntyped } from "../../spec/untyped.js";
import { type CustomMock, type MockAnswer, MockRun } from "./mock-run.js";
import { type MockQuestion, questionIn } from "./question.js";

/** Each costs another run of the transaction so far. */
const MOST_ANSWERS = 100;
const USE_STORAGE = "Its functions run many times for one call, so keep what they change in self.storage.";

const idOf = ({ mock, index, args, storage, results }: MockQuestion, afterResults: number): string =>
  `${mock} ${index} ${Buffer.concat([...args, storage, ...results.slice(0, afterResults)]).toString("latin1")}`;

export class CustomMocks {
  private readonly byAddress = new Map<string, CustomMock>();
  private running: MockRun | undefined;

  constructor(
    private readonly chain: SorobanChain,
    private readonly ghosts: Ghosts,
  ) {}

  add(mock: CustomMock): void {
    this.byAddress.set(mock.address, mock);
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** For a client's method, when a mock's function calls it. */
  call({ address, spec, entry }: Callee, hostFunction: HostFunction): unknown {
    const out = new XdrWriter();
    hostFunction(out);
    const list = out.since(invocationHead(address, entry.name).length);
    const args = new XdrWriter().u32(TAG.vec).bool(true).raw(list).finish();
    const result = this.running?.call({ contract: address, function: entry.name, args });
    return result && decodeBytes(result, entry.outputs[0], spec);
  }

  /** Adds the answer to the question in a key, if it holds one, and says whether it did. */
  readonly answer = (key: Buffer, answers: MockAnswers): boolean => {
    const question = questionIn(key);
    const mock = question && this.byAddress.get(question.mock);
    if (!mock) return false;
    try {
      if (answers.size >= MOST_ANSWERS)
        throw new Misuse(`mocks were called, or made calls, more than ${MOST_ANSWERS} times in one transaction`);
      const { afterResults, actions } = this.steadyAnswerTo(question, mock);
      const id = idOf(question, afterResults);
      const earlier = answers.get(id);
      // A function may only go back on a call in order to fail with it, and then only once.
      if (afterResults < question.results.length && (!earlier || earlier.actions.equals(actions)))
        throw new Misuse(`it made fewer calls when it was run again. ${USE_STORAGE}`);
      answers.set(id, { key: earlier?.key ?? Buffer.from(key), actions });
      return true;
    } catch (thrown) {
      throw faultOf(thrown, question, mock);
    }
  };

  private steadyAnswerTo(question: MockQuestion, mock: CustomMock): MockAnswer {
    const ghosts = this.ghosts.save();
    const first = this.runOnce(question, mock);
    if (this.ghosts.changedSince(ghosts)) throw new Misuse(`it changed a ghost. ${USE_STORAGE}`);
    if (!this.runOnce(question, mock).actions.equals(first.actions))
      throw new Misuse(`it did something else when it was run again. ${USE_STORAGE}`);
    return first;
  }

  private runOnce(question: MockQuestion, mock: CustomMock): MockAnswer {
    const run = new MockRun(mock, question, this.chain.directory);
    const activity = new Activity();
    this.running = run;
    try {
      const answer = unrecorded(() => activity.record(() => this.chain.reading(() => run.run())));
      // The function may have caught it.
      const slip = activity.misuse ?? activity.failedAssertion;
      if (slip !== undefined && !run.isStopped) throw slip as Error;
      return answer;
    } finally {
      this.running = undefined;
    }
  }
}

/** It counts against the suite even if a handler catches it, so that it never passes for a refusal. */
function faultOf(thrown: unknown, { index, args }: MockQuestion, mock: CustomMock): SuiteError {
  const call = `${mock.name}.${mock.functions[index]?.entry.name}(${args.map((xdr) => spell(fromUntyped(xdr))).join(", ")})`;
  const reason = thrown instanceof Misuse ? thrown.message : messageOf(thrown);
  const fault = new SuiteError(`the mock ${call} failed: ${reason}`, locationOf(thrown) ?? mock.location);
  noteMisuse(fault);
  return fault;
}
