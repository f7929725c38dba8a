// The statements that bring a test's ledger to where the steps began.
import { basename, extname } from "node:path";
import { gunzipSync } from "node:zlib";
import type { ExportedFile } from "../../../../contract/chain-tools.js";
import { messageOf, SuiteError } from "../../../../core/errors.js";
import type { CallReport, Finding, Report, SetupAction } from "../../../../protocol/report.js";
import { clipped, namer } from "../../../../wording/text.js";
import { networkSettingsOf } from "../../reported.js";
import { CONSTRUCTOR } from "../../spec/contract-spec.js";
import { isInvocation, type RustCalls } from "./calls.js";
import { FIRST_SDK_WITH } from "./sdk.js";
import type { TestSite } from "./site.js";
import { rustInteger, rustString } from "./values.js";

const LARGEST_STATE = 256 << 20;
/** An older host parses the Wasm anew for each call, and charges for that. */
const OLD_HOST_ALLOWANCE = 10;

function stateOf({ setup }: Report): string | undefined {
  const [packed] = setup.origins?.flatMap(({ state }) => state ?? []) ?? [];
  try {
    return packed && gunzipSync(Buffer.from(packed, "base64"), { maxOutputLength: LARGEST_STATE }).toString();
  } catch (error) {
    throw new SuiteError(
      `the report is damaged: the state that it began from cannot be read (${messageOf(error)})`,
      null,
    );
  }
}

/** Whether a contract holds a hash as a value, as a factory holds that of what it deploys. */
const isStoredIn = (state: string | undefined, hash: string): boolean => state?.includes(`"bytes":"${hash}"`) ?? false;

function isPassed({ setup }: Report, { log, exploits = [] }: Finding, hash: string): boolean {
  const calls = [
    ...[setup, ...exploits].flatMap(({ actions }) =>
      actions.flatMap((action): CallReport[] => ("call" in action ? [action.call] : [])),
    ),
    ...log.steps.flatMap((step) => step.calls),
  ];
  return calls.some(({ args }) => JSON.stringify(args).includes(hash));
}

/** Another result makes the test undecided. */
function writePinned(calls: RustCalls, { addresses }: Report, call: CallReport): void {
  if (!isInvocation(call)) return;
  calls.authorize(call);
  const actual = calls.send(call);
  const pair = calls.comparison(call, actual);
  const claim = namer(addresses)(`set-up's ${clipped(call.text)} gives ${clipped(call.return_text ?? "nothing")}`);
  calls.script.say(pair ? `same_value(${pair.join(", ")}, ${rustString(claim)});` : `${actual};`);
}

function writeAction(calls: RustCalls, action: SetupAction, trustlines: Set<string>): void {
  const { script } = calls;
  switch (action.kind) {
    case "account": {
      const balance = rustInteger(BigInt(action.balance));
      script.declare(action.strkey, `account(&env, ${rustString(action.strkey)}, ${balance}, ${action.flags})`);
      break;
    }
    case "signers": {
      const signers = action.signers.map(([signer, weight]) => `(&${script.address(signer)}, ${weight})`);
      script.say(
        `set_signers(&env, &${script.address(action.strkey)}, &[${signers.join(", ")}], ${action.threshold});`,
      );
      break;
    }
    case "trustline": {
      const [code = "", issuer = ""] = action.asset.split(":");
      const line = `trustline(&env, &${script.address(action.strkey)}, ${rustString(code)}, &${script.address(issuer)}, ${action.flags});`;
      const trustline = `${action.strkey} ${action.asset}`;
      if (!trustlines.has(trustline)) script.say(line);
      trustlines.add(trustline);
      break;
    }
    case "upload":
      script.say(`upload(&env, ${calls.code.wasm(action.hash)});`);
      break;
    case "upgrade":
      calls.setCode(action.contract, action.hash);
      break;
    case "advance":
      script.wait(action.gap);
      break;
    case "call":
      calls.make(action.call);
  }
}

/**
 * Gives the file that holds the state which it begins from, if it begins from one.
 * @param pinsResults Whether the test has constants that the suite may have worked out from set-up's results.
 */
export function writeSetUp(
  calls: RustCalls,
  report: Report,
  finding: Finding,
  { sdk, own }: TestSite,
  out: string,
  pinsResults: boolean,
): ExportedFile | undefined {
  const { script } = calls;
  const { setup, settings, wasm } = report;
  const { ttl } = networkSettingsOf(report);
  const ttls = [ttl.min_persistent, ttl.min_temporary, ttl.max].map(rustInteger).join(", ");
  script.say(
    `let env = new_env(${rustInteger(setup.ledger_sequence)}, ${rustInteger(BigInt(setup.timestamp))}, [${ttls}]);`,
  );
  if (sdk < FIRST_SDK_WITH.networkLimits) {
    const { instructions = 0, memory_bytes = 0 } = settings.limits;
    const limits = [instructions, memory_bytes].map((limit) => rustInteger(limit * OLD_HOST_ALLOWANCE));
    script.say(`env.host().budget_cloned().reset_limits(${limits.join(", ")}).unwrap();`);
  }

  const state = stateOf(report);
  const file = `${out.slice(0, -extname(out).length)}.state.json`;
  if (state !== undefined) {
    script.comment(`The state that the test ${setup.origins?.[0]?.test ?? ""} left.`);
    const stored = wasm.filter(({ hash }) => isStoredIn(state, hash));
    const replacements = stored.map(({ hash }) => `.replace(${rustString(hash)}, ${script.substitute(hash) ?? ""})`);
    script.say(
      `load(&env, ${stored.length > 0 ? "&" : ""}include_str!(${rustString(basename(file))})${replacements.join("")});`,
    );
  }

  const needsUpload = (hash: string, next: SetupAction | undefined): boolean => {
    if (hash === own?.hash) return isStoredIn(state, hash) || isPassed(report, finding, hash);
    const isDeployed = next?.kind === "call" && next.call.function === CONSTRUCTOR && next.call.wasm === hash;
    const isSwappedIn = setup.actions.some((action) => action.kind === "upgrade" && action.hash === hash);
    return !isDeployed && !isSwappedIn;
  };
  const trustlines = new Set<string>();
  const pinReadsAfter = (count: number): void => {
    const reads = pinsResults ? (setup.reads ?? []).filter(({ after_actions }) => after_actions === count) : [];
    for (const { call } of reads) writePinned(calls, report, call);
  };
  for (const [at, action] of setup.actions.entries()) {
    pinReadsAfter(at);
    if (pinsResults && action.kind === "call" && isInvocation(action.call)) writePinned(calls, report, action.call);
    else if (action.kind !== "upload" || needsUpload(action.hash, setup.actions[at + 1]))
      writeAction(calls, action, trustlines);
  }
  pinReadsAfter(setup.actions.length);
  calls.compileInAll();
  return state === undefined ? undefined : { file, text: state };
}
