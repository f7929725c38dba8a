// The contracts that a plan names, each with its code.
import type { WritingOptions } from "../../../contract/scaffolder.js";
import { contractsOf, mainContractOf, type SetupPlan, suiteNameOf } from "../../../contract/set-up-plan.js";
import type { PlannedTarget } from "../../../contract/target.js";
import { type CodeFile, nameCodeFiles } from "../../../contract/usual-names.js";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { suggest } from "../../../core/validate.js";
import { SorobanSnapshotLedger } from "../scratch/snapshot-ledger.js";
import { isToken } from "../sep41.js";
import { readWasm, type Wasm } from "../wasm-file.js";
import { unpackState, wasmIn } from "../test-states/load-state.js";
import type { StateFile } from "../test-states/state-file.js";

/** One that gets handlers. */
export interface SuiteContract {
  readonly name: string;
  /** Its types go by this name: its file's, or its own if it comes from a snapshot. */
  readonly code: string;
  readonly wasm: Wasm;
  /** False if its constructor is stuck. */
  readonly isDeployed: boolean;
  /** Those that set-up calls. Undefined for one from a snapshot, of which only the names can tell. */
  readonly initializers: readonly string[] | undefined;
}

/** All that a suite is written from. */
export interface SuiteSubject {
  readonly name: string;
  readonly plan: SetupPlan;
  readonly files: readonly (CodeFile & { readonly wasm: Wasm })[];
  readonly main: SuiteContract;
  /** In the plan's order. */
  readonly contracts: readonly SuiteContract[];
  /** The code of the plan's tokens that a snapshot holds, by name. */
  readonly storedTokens: ReadonlyMap<string, Wasm>;
  readonly isDrawable: WritingOptions["isDrawable"];
  /** The plan's, unpacked. */
  readonly state?: StateFile | undefined;
  readonly snapshot?: {
    readonly path: string;
    readonly isFork?: boolean;
    readonly upgrade: string | undefined;
    readonly knowsTtls: boolean;
  };
}

export const isAsset = ({ code }: Wasm): boolean => code.length === 0;

/** The names of the Stellar Asset Contracts, and of all the tokens: those that actors are given, and then the rest. */
export function tokensOf(subject: SuiteSubject): { readonly assets: string[]; readonly all: string[] } {
  const { plan, contracts, storedTokens } = subject;
  const inWasm = (name: string): boolean => (storedTokens.get(name)?.code.length ?? 0) > 0;
  const declared = plan.tokens.map(({ name }) => name);
  const assets = [
    ...contracts.filter(({ wasm }) => isAsset(wasm)).map(({ name }) => name),
    ...declared.filter((name) => !inWasm(name)),
  ];
  const tested = contracts.filter((it) => it.isDeployed && !isAsset(it.wasm) && isToken(it.wasm.spec));
  const all = [...assets, ...declared.filter(inWasm), ...tested.map(({ name }) => name)];
  const isFunded = (name: string): boolean => plan.actions.some((it) => it.kind === "fund" && it.token === name);
  return { assets, all: [...all.filter(isFunded), ...all.filter((name) => !isFunded(name))] };
}

export function fileOf({ files }: Pick<SuiteSubject, "files">, code: string): SuiteSubject["files"][number] {
  const file = files.find(({ name }) => name === code);
  if (file) return file;
  const names = files.map(({ name }) => name);
  throw new SuiteError(`set-up needs the code "${code}", and no file has that name. ${suggest(code, names)}`, null);
}

export function subjectOf(target: PlannedTarget, isDrawable: SuiteSubject["isDrawable"]): SuiteSubject {
  const { plan } = target;
  const paths = target.kind === "snapshot" ? target.others : [target.file, ...target.others];
  const files = nameCodeFiles(paths).map((file) => ({ ...file, wasm: readWasm(file.path) }));
  const ledger = target.kind === "snapshot" ? new SorobanSnapshotLedger(target) : undefined;

  const state = plan.state && unpackState(plan.state.snapshot);

  function storedCode(name: string, address: string | undefined): Wasm {
    const inState = (at: string): Wasm | undefined =>
      state && wasmIn(state, at, (code) => fileOf({ files }, code).wasm);
    const wasm = address === undefined ? undefined : (ledger?.wasmAt(address) ?? inState(address));
    if (wasm) return wasm;
    const lack = ledger ? `${displayPath(target.file)} has no code for it` : "it does not say which file has its code";
    throw new SuiteError(`set-up takes up ${name}, and ${lack}`, null);
  }

  const contracts = contractsOf(plan).map((action): SuiteContract => {
    const { name } = action;
    const code = action.code ?? name;
    if (action.kind === "adopt" && action.code === undefined)
      return { name, code, wasm: storedCode(name, action.address), isDeployed: true, initializers: undefined };
    const initializers = plan.actions.flatMap((it) =>
      it.kind === "call" && it.isInitializer && it.contract === name ? it.function : [],
    );
    const isDeployed = action.kind === "adopt" || !action.stuck;
    return { name, code, wasm: fileOf({ files }, code).wasm, isDeployed, initializers };
  });
  const origin = (target.kind === "snapshot" ? target.contracts[0] : files[0]?.name) ?? "";
  const mainName = mainContractOf(plan, origin);
  const main = contracts.find(({ name }) => name === mainName);
  if (!main) throw new SuiteError(`set-up neither deploys nor adopts ${origin}`, null);
  const stored = plan.tokens.filter(({ address }) => address !== undefined);
  const storedTokens = new Map(stored.map(({ name, address }) => [name, storedCode(name, address)]));
  const subject = { plan, files, main, contracts, storedTokens, isDrawable };
  if (target.kind !== "snapshot") return { ...subject, name: suiteNameOf(plan, origin), state };
  const snapshot = {
    path: target.file,
    isFork: target.isFork,
    upgrade: target.upgrade,
    knowsTtls: ledger?.knowsTtlsOf(origin) ?? true,
  };
  return { ...subject, name: main.name, snapshot };
}
