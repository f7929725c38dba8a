import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { Now } from "../core/chain.js";
import { SuiteError } from "../core/errors.js";
import { type GapLike, toGap } from "../core/gap.js";
import type { Ghost } from "../core/ghosts.js";
import { displayPath } from "../core/location.js";
import { addressOf, identityOf } from "../core/participant.js";
import type { Fields } from "../core/plain-data.js";
import type { Stage } from "../core/stage.js";
import { declaredName } from "../core/suite-builder.js";
import { validate } from "../core/validate.js";
import { addressToXdr } from "./address.js";
import { addressOption, type Asset, type AssetOptions, createAsset } from "./asset.js";
import { type Account, type Actor, createActor } from "./auth/actor.js";
import { type AccountOptions, accountOptions, createCustomAccount } from "./auth/custom-account.js";
import type { AuthEntry } from "./auth/entry.js";
import { createMultisig, type Multisig, type MultisigOptions } from "./auth/multisig.js";
import { signAhead, submitWith } from "./auth/own-entries.js";
import { createSmartAccount, type SmartAccount } from "./auth/smart-account.js";
import type { SorobanChain } from "./chain.js";
import { type Address, type Contract, specOf, type UntypedMethods } from "./client.js";
import { extendTtl } from "./extend-ttl.js";
import { contractAddress } from "./keys.js";
import type { LedgerEntry } from "./ledger-entries.js";
import { sha256 } from "./network.js";
import { creationHead, preimageFromAddress, upload } from "./sandbox/request.js";
import type { SetUp } from "./set-up.js";
import { CONSTRUCTOR, type ContractSpec } from "./spec/contract-spec.js";
import { encodeArguments } from "./spec/encode.js";
import { readWasm } from "./wasm-file.js";
import type { NetworkSettings, ProbeOptions, SignOptions, World } from "./world.js";

const NO_CONSTRUCTOR = { name: CONSTRUCTOR, doc: "", inputs: [], outputs: [] };

const wasmPath = z.union([z.string().min(1), z.instanceof(URL)], "expected the path of a Wasm file");
const probeOptions = z.strictObject({ signers: z.array(addressOption), after: z.custom<GapLike>().optional() });
const contractOptions = z.strictObject({ name: declaredName.optional() });

export class SorobanWorld implements World {
  readonly #setUp: SetUp;
  readonly #chain: SorobanChain;
  readonly #stage: Stage;
  readonly #folder: string;
  readonly #smartAccounts = new Map<string, SmartAccount>();

