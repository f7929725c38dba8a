// The intents pack as one call, with the model that a user may have named.
import { resolve } from "node:path";
import * as z from "zod";
import type { Hints } from "../../contract/target.js";
import { Inconclusive } from "../../core/checks/declarations.js";
import { SuiteError } from "../../core/errors.js";
import { validate } from "../../core/validate.js";
import type { RecoveredBridge } from "../../packs/index.js";
import type { Report } from "../../protocol/report.js";
import { printable } from "../../wording/text.js";
import { run, type RunOptions } from "../run.js";
import { snapshotTarget } from "../snapshot-input.js";
import { evmBridgeTargets, isEvmInput } from "./evm-bridges.js";
import { readHints, writeHints } from "./hints-file.js";
import { type ModelOptions, modelOptions } from "./model-options.js";

export interface TestIntentsOptions extends Omit<RunOptions, "pack" | "snapshot" | "snapshots" | "upgrade"> {
  /** Without one, nothing leaves the machine. */
  readonly model?: ModelOptions;
}

/** However many functions are stuck. */
const MOST_QUESTIONS = 30;

/** Gives the saved hints, and those of the model's that got a call through. The contract alone decides which did. */
async function consult(
  paths: readonly string[],
  model: ModelOptions,
  given: Hints,
  options: RunOptions,
): Promise<Hints> {
  const { signal = new AbortController().signal, auth, timeout, fork, contracts, headers } = options;
  const { askModel } = await import("./ask-model.js");
  const say = (text: string): void => options.onEvent?.({ type: "output", text: `${printable(text)}\n` });
  const recover = async (hints: Hints): Promise<RecoveredBridge | undefined> => {
    const [report] = await run(paths, {
      pack: "intents",
      hints,
      auth,
      fork,
      contracts,
      headers,
      timeout,
      signal,
      cases: 1,
      workers: 1,
      guide: false,
      replay: false,
    });
    return report?.notes?.[0]?.data as RecoveredBridge | undefined;
  };
  const asked = [] as string[];
  const failed = new Map<string, Hints[string][]>();
  const isOpen = ({ name, arguments: slots }: RecoveredBridge["stuck"][number]): boolean =>
    slots.some(({ tried }) => tried !== undefined) && asked.filter((it) => it === name).length < (model.tries ?? 3);
  let kept = given;
  let bridge = await recover(given);
  while (bridge && asked.length < MOST_QUESTIONS && !signal.aborted) {
    const stuck = bridge.stuck.find(isOpen);
    if (!stuck) break;
    const { name } = stuck;
    asked.push(name);
    try {
      const earlier = failed.get(name) ?? [];
      // It is shown the call as its last answer left it, and asked only for what should change.
      const answer = { ...earlier.at(-1), ...(await askModel(model, stuck, bridge, earlier, signal)) };
      const hints = { ...kept, [name]: answer };
      const next = await recover(hints);
      const isThrough = next?.functions.some((it) => it.name === name) ?? false;
      say(`The model's arguments for ${name} were ${isThrough ? "accepted" : "refused"}.`);
      if (isThrough) kept = hints;
      else failed.set(name, [...earlier, answer]);
      // A refusal may be a later one, which the next question should name.
      bridge = next;
    } catch (thrown) {
      if (thrown instanceof Inconclusive) say(`The model gave no arguments for ${name}: ${thrown.message}.`);
      else if (thrown !== signal.reason) throw thrown;
    }
  }
  return kept;
}

/** The file beside which a bridge's hints lie. */
async function bridgeFileOf(paths: readonly string[], options: RunOptions): Promise<string> {
  const [first = ""] = paths;
  const onFork = snapshotTarget(options, paths, { pack: "intents" });
  if (onFork || !isEvmInput(first)) return onFork?.file ?? resolve(first);
  const [bridge, ...more] = await evmBridgeTargets(paths);
  if (!bridge || more.length > 0) throw new SuiteError(`${first} has several bridges. To ask a model, name one.`, null);
  return bridge.file;
}

/**
 * Runs the intents pack on a Wasm file or on Solidity. It gives no report if it is aborted before that begins. Of a
 * project with several bridges it gives the first one's, and `onEvent` is told of each.
 * @param paths The bridge or its project, and then the contracts that it needs.
 * @throws SuiteError for a fault in the files or the options.
 */
export async function testIntents(
  paths: string | readonly string[],
  options: TestIntentsOptions = {},
): Promise<Report | undefined> {
  const files = validate(
    z.array(z.string()).min(options.fork === undefined ? 1 : 0, "expected the bridge's file"),
    [paths].flat(),
    "testIntents: paths",
  );
  const { model, ...rest } = validate(
    z.looseObject({ model: modelOptions.optional() }),
    options,
    "testIntents",
  ) as TestIntentsOptions;
  const home = model ? await bridgeFileOf(files, rest) : "";
  const known = model && (rest.hints ?? readHints(home));
  const hints = model && known ? await consult(files, model, known, rest) : rest.hints;
  if (hints && known && hints !== known && rest.save) rest.onEvent?.({ type: "saved", file: writeHints(home, hints) });
  // The pack recovers the bridge in each worker, which takes longer than the usual cases do.
  const workers = rest.workers ?? (rest.time === undefined && rest.cases === undefined ? 1 : undefined);
  return (await run(files, { ...rest, pack: "intents", hints, workers }))[0];
}
