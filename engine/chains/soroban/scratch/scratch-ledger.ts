// A Soroban ledger on which plans are run again and again.
import { portOf, type WorldPort } from "../../../contract/port.js";
import type { NamedCode, ScratchLedger, TokenConventions, TracedCall } from "../../../contract/scratch-ledger.js";
import {
  type AdoptAction,
  type ApproveAction,
  type FundAction,
  type PlannedActor,
  type PlannedMock,
  type PlannedStandIn,
  type PlannedToken,
  referenceTo,
} from "../../../contract/set-up-plan.js";
import type { CodeFile } from "../../../contract/usual-names.js";
import type { Frame } from "../../../core/chain/call.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import { type Checkpoint, Stage } from "../../../core/chain/stage.js";
import { SuiteError } from "../../../core/errors.js";
import { suggest } from "../../../core/validate.js";
import type { Fields } from "../../../core/values/plain-data.js";
import type { Asset } from "../asset.js";
import { isActor } from "../auth/actor.js";
import type { SorobanCall } from "../call.js";
import { SorobanChain } from "../chain.js";
import { type Contract, specOf } from "../client.js";
import { addressFor, create } from "../create.js";
import { createdBy, runningCode, whyNothingToAdopt } from "../created.js";
import { interfaceOfSpec } from "../interface.js";
import { createBorrower } from "../mock/shipped/borrower.js";
import { mockConventions } from "../mock/shipped/conventions.js";
import { createOracle } from "../mock/shipped/oracle.js";
import { NOWHERE } from "../origins/fork.js";
import { SorobanEffects } from "../port/effects.js";
import { isToken, mintOf, SEP41 } from "../sep41.js";
import { SetUp } from "../set-up.js";
import { SorobanWorld } from "../soroban-world.js";
import { CONSTRUCTOR, type ContractSpec } from "../spec/contract-spec.js";
import { standInConventions } from "../stand-in/conventions.js";
import type { Arities } from "../stand-in/stand-in.js";
import { type ExportEffects, readWasm, type Wasm } from "../wasm-file.js";
import { assetCodeFor } from "./asset-code.js";
import { placeStandIn } from "../stand-in/place-stand-in.js";
import type { StateSite } from "../test-states/load-state.js";
import { SorobanTracer } from "../tracer.js";
import { blockFeaturesIn } from "../../../core/guide/features.js";

export function namedCodeOf(name: string, { spec, exports }: Wasm): NamedCode {
  const reaching = (what: keyof ExportEffects): Set<string> =>
    new Set([...exports].filter(([, reach]) => reach[what]).map(([exported]) => exported));
  return {
    name,
    interface: interfaceOfSpec(spec),
    hasConstructor: spec.functions.has(CONSTRUCTOR),
    canCreate: reaching("creates").size > 0,
    isToken: isToken(spec),
    writers: reaching("writes"),
    signatureCheckers: reaching("requiresAuth"),
  };
}

const flattened = (frames: readonly Frame[]): Frame[] => frames.flatMap((frame) => [frame, ...flattened(frame.calls)]);

export class SorobanScratchLedger implements ScratchLedger {
  readonly chain = new SorobanChain();
  protected readonly stage = new Stage(this.chain);
  protected readonly setUp = new SetUp(this.chain);
  readonly world = new SorobanWorld(this.setUp, this.stage, NOWHERE);
  readonly port: WorldPort = portOf(this.world, "set-up");
  readonly codes: readonly NamedCode[];
  readonly standIns = standInConventions;
  readonly mocks = mockConventions;

  readonly tokens: TokenConventions = {
    standardFunctions: Object.keys(SEP41),
    // An oracle has decimals too.
    revealsToken: (name) => name === "mint" || (Object.hasOwn(SEP41, name) && name !== "decimals"),
    lacksAllowance: ({ name }) => name === "AllowanceError",
    issuerOf: (token) => [...this.chain.directory.names].find(([, name]) => name === `${token} issuer`)?.[0],
    handOver: (token, minter) => ({
      kind: "call",
      contract: token,
      function: "set_admin",
      args: { new_admin: referenceTo(minter) },
    }),
  };

  private readonly uploads = new Map<string, { readonly hash: Buffer; readonly spec: ContractSpec }>();
  /** A suite's world takes each name only once, so these are made once and kept through every reset. */
  private readonly lasting = new Map<string, Participant>();
  private readonly madeTokens = new Set<string>();
  /** What the actions since the last reset have deployed or adopted. */
  private readonly contracts = new Map<string, Participant>();
  /** What their calls have created, the earliest first. Some of those calls may have been undone. */
  private readonly created = new Set<string>();
  private start: Checkpoint;

