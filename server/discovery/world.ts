// A suite's `world` as the evaluator sees it: it notes the names that set-up gives, and the files that it deploys.
import { splitContractPath } from "../../engine/chains/evm/artifacts/contract-path.js";
import { normalPath } from "../paths.js";
import type { SuiteOutline } from "./outline.js";
import { memberOf, recordOf, UNKNOWN, type Value } from "./value.js";

type Call = NonNullable<Value["call"]>;

/** @param isCertain Whether the call that is being followed surely runs. */
export function worldOf(suite: SuiteOutline, folder: string, isCertain: () => boolean): Value {
  const loseCast = (): Value => {
    suite.hasWholeCast = false;
    return UNKNOWN;
  };
  const enlist = (kind: "actor" | "contract", { text }: Value = UNKNOWN): Value => {
    if (!text) return loseCast();
    suite.cast.push({ kind, name: text.value, site: text.site });
    return kind === "actor" ? { actor: text.value } : { contract: { name: text.value } };
  };
  const load = ({ text }: Value = UNKNOWN, forCalls = false): string | undefined => {
    if (!text) return undefined;
    const { path: spelled, contractName } = splitContractPath(text.value);
    const path = normalPath(folder, spelled);
    suite.contractFiles.push({
      name: text.value,
      site: text.site,
      path,
      contractName,
      forCalls,
      isCertain: isCertain(),
    });
    return path;
  };
  const loading =
    (at: number, forCalls = false): Call =>
    (args) => {
      load(args[at], forCalls);
      return UNKNOWN;
    };
  const deploy: Call = ([name, file]) => {
    const { contract } = enlist("contract", name);
    const path = load(file);
    return contract ? { contract: { ...contract, path } } : UNKNOWN;
  };
  const named: Call = ([name]) => enlist("contract", name);
  const common: Record<string, Call> = {
    actors: (names) => ({ items: names.map((name) => enlist("actor", name)) }),
    actor: ([, options]) => enlist("actor", memberOf(options, "name")),
    deploy,
  };
  const soroban: Record<string, Call> = {
    adopt: deploy,
    upgrade: loading(1),
    upload: loading(0),
    multisig: ([name]) => enlist("actor", name),
    asset([code, options]) {
      const isRenamed = options && (!options.fields || options.isPartial === true || options.fields.has("name"));
      return enlist("contract", isRenamed ? memberOf(options, "name") : code);
    },
    contract: ([, options]) => enlist("contract", memberOf(options, "name")),
    standIn: named,
    mock: named,
    mockOracle: named,
    mockBorrower: named,
    mockToken: named,
    account: loseCast,
    load([, options]) {
      const { fields, items } = memberOf(options, "wasm");
      for (const { text } of items ?? fields?.values() ?? [])
        if (text) suite.loadedWasm.push(normalPath(folder, text.value));
      return loseCast();
    },
  };
  const evm: Record<string, Call> = {
    contract([, path, options]) {
      load(path, true);
      return enlist("contract", memberOf(options, "name"));
    },
    artifact: loading(0, true),
    addChain: () => world,
  };
  const members = Object.entries({ ...common, ...(suite.chain === "evm" ? evm : soroban) });
  const fields = Object.fromEntries(members.map(([name, call]) => [name, { call, onEscape: loseCast }]));
  const world: Value = { ...recordOf(fields), isPartial: true };
  return world;
}