  /** @param folder What paths are relative to. */
  constructor(setUp: SetUp, stage: Stage, folder: string) {
    [this.#setUp, this.#chain, this.#stage, this.#folder] = [setUp, setUp.chain, stage, folder];
  }

  get now(): Now {
    return this.#chain.now;
  }

  get settings(): NetworkSettings {
    const { auth, ttl, limits } = this.#chain;
    return { auth, ttl: { ...ttl }, limits: { ...limits } };
  }

  actors<const Names extends readonly string[]>(...names: Names): { -readonly [Index in keyof Names]: Actor } {
    this.#setUp.require("world.actors");
    const actors = names.map((name) => createActor(this.#setUp, validate(declaredName, name, "world.actors")));
    return actors as { -readonly [Index in keyof Names]: Actor };
  }

  multisig(name: string, options: MultisigOptions): Multisig {
    this.#setUp.require("world.multisig");
    return createMultisig(this.#setUp, validate(declaredName, name, "world.multisig"), options);
  }

  account(contract: Address): SmartAccount;
  account(contract: Address, options: AccountOptions): Account;
  account(contract: Address, options?: AccountOptions): Account {
    this.#setUp.require("world.account");
    const client = this.contract<UntypedMethods>(validate(addressOption, contract, "world.account"));
    const [identity, spec] = [identityOf(client), specOf(client, "world.account")];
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
    const preimage = this.#preimageOf(validate(declaredName, name, "world.deploy"));
    const identity = { name, address: contractAddress(preimage) };
    this.#chain.directory.declare(name, identity.address);
    const { hash, spec } = this.#upload(wasm, "world.deploy");
    const entry = spec.functions.get(CONSTRUCTOR) ?? NO_CONSTRUCTOR;
    this.#chain.call({ ...identity, spec, entry }, args as Fields, (out) => {
      encodeArguments(out.raw(creationHead(preimage, hash)), args, entry.inputs, spec, `the constructor of ${name}`);
    });
    return this.contract(identity.address);
  }

  upload(wasm: string | URL): Buffer {
    this.#setUp.require("world.upload");
    return this.#upload(wasm, "world.upload").hash;
  }

  address(name: string): string {
    const { directory } = this.#chain;
    const address =
      directory.addressOf(validate(declaredName, name, "world.address")) ?? contractAddress(this.#preimageOf(name));
    if (this.#setUp.isRunning) directory.names.set(address, name);
    return address;
  }

  contract<Methods extends object>(where: Address, options: { readonly name?: string } = {}): Contract<Methods> {
    const { directory } = this.#chain;
    const address = addressOf(validate(addressOption, where, "world.contract"));
    const code = directory.codeAt(address);
    const known = directory.names.get(address);
    if (!code) throw new TypeError(`world.contract: there is no contract at ${known ?? address}`);
    const name = validate(contractOptions, options, "world.contract").name;
    // A name given in a step stays with its client: in another case the address may belong to something else.
    if (name !== undefined && name !== known && this.#setUp.isRunning) directory.declare(name, address);
    const identity = { name: name ?? known ?? code.label ?? address, address };
    const client = this.#chain.clientOf(identity, code.spec);
    return (this.#setUp.isRunning ? directory.enrol(client) : client) as Contract<Methods>;
  }

  ghost<T>(initial: T, name?: string): Ghost<T> {
    this.#setUp.require("world.ghost");
    return this.#stage.ghosts.create(initial, validate(declaredName.optional(), name, "world.ghost"));
  }

  advance(gap: GapLike): void {
    this.#setUp.require("world.advance");
    this.#setUp.advance(toGap(gap, "world.advance"));
  }

  probe<T>(options: ProbeOptions, calls: () => T): T {
    const { signers, after = 0 } = validate(probeOptions, options, "world.probe");
    return this.#stage.probe(signers, toGap(after, "world.probe: after"), calls);
  }

  sign(options: SignOptions, calls: () => unknown): AuthEntry[] {
    return signAhead(this.#chain, this.#stage, options, calls);
  }

  submit<T>(entries: readonly (AuthEntry | Uint8Array | string)[], calls: () => T): T {
    return submitWith(this.#chain, entries, calls);
  }

  entries(): LedgerEntry[] {
    return this.#chain.holdings();
  }

  extendTtl(entry: LedgerEntry, ledgers: number): void {
    extendTtl(this.#chain, entry, ledgers);
  }

  wasmHash(contract: Address): Buffer | undefined {
    const hash = this.#chain.sandbox.executable(
      addressToXdr(addressOf(validate(addressOption, contract, "world.wasmHash"))),
    );
    return hash?.length ? hash : undefined;
  }

  #preimageOf(name: string): Buffer {
    return preimageFromAddress(this.#chain.setUpAccount, sha256(name));
  }

  #upload(wasm: string | URL, what: string): { readonly hash: Buffer; readonly spec: ContractSpec } {
    const where = validate(wasmPath, wasm, what);
    const path = typeof where === "string" ? resolve(this.#folder, where) : fileURLToPath(where);
    const { code, spec } = readWasm(path);
    const [file, hash] = [displayPath(path), sha256(code)];
    const { codeBytes } = this.#chain.limits;
    if (code.length > codeBytes) {
      const advice = "Build it for release, or raise the limit with configure({ limits }).";
      throw new SuiteError(`${file} has ${code.length} bytes, and the network takes up to ${codeBytes}. ${advice}`);
    }
    const target = { name: file, address: "", spec, entry: NO_CONSTRUCTOR };
    const { error } = this.#chain.send(target, {}, upload(code));
    if (error)
      throw new SuiteError(`the host rejected ${file}: ${error.message.slice(error.message.indexOf(": ") + 2)}`);
    this.#chain.directory.addCode(hash, { spec, label: basename(path, ".wasm") });
    const hex = hash.toString("hex");
    if (!this.#setUp.wasm.some((known) => known.hash === hex)) this.#setUp.wasm.push({ file, hash: hex });
    this.#setUp.note({ kind: "upload", hash: hex });
    return { hash, spec: this.#chain.directory.codeOf(hash)?.spec ?? spec };
  }
}