  /** @param begin Loads the state that it is to begin from. */
  constructor(files: readonly CodeFile[], begin?: (site: StateSite) => void) {
    this.chain.locatesCalls = false;
    this.inSetUp(() => begin?.({ setUp: this.setUp, stage: this.stage, world: this.world }));
    this.codes = files.map(({ name, path }) => {
      const wasm = readWasm(path);
      this.uploads.set(name, { hash: this.inSetUp(() => this.world.upload(path)), spec: wasm.spec });
      return namedCodeOf(name, wasm);
    });
    this.start = this.stage.save();
  }

  reset(actors: readonly PlannedActor[], tokens: readonly PlannedToken[]): void {
    const { world, lasting } = this;
    this.stage.restore(this.start);
    this.chain.release(this.start.chain);
    this.chain.forgetCalls();
    this.contracts.clear();
    this.created.clear();
    this.chain.directory.mocks.clear();
    this.chain.willingSigners = [];
    this.inSetUp(() => {
      for (const { name, address } of actors.filter((it) => !lasting.has(it.name)))
        lasting.set(name, address === undefined ? world.actors(name)[0] : world.actor(address, { name }));
      for (const { name, address } of tokens.filter((it) => !lasting.has(it.name))) {
        lasting.set(
          name,
          address === undefined ? world.asset(assetCodeFor(name), { name }) : this.storedContract(name, address),
        );
        if (address === undefined) this.madeTokens.add(name);
      }
    });
    this.keepAsStart();
  }

  addStandIn({ name, answers, address }: PlannedStandIn): void {
    const spec = this.inSetUp(() => placeStandIn(this.setUp, name, answers, address));
    this.enter(name, spec, address);
  }

  addMock(mock: PlannedMock): void {
    const { name, address: at } = mock;
    const client = this.inSetUp(() => {
      if (mock.kind === "oracle") {
        const assets = mock.tokens.map((token) => this.addressOf(token));
        return createOracle(this.setUp, name, { assets, decimals: mock.decimals, price: mock.price, at });
      }
      const { callback, arity, returns } = mock;
      const tokens = mock.tokens.map((token) => this.clientOf(token));
      return createBorrower(this.setUp, name, {
        lender: this.addressOf(mock.lender),
        callback,
        arity,
        returns,
        tokens,
        at,
      });
    });
    this.enter(name, specOf(client, "addMock"), at);
  }

  participant(name: string): Participant | undefined {
    return this.lasting.get(name) ?? this.contracts.get(name);
  }

  addressOf(name: string): string {
    const participant = this.participant(name);
    return participant ? addressOf(participant) : this.inSetUp(() => this.world.address(name));
  }

  publicKeyOf(actor: string): Buffer | undefined {
    const participant = this.participant(actor);
    return isActor(participant) ? participant.publicKey : undefined;
  }

  hashOf(code: string): Buffer {
    return this.uploadOf(code).hash;
  }

  codeAt(address: string): NamedCode | undefined {
    const hash = this.chain.fetcher.executable(address);
    return hash ? this.codes.find(({ name }) => this.hashOf(name).equals(hash)) : undefined;
  }

  uploadBlank(arities: Arities): Buffer {
    return this.inSetUp(() => this.world.uploadBlank(arities));
  }

  deploy(name: string, code: string, args: Fields): TracedCall {
    const { hash, spec } = this.uploadOf(code);
    const traced = this.trace(undefined, () => create(this.chain, name, hash, spec, args));
    if (!traced.effects.error) this.enter(name, spec);
    return traced;
  }

  call(contract: string, name: string, args: Fields, signers?: readonly string[]): TracedCall {
    const method = this.clientOf(contract)[name];
    if (!method) throw new SuiteError(`${contract} has no function "${name}"`, null);
    return this.trace(signers, () => method(args));
  }

  adopt({ name, code, address = this.unnamedChild(name, code) }: AdoptAction): void {
    if (this.lasting.has(name)) return;
    if (this.setUp.origins.length > 0 && code === undefined) {
      this.lasting.set(
        name,
        this.inSetUp(() => this.storedContract(name, address)),
      );
      return;
    }
    const client = this.chain.contractAt(address, name);
    if (!client) throw new SuiteError(`there is no contract at ${address} to adopt as ${name}`, null);
    this.chain.directory.names.set(address, name);
    this.contracts.set(name, client);
  }

