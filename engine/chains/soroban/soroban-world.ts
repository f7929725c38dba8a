import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { Operands } from "../../contract/operands.js";
import { registerPort } from "../../contract/port.js";
import type { Now } from "../../core/chain/chain.js";
import { SuiteError } from "../../core/errors.js";
import { type GapLike, toGap } from "../../core/time/gap.js";
import type { Ghost } from "../../core/suite/ghosts.js";
import { displayPath } from "../../core/location.js";
import { noteLook } from "../../core/verdict/activity.js";
import { addressOf, identityOf, type Participant } from "../../core/chain/participant.js";
import type { Stage } from "../../core/chain/stage.js";
import { declaredName } from "../../core/suite/suite-builder.js";
import { validate } from "../../core/validate.js";
import { addressToXdr, shortNameOf } from "./address.js";
import { addressOption, type Asset, type AssetOptions, createAsset } from "./asset.js";
import { type Account, type Actor, createActor, impersonate } from "./auth/actor.js";
import { type AccountOptions, accountOptions, createCustomAccount } from "./auth/custom-account.js";
import type { AuthEntry } from "./auth/entry.js";
import { createMultisig, type Multisig, type MultisigOptions } from "./auth/multisig.js";
import { signAhead, submitWith } from "./auth/own-entries.js";
import { createSmartAccount, type SmartAccount } from "./auth/smart-account.js";
import type { SorobanChain } from "./chain.js";
import { type Address, type Contract, specOf, type UntypedMethods } from "./client.js";
import { addressFor, create } from "./create.js";
import { runningCode, whyNothingToAdopt } from "./created.js";
import { extendTtl } from "./extend-ttl.js";
import { type EntryFilter, type LedgerEntry, listEntries } from "./ledger-entries.js";
import { createMock } from "./mock/custom/create-mock.js";
import type { MockFunctions, MockOptions } from "./mock/custom/types.js";
import { createBorrower, type MockBorrower, type MockBorrowerOptions } from "./mock/shipped/borrower.js";
import { createOracle, type MockOracle, type MockOracleOptions } from "./mock/shipped/oracle.js";
import { createToken, type MockToken, type MockTokenOptions } from "./mock/shipped/token.js";
import { sha256 } from "./network.js";
import { operandsOf } from "./operands.js";
import { requireUntouched } from "./origins/begin.js";
import { fitUploadedCode } from "./origins/code-fit.js";
import { fork, type ForkOptions, type ForkSite } from "./origins/fork.js";
import { loadSnapshot } from "./origins/snapshot.js";
import { SorobanPort } from "./port/port.js";
import type { SetUp } from "./set-up.js";
import type { ContractSpec } from "./spec/contract-spec.js";
import { type Answers, type Arities, blankCode } from "./stand-in/stand-in.js";
import { createTwin, type Twin } from "./twin.js";
import { readWasm } from "./wasm-file.js";
import type { NetworkSettings, ProbeOptions, SignOptions, World } from "./world.js";
import { uploadOwnCode } from "./mock/place-code.js";
import { placeStandIn } from "./stand-in/place-stand-in.js";
import { type LoadOptions, loadTest } from "./test-states/load-test.js";
import type { LoadedTest } from "./test-states/loaded-test.js";

const pathOf = (what: string): z.ZodType<string | URL> =>
  z.union([z.string().min(1), z.instanceof(URL)], `expected the path of ${what}`);
const wasmPath = pathOf("a Wasm file");
const snapshotPath = pathOf("a snapshot");
const entryFilter = z.strictObject({ contract: addressOption.optional(), loaded: z.uint32().optional() });
const probeOptions = z.strictObject({
  signers: z.union([z.literal("everyone"), z.array(addressOption)], 'expected a list of actors, or "everyone"'),
  quiet: z.boolean().optional(),
  after: z.custom<GapLike>().optional(),
});
const placeOption = { at: addressOption.optional() };
const contractOptions = z.strictObject({ name: declaredName.optional() });

export class SorobanWorld implements World {
  readonly #setUp: SetUp;
  readonly #chain: SorobanChain;
  readonly #stage: Stage;
  readonly #site: ForkSite;
  readonly #smartAccounts = new Map<string, SmartAccount>();

