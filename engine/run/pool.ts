import { setTimeout as sleep } from "node:timers/promises";
import type { CodeBuilder } from "../contract/code-builder.js";
import { Forks } from "./fork/forks.js";
import { WorkerProcess } from "./worker-process.js";

/** How long a worker has to wind up after an interruption. */
const GRACE_MILLISECONDS = 1000;

/** The workers of one run. */
export class Pool {
  readonly workers: WorkerProcess[];
  private readonly spares: WorkerProcess[] = [];

  constructor(
    size: number,
    private readonly onOutput: (text: string) => void,
    readonly forks = new Forks(),
    private readonly builder?: CodeBuilder,
  ) {
    this.workers = Array.from({ length: size }, () => new WorkerProcess(onOutput, this.forks, builder));
  }

  get first(): WorkerProcess {
    return this.workers[0] as WorkerProcess;
  }

  /** Asks every worker to wind up, and ends those that have not done so in time. */
  async interrupt(): Promise<void> {
    for (const worker of this.workers) worker.hurry();
    await sleep(GRACE_MILLISECONDS, undefined, { ref: false });
    await Promise.all(this.workers.filter((worker) => worker.tasksInHand > 0).map((worker) => worker.dismiss()));
  }

  /** A worker for what is left to do after an interruption. It shrinks nothing. */
  hireSpare(): WorkerProcess {
    const spare = new WorkerProcess(this.onOutput, this.forks);
    spare.hurry();
    this.spares.push(spare);
    return spare;
  }

  /** After a fault in one, the others' work is of no use. */
  async dismissWorkers(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.dismiss()));
  }

  /** After an error in one suite, so that the next finds nothing that it left behind. */
  async replaceWorkers(): Promise<void> {
    await this.dismissWorkers();
    this.forks.forgetFailure();
    for (const at of this.workers.keys()) this.workers[at] = new WorkerProcess(this.onOutput, this.forks, this.builder);
  }

  /** For one that has died. */
  replace(worker: WorkerProcess): WorkerProcess {
    this.spares.push(worker);
    return (this.workers[this.workers.indexOf(worker)] = new WorkerProcess(this.onOutput, this.forks, this.builder));
  }

  async close(): Promise<void> {
    await Promise.all([...this.workers, ...this.spares].map((worker) => worker.dismiss()));
    this.forks.close();
  }
}
