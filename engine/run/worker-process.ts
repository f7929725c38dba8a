import { type ChildProcess, fork } from "node:child_process";
import { createInterface } from "node:readline";
import type { Duplex, Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { CodeBuilder } from "../contract/code-builder.js";
import { SuiteError } from "../core/errors.js";
import type { Declared } from "../core/suite/suite.js";
import { packagePath } from "../package/info.js";
import type { LearningProgress } from "../protocol/events.js";
import { FORK_FD } from "../protocol/fork.js";
import {
  ACTIVITY,
  type Distress,
  DISTRESS_FD,
  type TaskName,
  type Tasks,
  type ToWorker,
} from "../protocol/messages.js";
import { readDistress, readForkQuestion, readFromWorker } from "../protocol/readers.js";
import type { Forks } from "./fork/forks.js";

const V8_FLAGS = [
  // Every core has a worker, so a helper thread only takes time from another.
  "--single-threaded-gc",
  // Each of the compiler's threads also holds on to some megabytes of its own.
  "--v8-pool-size=1",
  // Left to itself V8 keeps enlarging its heap through a long run, though little in it is alive.
  "--min-semi-space-size=8",
  "--max-semi-space-size=8",
  "--heap-growing-percent=30",
];

/** How long an idle worker has to exit by itself. */
const EXIT_MILLISECONDS = 1000;

/** What a task fails with when its worker was ended on purpose. */
export class Dismissed extends Error {}

/** What a task fails with when the suite's code did not return. */
export class Stuck extends SuiteError {}

/** The parent's end of one worker. After a fault, every task fails with that fault. */
export class WorkerProcess {
  /** What the worker is working on, for naming the code that it was stuck in. */
  subject: { readonly title: string; readonly declared: readonly Declared[] } = { title: "", declared: [] };
  onLearning: ((progress: LearningProgress) => void) | undefined;
  private readonly child: ChildProcess;
  private readonly waiting: { resolve(output: never): void; reject(fault: Error): void }[] = [];
  private fault: Error | undefined;
  private hasAnswered = false;
  private readonly closed: Promise<unknown>;

  /** @param builder Builds the code that its suites name. Without one they take it as it is. */
  constructor(
    onOutput: (text: string) => void,
    forks: Forks,
    readonly builder?: CodeBuilder,
  ) {
    const stdio = ["ignore", "pipe", "pipe", "ipc", "pipe", "pipe"] as const;
    this.child = fork(packagePath("dist/lib/worker.js"), [String(process.pid)], {
      execArgv: V8_FLAGS,
      serialization: "advanced",
      stdio: [...stdio],
    });
    const { child } = this;
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", onOutput);
    child.on("message", (received) => {
      this.hasAnswered = true;
      const message = readFromWorker(received);
      if (!message || ("output" in message && this.waiting.length === 0)) this.failGarbled();
      else if ("output" in message) this.waiting.shift()?.resolve(message.output as never);
      else if ("learning" in message) this.onLearning?.(message.learning);
      else this.fail(new SuiteError(message.fault.message, message.fault.location ?? null));
    });
    const distress = createInterface(child.stdio[DISTRESS_FD] as Readable).on("line", (line) => {
      const message = readDistress(line);
      if (message) this.fail(this.explain(message));
      else this.failGarbled();
    });
    // A worker that has been ended cannot take its answer.
    const link = (child.stdio.at(FORK_FD) as Duplex).on("error", () => undefined);
    createInterface(link)
      .on("error", () => undefined)
      .on("line", (line) => {
        const question = readForkQuestion(line);
        if (!question) return this.failGarbled();
        forks.answer(question).then(
          (answer) => link.write(`${JSON.stringify(answer)}\n`),
          (fault: unknown) => this.fail(fault as Error),
        );
      });
    child.on("error", (error) => {
      // A worker that has died fails to take its next task, and then closes with a better reason.
      if (child.pid === undefined) this.fail(new SuiteError(`a worker could not be started: ${error.message}`, null));
    });
    // Not the child's "close": a process that the suite started may hold its output open.
    const ends = [
      new Promise((resolve) => child.on("exit", resolve).on("close", resolve)),
      new Promise((resolve) => distress.on("close", resolve)),
    ];
    this.closed = Promise.all(ends).then(() => {
      // Only while it is starting does a worker die of the Ctrl-C that its parent is handling.
      if (child.signalCode === "SIGINT") this.fail(new Dismissed());
      const cause = child.signalCode ?? `status ${child.exitCode}`;
      this.fail(
        new SuiteError(
          `a worker died (${cause}) while running ${this.subject.title}. ${child.signalCode === "SIGABRT" ? "Its last output may say why" : "It may have run out of memory"}.`,
          null,
        ),
      );
    });
  }

  get isAlive(): boolean {
    return this.fault === undefined;
  }

  get tasksInHand(): number {
    return this.waiting.length;
  }

  ask<Name extends TaskName>(task: Name, input: Tasks[Name]["input"]): Promise<Tasks[Name]["output"]> {
    if (this.fault) return Promise.reject(this.fault);
    this.child.send({ task, input });
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** The call that waits for a debugger cannot also say where, so the address is read from what Node prints. */
  async awaitDebugger(onInspector: (url: string) => void): Promise<void> {
    const listen = (text: string): void => {
      const [url] = /(?<=^Debugger listening on )ws:\S+/m.exec(text) ?? [];
      if (url) onInspector(url);
    };
    this.child.stderr?.on("data", listen);
    await this.ask("awaitDebugger", {});
    this.child.stderr?.off("data", listen);
  }

  hurry(): void {
    if (this.isAlive) this.child.send({ task: "hurry" } satisfies ToWorker);
  }

  async dismiss(): Promise<void> {
    // An idle one exits by itself, so that exit handlers run and profilers write what they have counted.
    if (this.isAlive && this.hasAnswered && this.tasksInHand === 0 && this.child.connected) {
      this.fault = new Dismissed();
      this.child.disconnect();
      await Promise.race([this.closed, sleep(EXIT_MILLISECONDS, undefined, { ref: false })]);
    }
    this.fail(new Dismissed());
    await this.closed;
    for (const stream of this.child.stdio) stream?.destroy();
  }

  private fail(fault: Error): void {
    this.fault ??= fault;
    this.child.kill("SIGKILL");
    for (const task of this.waiting.splice(0)) task.reject(this.fault);
  }

  private failGarbled(): void {
    const cause =
      "It may have died while writing, or the suite may have written to a file descriptor that is not its own.";
    this.fail(new SuiteError(`a worker sent what is no message while running ${this.subject.title}. ${cause}`, null));
  }

  private explain(distress: Distress): SuiteError {
    const { title, declared } = this.subject;
    const culprit = declared.find(({ id }) => id === distress.activity);
    const stage =
      { [ACTIVITY.loading]: "loading", [ACTIVITY.setUp]: "the set-up of" }[distress.activity] ??
      "a timer left behind by";
    const who = culprit ? `${culprit.label} of ${title}` : `${stage} ${title}`;
    const what =
      distress.kind === "exited"
        ? "called process.exit"
        : `did not return within ${distress.milliseconds / 1000} s, and was stopped. If it is only slow, raise --timeout.`;
    return new (distress.kind === "stuck" ? Stuck : SuiteError)(`${who} ${what}`, culprit?.location ?? null);
  }
}
