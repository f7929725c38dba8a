import type {
  CallableFunction,
  ChainDriver,
  ChainUsage,
  OpenChain,
  Provenance,
  SuiteSite,
} from "../../contract/driver.js";
import type { Explainer } from "../../contract/explainer.js";
import type { Scope } from "../../core/chain/chain.js";
import { Stage } from "../../core/chain/stage.js";
import { SuiteError } from "../../core/errors.js";
import { callerLocation } from "../../core/location.js";
import type { SourceLocation } from "../../protocol/report.js";
import type { SuiteTypes } from "../../protocol/suite-types.js";
import { slug } from "../../wording/text.js";
import { SorobanChain } from "./chain.js";
import { type AuthMode, networkOptionFields, type NetworkOptions } from "./network.js";
import { imageOf, type LedgerImage } from "./origins/image.js";
import { provenanceOf } from "./provenance.js";
import { backend } from "./sandbox/addon.js";
import { SetUp } from "./set-up.js";
import { SorobanWorld } from "./soroban-world.js";
import { suiteTypesOf, undeclaredEventNames } from "./suite-types.js";
import { SorobanMutator } from "./mutants/mutator.js";
import { SorobanTracer } from "./tracer.js";
import type { World } from "./world.js";

interface AuthRequirement {
  readonly mode: AuthMode;
  readonly reason: string;
  readonly location: SourceLocation | undefined;
}

export class OpenSoroban implements OpenChain {
  readonly chain: SorobanChain;
  readonly stage: Stage;
  readonly setUpScope: Scope;
  readonly tracer: SorobanTracer;
  readonly mutator: SorobanMutator;
  readonly context: { readonly world: World; readonly requireAuth: (mode: AuthMode, reason: string) => void };
  private readonly setUp: SetUp;
  private readonly overrides: NetworkOptions;
  private readonly requirements: AuthRequirement[] = [];
  private configured: NetworkOptions = {};

  constructor({ suite, folder, overrides, shortcuts, mutant, link, excusing }: SuiteSite) {
    this.chain = new SorobanChain(shortcuts);
    this.chain.explainer.excusing = excusing;
    this.stage = new Stage(this.chain);
    this.setUp = new SetUp(this.chain);
    this.setUpScope = this.setUp.scope;
    this.tracer = new SorobanTracer(this.chain, this.setUp);
    this.tracer.open();
    this.mutator = new SorobanMutator(this.chain, () => this.tracer.charts());
    if (mutant) this.mutator.install(mutant);
    this.overrides = overrides;
    this.context = {
      world: new SorobanWorld(this.setUp, this.stage, { folder, defaultCache: `${slug(suite)}.fork.json`, link }),
      requireAuth: (mode, reason) => {
        this.setUp.require("requireAuth");
        this.requirements.push({ mode, reason, location: callerLocation() });
      },
    };
    this.configure({});
  }

  configure(options: NetworkOptions): void {
    if (options.ttl && this.setUp.hasCalled)
      throw new SuiteError("configure({ ttl }) must come before anything is deployed");
    const configured = { ...this.configured, ...options };
    const { auth = configured.auth, credentials = configured.credentials, ttl = configured.ttl } = this.overrides;
    this.configured = configured;
    this.chain.configure({ ...configured, auth, credentials, ttl });
  }

  finishSetUp(): void {
    const { chain, overrides } = this;
    this.setUp.finishing?.();
    chain.fetcher.isListing = false;
    const unmet = this.requirements.find(({ mode }) => mode !== chain.auth);
    if (!unmet) return;
    const advice = overrides.auth ? `Leave out --auth ${overrides.auth}.` : `Add configure({ auth: "${unmet.mode}" }).`;
    throw new SuiteError(
      `${unmet.reason}. It needs ${unmet.mode} auth, and this run has ${chain.auth}. ${advice}`,
      unmet.location ?? null,
    );
  }

  get explainer(): Explainer {
    return this.chain.explainer;
  }

  provenance(): Provenance {
    return provenanceOf(this.setUp);
  }

  functions(): CallableFunction[] {
    return this.chain.directory.specsInUse.flatMap(({ callable, views }) =>
      callable.map(({ name, inputs }) => ({ name, inputs: inputs.map((it) => it.name), isView: views.includes(name) })),
    );
  }

  types(): SuiteTypes {
    return suiteTypesOf(this.setUp);
  }

  undeclaredEventNames(): string[] {
    return undeclaredEventNames(this.chain);
  }

  usage(): ChainUsage {
    return { sandbox: backend(), readCache: this.chain.sandbox.readCounts() };
  }

  image(): LedgerImage {
    return imageOf(this.chain);
  }
}

export const sorobanDriver: ChainDriver<OpenSoroban> = {
  id: "soroban",
  optionFields: networkOptionFields,
  hasBudgets: true,
  open: (site) => new OpenSoroban(site),
};
