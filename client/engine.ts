// The engine, as a process for each job.
import { type ChildProcess, fork } from "node:child_process";
import * as vscode from "vscode";
import type { FromEngine, JobEvent, JobName, Jobs, ToEngine } from "../engine/protocol/jobs.js";
import type { Fault } from "../engine/protocol/messages.js";
import { inEditorWords } from "../engine/wording/editor-words.js";
import { setting } from "./settings.js";
import { faultText } from "./text.js";

/** The engine gives its workers a second, and then replays what they had seen. */
const GRACE_MILLISECONDS = 3000;
const LONGEST_LAST_WORDS = 2000;

/** `fault` is a mistake in the suite or its settings. The others leave nothing more to try. */
type Cause = "fault" | "crash" | "stopped" | "untrusted";

export class EngineError extends Error {
  constructor(
    readonly why: Cause,
    readonly fault: Fault,
  ) {
    super(faultText(fault));
  }
}

const engineError = (why: Cause, message: string): EngineError =>
  new EngineError(why, { message, location: undefined });

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw engineError("untrusted", "Suites and builds are code, so nothing runs until you trust this workspace.");
}

/** Advice may be in a fault, a finding, a doubt or a note. */
const reworded = (message: FromEngine): FromEngine =>
  JSON.parse(JSON.stringify(message), (key, value: unknown) =>
    ["message", "advice", "title"].includes(key) && typeof value === "string" ? inEditorWords(value) : value,
  ) as FromEngine;

interface Listening {
  readonly token?: vscode.CancellationToken;
  readonly onEvent?: (event: JobEvent) => void;
}

export class Engine implements vscode.Disposable {
  readonly processes = new Set<ChildProcess>();

  constructor(private readonly script: string) {}

  /** @throws EngineError */
  async perform<Name extends JobName>(
    root: string,
    job: Name,
    input: Jobs[Name]["input"],
    { token, onEvent }: Listening = {},
  ): Promise<Jobs[Name]["output"]> {
    if (job !== "read") requireTrust();
    if (token?.isCancellationRequested) throw engineError("stopped", "It was stopped before it began.");
    const child = this.start(root);
    let lastWords = "";
    let answer = undefined as FromEngine | undefined;
    let killer = undefined as NodeJS.Timeout | undefined;
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      lastWords = (lastWords + text).slice(-LONGEST_LAST_WORDS);
    });
    child.on("message", (received: FromEngine) => {
      const message = reworded(received);
      if ("event" in message) onEvent?.(message.event);
      else answer = message;
    });
    child.on("error", (error) => (lastWords ||= error.message));
    const send = (message: ToEngine): void => {
      if (child.connected) child.send(message);
    };
    const stopping = token?.onCancellationRequested(() => {
      send({ job: "stop" });
      killer = setTimeout(() => child.kill("SIGKILL"), GRACE_MILLISECONDS);
    });
    send({ job, input } as ToEngine);
    await new Promise((resolve) => child.on("close", resolve));
    clearTimeout(killer);
    stopping?.dispose();
    this.processes.delete(child);

    if (answer && "output" in answer) return answer.output;
    if (answer && "fault" in answer) throw new EngineError("fault", answer.fault);
    if (token?.isCancellationRequested) throw engineError("stopped", "It was stopped before it could report.");
    if (child.pid === undefined)
      throw engineError(
        "crash",
        `The engine could not be started in ${root}: ${lastWords}. See the setting squall.nodePath.`,
      );
    const cause = child.signalCode ? `was killed by ${child.signalCode}` : `ended with status ${child.exitCode}`;
    throw engineError("crash", `The engine ${cause}.\n${lastWords}`.trim());
  }

  /** Each ends its build as it exits, and its workers end themselves once it is gone. */
  dispose(): void {
    for (const child of this.processes) child.kill("SIGTERM");
  }

  private start(root: string): ChildProcess {
    const child = fork(this.script, {
      cwd: root,
      execPath: setting("nodePath") || process.execPath,
      // The extension host's own flags may name a debugger's port.
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.processes.add(child);
    return child;
  }
}
