import type { MockKind } from "../../contract/port.js";
import type { SourceLocation } from "../../protocol/report.js";
import { messageOf, SuiteError } from "../../core/errors.js";
import { callerLocation } from "../../core/location.js";
import { identityOf, type Participant } from "../../core/chain/participant.js";
import { declaredName, duplicateName } from "../../core/suite/suite-builder.js";
import { validate } from "../../core/validate.js";
import { clientSpecOf } from "./client.js";
import { sha256 } from "./network.js";
import type { NativeSandbox } from "./sandbox/addon.js";
import type { Fetcher } from "./sandbox/fetcher.js";
import type { ContractSpec } from "./spec/contract-spec.js";
import { STELLAR_ASSET_SPEC } from "./spec/stellar-asset.js";
import { UsedCode } from "./used-code.js";
import { inspectWasm } from "./wasm-file.js";

const NO_CODE = sha256("");

export interface KnownCode {
  readonly spec: ContractSpec;
  /** What to call a contract that runs it and has no name of its own. */
  readonly label: string | undefined;
}

/** The names that a suite gave to addresses, and the specs of its code. */
export class Directory {
  readonly names = new Map<string, string>();
  readonly cast = new Map<string, Participant>();
  /** The contracts of a snapshot or a fork that set-up asked for. */
  readonly loaded = new Set<string>();
  /** A test's users and admins, who have contracts' addresses and act as accounts do. */
  readonly people = new Set<string>();
  /** By address. */
  readonly mocks = new Map<string, MockKind>();
  /** In hex: the hashes of blank code, and of the stand-ins with a function that only consents. */
  readonly idleCode = new Set<string>();
  readonly usedCode = new UsedCode();
  private readonly declared = new Map<
    string,
    { readonly address: string; readonly location: SourceLocation | undefined }
  >();
  private readonly code = new Map<string, KnownCode>([["", { spec: STELLAR_ASSET_SPEC, label: undefined }]]);

  constructor(
    private readonly sandbox: NativeSandbox,
    private readonly fetcher: Fetcher,
  ) {}

  /** Actors, assets and contracts share one set of names, since a repro spells them all alike. */
  declare(name: string, address: string): void {
    this.declareAlias(name, address);
    this.names.set(address, name);
  }

  /** A further name, by which the address itself is not shown. */
  declareAlias(name: string, address: string): void {
    const namesake = this.declared.get(validate(declaredName, name, "an actor's or contract's name"));
    if (namesake) throw duplicateName(`an actor or contract "${name}"`, namesake.location);
    this.declared.set(name, { address, location: callerLocation() });
  }

  addressOf(name: string): string | undefined {
    return this.declared.get(name)?.address;
  }

  addCode(hash: Buffer, code: KnownCode): void {
    if (!this.code.has(hash.toString("hex"))) this.code.set(hash.toString("hex"), code);
  }

  get specs(): ContractSpec[] {
    return [...this.code.values()].map(({ spec }) => spec);
  }

  /** Without the Stellar Asset Contract's, unless the suite has an asset. */
  get specsInUse(): ContractSpec[] {
    const hasAsset = [...this.cast.values()].some((it) => clientSpecOf(it) === STELLAR_ASSET_SPEC);
    return this.specs.filter((spec) => spec !== STELLAR_ASSET_SPEC || hasAsset);
  }

  hashOf(spec: ContractSpec): string | undefined {
    return [...this.code].find(([hash, known]) => hash !== "" && known.spec === spec)?.[0];
  }

  /** Lets a repro name it. */
  enrol<T extends Participant>(participant: T): T {
    const { name, address } = identityOf(participant);
    if (!this.cast.has(name) && this.addressOf(name) === address) this.cast.set(name, participant);
    return participant;
  }

  /** The code that a contract runs now. */
  codeAt(address: string): KnownCode | undefined {
    return this.codeOf(this.fetcher.executable(address));
  }

  codeOf(hash: Buffer | null | undefined): KnownCode | undefined {
    if (!hash) return undefined;
    const key = hash.toString("hex");
    const code = this.code.has(key) ? null : this.sandbox.code(hash);
    try {
      if (code) this.addCode(hash, { spec: inspectWasm(code).spec, label: undefined });
    } catch (error) {
      throw new SuiteError(`the code ${key} in the ledger ${messageOf(error)}`);
    }
    return this.code.get(key);
  }

  /** Only a snapshot can hold a contract without its code. */
  requireCode(contract: string, hash: Buffer | null | undefined): void {
    if (!hash?.length || this.codeOf(hash) || !this.fetcher.executable(contract)?.equals(hash)) return;
    const advice = hash.equals(NO_CODE)
      ? "It was compiled into a Rust test. Give its Wasm beside --snapshot with no --contract, or in a suite as world.load(file, { wasm }). If it is the test's own mock, put one of Squall's `at` its address."
      : `Get it with \`stellar contract fetch --wasm-hash ${hash.toString("hex")} --out-file code.wasm\`. Give that file beside --snapshot, or in a suite to world.upload.`;
    const name = this.names.get(contract) ?? contract;
    throw new SuiteError(
      `the snapshot lacks the code of ${name}, the contract_code entry ${hash.toString("hex")}. ${advice}`,
    );
  }
}