  fund({ token, holders, amount }: FundAction): void {
    const client = this.clientOf(token);
    const addresses = holders.map((name) => this.addressOf(name));
    const mint = mintOf(specOf(client, "fund"));
    this.inSetUp(() => {
      const give = (): unknown => (client as object as Asset).fund(addresses, amount);
      if (this.madeTokens.has(token)) give();
      else if (!this.world.wasmHash(client)) this.stage.attempt(give);
      else if (mint) for (const to of addresses) this.stage.attempt((): unknown => client.mint?.(mint(to, amount)));
    });
  }

  approve({ token, owners, spender, amount, ledgers = this.chain.ttl.max - 1 }: ApproveAction): void {
    const client = this.clientOf(token);
    const terms = { spender: this.addressOf(spender), amount, expiration_ledger: this.chain.now.ledger + ledgers };
    for (const owner of owners)
      this.inSetUp((): unknown => client.approve?.({ from: this.addressOf(owner), ...terms }));
  }

  blocksReachedBy(calls: () => void): number[] {
    const tracer = new SorobanTracer(this.chain, this.setUp);
    tracer.open();
    calls();
    return tracer.close().flatMap((_, call) => blockFeaturesIn(tracer.trace(call).blocks));
  }

  /** Makes the present state the one that a reset goes back to. */
  protected keepAsStart(): void {
    this.start = this.stage.save();
  }

  protected inSetUp<T>(code: () => T): T {
    return this.stage.within(this.setUp.scope, code);
  }

  private unnamedChild(name: string, code: string | undefined): string {
    if (code === undefined)
      throw new SuiteError(`set-up adopts ${name}, and gives neither its code nor its address`, null);
    const others = [...this.contracts].filter(([it]) => it !== name);
    const names = new Map(others.map(([it, contract]) => [addressOf(contract), it]));
    const created = runningCode(this.chain, this.created, this.hashOf(code));
    const address = created.find((it) => !names.has(it));
    if (address !== undefined) return address;
    const named = created.flatMap((it) => names.get(it) ?? []);
    throw new SuiteError(`set-up cannot adopt ${name}: ${whyNothingToAdopt(code, named)}`, null);
  }

  /** A call that was undone may have created the same contract. Its place in the order and its name are then void. */
  private noteCreation(address: string): void {
    this.created.delete(address);
    this.created.add(address);
    for (const [name, contract] of this.contracts) if (addressOf(contract) === address) this.contracts.delete(name);
  }

  private storedContract(name: string, address: string): Participant {
    const isAsset = this.chain.fetcher.executable(address)?.length === 0;
    return isAsset ? this.world.asset(address, { name }) : this.world.contract(address, { name });
  }

  private enter(name: string, spec: ContractSpec, address = addressFor(this.chain, name)): void {
    this.chain.directory.names.set(address, name);
    this.contracts.set(name, this.chain.clientOf({ name, address }, spec));
  }

  private clientOf(name: string): Contract {
    const participant = this.participant(name);
    if (!participant) throw new SuiteError(`set-up has no contract "${name}" yet`, null);
    return participant as Contract;
  }

  private uploadOf(code: string): { readonly hash: Buffer; readonly spec: ContractSpec } {
    const upload = this.uploads.get(code);
    if (upload) return upload;
    throw new SuiteError(`no file has the code "${code}". ${suggest(code, [...this.uploads.keys()])}`, null);
  }

  private trace(signers: readonly string[] | undefined, makeCall: () => unknown): TracedCall {
    const calls: SorobanCall[] = [];
    const scope = { access: "write", signers: signers?.map((name) => this.addressOf(name)), calls } as const;
    this.chain.tracing = true;
    try {
      this.stage.within(scope, () => this.stage.attempt(makeCall));
    } finally {
      this.chain.tracing = false;
    }
    const call = calls.at(-1) as SorobanCall;
    for (const address of createdBy(call)) this.noteCreation(address);
    let frames: Frame[] | undefined;
    return {
      effects: new SorobanEffects(call),
      get authorized() {
        return call.auth.map(({ signer, invocation }) => ({ signer, contract: invocation.contract }));
      },
      get work() {
        return call.instructions;
      },
      get frames() {
        return (frames ??= flattened(call.tree));
      },
    };
  }
}
