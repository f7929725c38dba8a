// Deploys a bridge from its source with all that it needs, or takes one from a fork.
import * as z from "zod";
import { type CommonContext, portOf } from "../../../contract/index.js";
import { addressOf, checkOptions, nameOf, type Participant, SuiteError } from "../../../core/index.js";
import { Token } from "../../../infer/tokens/index.js";
import { suiteContext } from "../../options.js";
import { layOut } from "../interface/layout.js";
import { type IntentsOptions, requireKnown } from "../options.js";
import { WHOLE_COIN } from "../sources/made-up.js";
import { constructorOf, initializerOf, install, type Installed, type InstallSite } from "./install.js";
import { Neighbours, PARTY_NAMES } from "./neighbours.js";
import { adoptBridge } from "./on-fork.js";

export interface BridgeSetUpOptions {
  /** A Solidity file or an artifact, as `world.deploy` takes it. With `at`, an ABI will do. */
  readonly source: string;
  /** The contracts that it needs. They are deployed first, the last of them first of all. */
  readonly others?: readonly string[];
  /** Its address on a fork. Nothing is then deployed. */
  readonly at?: string;
  /** Values for the parameters of constructors and initialisers, by name or path. The rest are worked out. */
  readonly args?: Readonly<Record<string, unknown>>;
}

/** To be spread into the options of `intents`. */
export type BridgeSetUp = Pick<IntentsOptions, "contract" | "actors" | "deployment" | "obstacle"> &
  Record<"admins" | "tokens", readonly Participant[]>;

const FUNDS = WHOLE_COIN * 10n ** 9n;

const setUpOptions = z.strictObject({
  source: z.string("expected the path of a .sol file or an artifact"),
  others: z.array(z.string()).default([]),
  at: z
    .string()
    .regex(/^0x[\da-f]{40}$/i, "expected 0x and 40 hex digits")
    .optional(),
  args: z.record(z.string(), z.unknown()).default({}),
});

function fund(
  holders: readonly Participant[],
  others: readonly Participant[],
  { port, neighbours }: InstallSite,
): void {
  for (const token of neighbours.tokens)
    for (const holder of holders) new Token(port, token).mint(addressOf(holder), FUNDS);
  // The pack gives the bridge itself its allowances.
  for (const token of [...neighbours.tokens, ...others]) {
    for (const spender of neighbours.spenders)
      for (const holder of holders) new Token(port, token).approve(addressOf(holder), addressOf(spender), FUNDS, 0);
  }
}

/** Works out a bridge's deployment on the EVM: its arguments, a proxy, tokens, and stand-ins for what was not given. */
export function setUpBridge(context: CommonContext, given: BridgeSetUpOptions): BridgeSetUp {
  checkOptions(suiteContext, context, "setUpBridge");
  const { source, others, at, args } = checkOptions(setUpOptions, given, "setUpBridge");
  const port = portOf(context.world, "setUpBridge");
  const { installer } = port;
  if (!installer)
    throw new SuiteError("setUpBridge is for the EVM. On this chain, `squall init --intents` writes a set-up.");
  const bridge = installer.read(source, at === undefined ? "deploy" : "call");
  const needed = others.map((other) => installer.read(other, "deploy")).reverse();
  const settings = [bridge, ...needed].flatMap((code) => [constructorOf(code), initializerOf(code) ?? []].flat());
  const names = settings.flatMap((entry) => [
    ...entry.inputs.map(({ name }) => name),
    ...layOut(entry, { hasSecret: false, fields: new Map() }).fields.flatMap(({ name, path }) => [name, path]),
  ]);
  requireKnown("args", "parameter", Object.keys(args), names);

  const actors = PARTY_NAMES.map((name) => installer.actor(name));
  const neighbours = new Neighbours(installer, [bridge, ...needed]);
  const site = { port, installer, neighbours, given: new Map(Object.entries(args)) };
  if (at !== undefined) {
    const adopted = adoptBridge(bridge, at.toLowerCase(), actors, FUNDS, site);
    fund([...actors, ...adopted.admins], adopted.tokens, site);
    return { ...adopted, actors, tokens: [...adopted.tokens, ...neighbours.tokens] };
  }

  const installed: Installed[] = [];
  for (const code of [...needed, bridge]) {
    const done = install(code, site);
    installed.push(done);
    neighbours.deployed.set(code, done.contract);
  }
  const standIns = neighbours.standIns.map((it) => `${nameOf(it)} is a stand-in, which consents to every call`);
  // An order or a setting may name a contract of its own choice, such as a prover.
  neighbours.likeliestFor({ name: "stand_in", typeName: undefined });
  const admins = [neighbours.admin, ...neighbours.standIns];
  fund([...actors, ...admins], [], site);
  const deployment = [...installed.flatMap(({ calls }) => calls), ...standIns];
  const obstacle = installed.find((it) => it.obstacle !== undefined)?.obstacle;
  return {
    contract: (installed.at(-1) as Installed).contract,
    actors,
    admins,
    tokens: neighbours.tokens,
    deployment,
    obstacle,
  };
}