  /** @param site Its folder is what paths are relative to. */
  constructor(setUp: SetUp, stage: Stage, site: ForkSite) {
    this.#setUp = setUp;
    this.#chain = setUp.chain;
    this.#stage = stage;
    this.#site = site;
    registerPort(this, new SorobanPort(this, this.#chain, stage));
  }

  get now(): Now {
    noteLook();
    return this.#chain.now;
  }

  get settings(): NetworkSettings {
    const { auth, ttl, limits } = this.#chain;
    return { auth, ttl: { ...ttl }, limits: { ...limits } };
  }

  load(file: string | URL): undefined;
  load(file: string | URL | Uint8Array, options: LoadOptions): LoadedTest;
  load(file: string | URL | Uint8Array, options?: LoadOptions): LoadedTest | undefined {
    requireUntouched(this.#setUp, "world.load");
    const path = (): string => this.#pathOf(validate(snapshotPath, file, "world.load"));
    if (options === undefined) {
      loadSnapshot(this.#setUp, path());
      return undefined;
    }
    const site = { setUp: this.#setUp, stage: this.#stage, world: this };
    return loadTest(site, file instanceof Uint8Array ? file : path(), options, (where) => this.#pathOf(where));
  }

  fork(options: ForkOptions): void {
    requireUntouched(this.#setUp, "world.fork");
    fork(this.#setUp, options, this.#site);
  }

  actor(where: Address, options: { readonly name?: string } = {}): Account {
    this.#setUp.require("world.actor");
    const address = addressOf(validate(addressOption, where, "world.actor"));
    return impersonate(this.#setUp, address, validate(contractOptions, options, "world.actor").name);
  }

  actors<const Names extends readonly string[]>(...names: Names): { -readonly [Index in keyof Names]: Actor } {
    this.#setUp.require("world.actors");
    const actors = names.map((name) => createActor(this.#setUp, validate(declaredName, name, "world.actors")));
    return actors as { -readonly [Index in keyof Names]: Actor };
  }

  multisig(name: string, options: MultisigOptions): Multisig {
    this.#setUp.require("world.multisig");
    this.#chain.preferRealAuth();
    return createMultisig(this.#setUp, validate(declaredName, name, "world.multisig"), options);
  }

  account(contract: Address): SmartAccount;
  account(contract: Address, options: AccountOptions): Account;
  account(contract: Address, options?: AccountOptions): Account {
    this.#setUp.require("world.account");
    this.#chain.preferRealAuth();
    const client = this.contract<UntypedMethods>(validate(addressOption, contract, "world.account"));
    const identity = identityOf(client);
    const spec = specOf(client, "world.account");
    if (options)
      return createCustomAccount(this.#setUp, identity, spec, validate(accountOptions, options, "world.account"));
    const account = this.#smartAccounts.get(identity.address) ?? createSmartAccount(this.#setUp, client, spec);
    this.#smartAccounts.set(identity.address, account);
    return account;
  }

  asset(code: string, options: AssetOptions = {}): Asset {
    this.#setUp.require("world.asset");
    return createAsset(this.#setUp, code, options);
  }

  deploy<Methods extends object>(name: string, wasm: string | URL, args: object = {}): Contract<Methods> {
    this.#setUp.require("world.deploy");
    const address = this.#declare(name, "world.deploy");
    const { hash, spec } = this.#upload(wasm, "world.deploy");
    create(this.#chain, name, hash, spec, args);
    return this.contract(address);
  }

  adopt<Methods extends object>(name: string, wasm: string | URL): Contract<Methods> {
    this.#setUp.require("world.adopt");
    const { directory } = this.#chain;
    const path = this.#pathOf(validate(wasmPath, wasm, "world.adopt"));
    const created = runningCode(this.#chain, this.#setUp.created, sha256(readWasm(path).code));
    const address = created.find((it) => !directory.names.has(it));
    if (address === undefined) {
      const named = created.flatMap((it) => directory.names.get(it) ?? []);
      throw new SuiteError(`world.adopt: ${whyNothingToAdopt(displayPath(path), named)}`);
    }
    directory.declare(validate(declaredName, name, "world.adopt"), address);
    return this.contract(address);
  }

  standIn(name: string, answers: Answers, options: { readonly at?: Address } = {}): Participant {
    this.#setUp.require("world.standIn");
    const { at } = validate(z.strictObject(placeOption), options, "world.standIn");
    const address = this.#declare(name, "world.standIn", at);
    placeStandIn(this.#setUp, name, answers, at && address);
    return this.contract(address);
  }

  mock<Methods extends object>(name: string, functions: MockFunctions, options: MockOptions = {}): Contract<Methods> {
    const site = {
      setUp: this.#setUp,
      ghosts: this.#stage.ghosts,
      pathOf: (where: string | URL) => this.#pathOf(where),
    };
    return this.#addMock(name, "world.mock", () => createMock(site, name, functions, options)) as Contract<Methods>;
  }

  mockOracle(name: string, options: MockOracleOptions = {}): MockOracle {
    return this.#addMock(name, "world.mockOracle", () => createOracle(this.#setUp, name, options), options);
  }

  mockBorrower(name: string, options: MockBorrowerOptions): MockBorrower {
    return this.#addMock(name, "world.mockBorrower", () => createBorrower(this.#setUp, name, options), options);
  }

  mockToken(name: string, options: MockTokenOptions = {}): MockToken {
    return this.#addMock(name, "world.mockToken", () => createToken(this.#setUp, name, options));
  }

  upload(wasm: string | URL): Buffer {
    this.#setUp.require("world.upload");
    const { hash, spec } = this.#upload(wasm, "world.upload");
    this.#chain.directory.usedCode.uploads.add(spec);
    return hash;
  }

  uploadBlank(arities: Arities): Buffer {
    this.#setUp.require("world.uploadBlank");
    const hash = uploadOwnCode(this.#setUp, { ...blankCode(arities), label: "blank" });
    this.#chain.directory.idleCode.add(hash.toString("hex"));
    return hash;
  }

  upgrade<Methods extends object>(contract: Address, wasm: string | URL | Uint8Array): Contract<Methods> {
    this.#setUp.require("world.upgrade", "in a step, call the contract's own upgrade function");
    const { directory, fetcher, sandbox } = this.#chain;
    const address = addressOf(validate(addressOption, contract, "world.upgrade"));
    if (!fetcher.executable(address)?.length)
      throw new SuiteError(`world.upgrade: there is no Wasm contract at ${directory.names.get(address) ?? address}`);
    const hash = wasm instanceof Uint8Array ? Buffer.from(wasm) : this.#upload(wasm, "world.upgrade").hash;
    if (hash.length !== 32 || !sandbox.code(hash))
      throw new SuiteError("world.upgrade takes the path of a Wasm file, or a hash that world.upload gave");
    sandbox.setExecutable(addressToXdr(address), hash);
    const code = directory.codeOf(hash);
    if (code) directory.usedCode.uploads.add(code.spec);
    this.#setUp.note({ kind: "upgrade", contract: address, hash: hash.toString("hex") });
    return this.contract(address);
  }

  twin(prepare: () => unknown): Twin {
    this.#setUp.require("world.twin");
    return createTwin(this.#setUp, prepare);
  }

  address(name: string): string {
    const { directory } = this.#chain;
    const address = directory.addressOf(validate(declaredName, name, "world.address")) ?? addressFor(this.#chain, name);
    if (this.#setUp.isRunning) directory.names.set(address, name);
    return address;
  }

  contract<Methods extends object>(where: Address, options: { readonly name?: string } = {}): Contract<Methods> {
    const { directory, fetcher } = this.#chain;
    const address = addressOf(validate(addressOption, where, "world.contract"));
    noteLook();
    const hash = fetcher.executable(address);
    const known = directory.names.get(address);
    const [origin] = this.#setUp.origins;
    directory.requireCode(address, hash);
    const code = directory.codeOf(hash);
    const place = origin ? ` in ${origin.kind === "fork" ? "the fork" : origin.file}` : "";
    if (!code) throw new TypeError(`world.contract: there is no contract at ${known ?? address}${place}`);
    const isLoaded = origin !== undefined && this.#setUp.isRunning;
    // A repro must be able to name it.
    const fallback = isLoaded && known === undefined ? shortNameOf(address) : undefined;
    const name = validate(contractOptions, options, "world.contract").name ?? fallback;
    if (isLoaded) this.#setUp.adopt(address, name ?? known ?? address, hash as Buffer);
    // A name given in a step stays with its client: in another case the address may belong to something else.
    if (name !== undefined && name !== known && this.#setUp.isRunning) directory.declare(name, address);
    const identity = { name: name ?? known ?? code.label ?? address, address };
    const client = this.#chain.clientOf(identity, code.spec);
    if (this.#setUp.isRunning) directory.usedCode.noteClient(identity.name, code.spec);
    return (this.#setUp.isRunning ? directory.enrol(client) : client) as Contract<Methods>;
  }

  ghost<T>(initial: T, name?: string): Ghost<T> {
    this.#setUp.require("world.ghost");
    return this.#stage.ghosts.create(initial, validate(declaredName.optional(), name, "world.ghost"));
  }

  advance(gap: GapLike): void {
    this.#setUp.require("world.advance", "to let time pass between steps, use configure({ advance })");
    this.#setUp.advance(toGap(gap, "world.advance"));
  }

  probe<T>(options: ProbeOptions, calls: () => T): T {
    const { signers, after = 0, quiet } = validate(probeOptions, options, "world.probe");
    const terms = [signers === "everyone" ? undefined : signers, toGap(after, "world.probe: after"), calls] as const;
    return quiet ? this.#stage.quietProbe(...terms) : this.#stage.probe(...terms);
  }

  operandsOf(calls: () => unknown): Operands {
    return operandsOf(this.#chain.sandbox, this.#stage, calls);
  }

  sign(options: SignOptions, calls: () => unknown): AuthEntry[] {
    return signAhead(this.#chain, this.#stage, options, calls);
  }

  submit<T>(entries: readonly (AuthEntry | Uint8Array | string)[], calls: () => T): T {
    return submitWith(this.#chain, entries, calls);
  }

  entries(filter?: EntryFilter): LedgerEntry[] {
    noteLook();
    return listEntries(this.#chain, filter === undefined ? {} : validate(entryFilter, filter, "world.entries"));
  }

  extendTtl(entry: LedgerEntry, ledgers: number): void {
    extendTtl(this.#chain, entry, ledgers);
  }

  wasmHash(contract: Address): Buffer | undefined {
    noteLook();
    const hash = this.#chain.fetcher.executable(addressOf(validate(addressOption, contract, "world.wasmHash")));
    return hash?.length ? hash : undefined;
  }

  #pathOf(where: string | URL): string {
    return typeof where === "string" ? resolve(this.#site.folder, where) : fileURLToPath(where);
  }

  #declare(name: string, what: string, at?: Address): string {
    const usual = addressFor(this.#chain, validate(declaredName, name, what));
    const address = at === undefined ? usual : addressOf(at);
    this.#chain.directory.declare(name, address);
    return address;
  }

  #addMock<Client extends Participant>(name: string, what: string, deploy: () => Client, options?: object): Client {
    this.#setUp.require(what);
    this.#declare(name, what, z.object(placeOption).safeParse(options).data?.at);
    const client = deploy();
    this.#chain.directory.usedCode.noteClient(name, specOf(client, what));
    return this.#chain.directory.enrol(client);
  }

  #upload(wasm: string | URL, what: string): { readonly hash: Buffer; readonly spec: ContractSpec } {
    const path = this.#pathOf(validate(wasmPath, wasm, what));
    const { code, spec } = readWasm(path);
    const file = displayPath(path);
    const { codeBytes } = this.#chain.limits;
    if (code.length > codeBytes) {
      const advice = "Build it for release, or raise the limit with configure({ limits }).";
      throw new SuiteError(`${file} has ${code.length} bytes, and the network takes up to ${codeBytes}. ${advice}`);
    }
    const isNew = !this.#chain.sandbox.code(sha256(code));
    const hash = this.#chain.upload(file, code, spec);
    if (isNew) fitUploadedCode(this.#setUp, file, code);
    const hex = hash.toString("hex");
    if (!this.#setUp.wasm.some((known) => known.hash === hex)) this.#setUp.wasm.push({ file, hash: hex });
    this.#setUp.note({ kind: "upload", hash: hex });
    return { hash, spec: this.#chain.directory.codeOf(hash)?.spec ?? spec };
  }
}
