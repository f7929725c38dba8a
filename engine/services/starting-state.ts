// The ledger that the RPC server begins from.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isReady, type Target } from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import type { Repro } from "../repro/syntax.js";
import { isScript } from "../run/inputs.js";
import { openSuite } from "../run/open-suite.js";
import { Pool } from "../run/pool.js";
import { Replayer } from "../run/repro/replayer.js";
import { readRepro } from "../run/repro/repro-file.js";
import { planned, targetsOf } from "../run/targets.js";
import type { WorkerProcess } from "../run/worker-process.js";
import { SorobanChain } from "../chains/soroban/chain.js";
import { imageOf, type LedgerImage } from "../chains/soroban/origins/image.js";
import { loadSnapshot } from "../chains/soroban/origins/snapshot.js";
import { SetUp } from "../chains/soroban/set-up.js";
import { emptyLedger } from "../chains/soroban/rpc/empty-ledger.js";
import type { StartOptions } from "../chains/soroban/rpc/options.js";

function refuse(message: string): never {
  throw new SuiteError(message, null);
}

async function setUpSuite(worker: WorkerProcess, file: string, wanted: string | undefined): Promise<void> {
  const target = await planned(worker, targetsOf([file])[0] as Target);
  const siblings = await worker.ask("list", { target, overrides: {} });
  const suite = wanted ?? (siblings.length === 1 ? siblings[0] : undefined);
  if (suite === undefined)
    refuse(`${displayPath(file)} has the suites ${siblings.join(", ")}. Choose one with --suite.`);
  await openSuite([worker], { target, suite, siblings, overrides: {} });
}

/** Where each step ends. A wait is a step of its own only if no call comes straight after it. */
const stepEnds = ({ lines }: Repro): number[] =>
  lines.flatMap((line, at) => (line.kind === "call" || lines[at + 1]?.kind !== "call" ? at + 1 : []));

async function playRepro(worker: WorkerProcess, path: string, step: StartOptions["step"]): Promise<void> {
  const file = readRepro(path);
  const ends = stepEnds(file.repro);
  const count = step === "start" ? 0 : step === undefined ? ends.length : step + 1;
  if (count > ends.length && file.problems.length === 0)
    refuse(`${displayPath(path)} has no step ${count - 1}. It has ${ends.length}, counted from 0.`);
  const lines = file.repro.lines.slice(0, ends[count - 1] ?? 0);
  const repro = { ...file.repro, lines, found: [], expected: [], accepted: [] };
  const replayer = new Replayer(worker);
  // It takes the whole of a file that carries no set-up to tell which one it needs.
  const whole = file.target && !isReady(file.target) ? await replayer.replay(file, {}) : undefined;
  const { replay } = await replayer.replay({ ...file, repro, target: whole?.target ?? file.target }, {});
  const [problem] = replay.problems;
  if (replay.cause === "error" || replay.log.steps.length < count)
    refuse(
      problem
        ? `${replay.file}:${problem.line}: ${problem.message}`
        : `step ${replay.log.steps.length} of ${replay.file} cannot be taken`,
    );
}

export async function startingState(
  { from, suite, step }: StartOptions,
  onOutput: (text: string) => void,
): Promise<LedgerImage> {
  const isRepro = from !== undefined && /\.squall$/i.test(from);
  const isSuite = from !== undefined && (isScript(from) || /\.wasm$/i.test(from));
  if (step !== undefined && !isRepro) refuse("--step needs a .squall file");
  if (suite !== undefined && !isSuite) refuse("--suite needs a suite's file");
  if (from !== undefined && !existsSync(from)) refuse(`${from} does not exist`);
  if (from === undefined) return emptyLedger();
  if (!(isRepro || isSuite)) {
    const setUp = new SetUp(new SorobanChain());
    loadSnapshot(setUp, resolve(from));
    return imageOf(setUp.chain);
  }
  const pool = new Pool(1, onOutput);
  try {
    await (isRepro ? playRepro(pool.first, resolve(from), step) : setUpSuite(pool.first, resolve(from), suite));
    const image = await pool.first.ask("image", {});
    return (image as LedgerImage | undefined) ?? refuse(`${from} is not for Soroban, so Stellar RPC cannot serve it`);
  } finally {
    await pool.close();
  }
}
