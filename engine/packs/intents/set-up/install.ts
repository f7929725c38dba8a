// Deploys one contract, and initialises it, behind a proxy if it will have it no other way.
import type { Effects, FunctionForm, InstallableCode, Installer, WorldPort } from "../../../contract/index.js";
import { addressOf, type Participant, spell } from "../../../core/index.js";
import { type Assignment, type Parameter, solve, valueOf } from "../../../infer/solver/index.js";
import { fit } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import { NO_WAIT } from "../bridge.js";
import { bareName } from "../interface/function-names.js";
import { assemble, layOut, PAYMENT } from "../interface/layout.js";
import type { Neighbours } from "./neighbours.js";
import { settingsFor } from "./settings.js";

export interface InstallSite {
  readonly port: WorldPort;
  readonly installer: Installer;
  readonly neighbours: Neighbours;
  /** The suite's own values, by a parameter's name or path. */
  readonly given: ReadonlyMap<string, unknown>;
}

export interface Installed {
  readonly contract: Participant;
  /** The calls that were made, for the report. */
  readonly calls: readonly string[];
  readonly obstacle?: string;
}

type Args = Parameters<Installer["deploy"]>[2];

interface SolvedCall {
  readonly args: Args;
  readonly error: string | undefined;
  readonly progress: number;
}

const MOST_TRIES = 60;

export const constructorOf = ({ shape }: InstallableCode): FunctionForm => ({
  name: "constructor",
  inputs: shape.constructorInputs,
  output: undefined,
  isView: false,
  callsOthers: true,
});

/** Of several, the one that takes most is likeliest to do it all. */
export const initializerOf = ({ shape }: InstallableCode): FunctionForm | undefined =>
  shape.functions
    .filter(({ name, isView }) => !isView && says(bareName(name), "initializer"))
    .sort((left, right) => right.inputs.length - left.inputs.length)[0];

/** @param make Is called in a probe. */
function solveCall(
  entry: FunctionForm,
  make: (args: Args) => Effects,
  { port, neighbours, given }: InstallSite,
  mostTries = MOST_TRIES,
): SolvedCall {
  const layout = layOut(entry, { hasSecret: false, fields: new Map() });
  const parameters = layout.fields
    .filter((field) => field !== PAYMENT)
    .map((field): Parameter => {
      const { path, name, form } = field;
      const fitted = (value: unknown): unknown => fit(value, form, port.addresses);
      const own = given.get(path) ?? given.get(name);
      if (own !== undefined) return { id: path, name: path, candidates: [own] };
      const candidates = new Set(settingsFor(field, neighbours, port).map(fitted));
      return {
        id: path,
        name: path,
        candidates: [...candidates].filter((it) => it !== undefined),
        fromOperand: fitted,
      };
    });
  const valuesIn = (assignment: Assignment): Map<string, unknown> =>
    new Map(parameters.map((it) => [it.id, valueOf(it, assignment)]));
  const argsFrom = (values: ReadonlyMap<string, unknown>): Args => {
    const made = assemble(layout, {
      valueAt: (path) => values.get(path),
      branchAt: () => "one",
      encode: (_, value) => value,
    });
    // A list or a struct may be given whole.
    return Object.fromEntries(Object.entries(made).map(([name, value]) => [name, given.get(name) ?? value]));
  };
  const lacking = parameters.find(({ candidates }) => candidates.length === 0);
  if (lacking) return { args: {}, error: `no value could be made up for ${lacking.name}`, progress: 0 };
  const inProbe = <T>(code: () => T): T => port.stage.quietProbe(undefined, NO_WAIT, code);
  const { assignment, trial } = solve(
    parameters,
    (tried) => {
      const sent = valuesIn(tried);
      const effects = inProbe(() => {
        const { error, progress } = make(argsFrom(sent));
        return { error, progress };
      });
      return { effects, sent };
    },
    { mostTries },
  );
  return {
    args: argsFrom(valuesIn(assignment)),
    error: trial.effects.error?.message,
    progress: trial.effects.progress,
  };
}

/** An address that is nearly all one digit is a marker, as for the chain's coin, or is built into the chain. */
const isPlaceable = (address: string): boolean => new Set(address.slice(2)).size > 6;

const callText = (name: string, args: Args): string => `${name}(${spell(args).slice(1, -1)})`;

const ADVICE = "Give the arguments as `args` of setUpBridge, in a suite that `squall init --intents` writes.";

export function install(code: InstallableCode, site: InstallSite): Installed {
  const { port, installer, neighbours } = site;
  const { admin } = neighbours;
  const name = neighbours.unused(code.name);
  const address = port.addresses.named(name);
  const stuck = (cause: string): Installed => ({
    contract: installer.adopt(name, address, code),
    calls: [],
    obstacle: `${cause}. ${ADVICE}`,
  });
  for (const fixed of code.facts?.addresses ?? [])
    if (isPlaceable(fixed.address)) neighbours.likeliestFor(fixed, fixed.address);

  const built = solveCall(constructorOf(code), (args) => installer.deploy(name, code, args, admin), site);
  if (built.error !== undefined) return stuck(built.error);
  const initializer = initializerOf(code);
  const deployment = callText(`new ${code.name}`, built.args);
  if (!initializer) {
    installer.deploy(name, code, built.args, admin);
    return { contract: installer.adopt(name, address, code), calls: [deployment] };
  }

  function deployAndInitialize(isProxied: boolean, args: Args): { contract: Participant; effects: Effects } {
    const call = { function: (initializer as FunctionForm).name, args, sender: addressOf(admin) };
    const codeName = isProxied ? `${name}_code` : name;
    installer.deploy(codeName, code, built.args, admin);
    const contract = installer.adopt(name, address, code);
    const effects = isProxied
      ? installer.deployProxy(name, code, port.addresses.named(codeName), call)
      : port.call({ ...call, contract });
    return { contract, effects };
  }

  // What a constructor stores is lost behind a proxy, so that comes second.
  const ways = [0, MOST_TRIES].flatMap((mostTries) => [false, true].map((isProxied) => ({ isProxied, mostTries })));
  const refusals: SolvedCall[] = [];
  for (const { isProxied, mostTries } of ways) {
    const begun = solveCall(initializer, (args) => deployAndInitialize(isProxied, args).effects, site, mostTries);
    if (begun.error === undefined) {
      const calls = [
        deployment + (isProxied ? ", behind a proxy" : ""),
        callText(`${name}.${bareName(initializer.name)}`, begun.args),
      ];
      return { contract: deployAndInitialize(isProxied, begun.args).contract, calls };
    }
    refusals.push(begun);
  }
  return stuck(refusals.sort((left, right) => right.progress - left.progress)[0]?.error ?? "");
}
