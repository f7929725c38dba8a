// Works out the suite of contracts that a snapshot holds: their tokens, admins and users, and who signs what.
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { addressOf } from "../../../core/chain/participant.js";
import { attempt } from "../../../core/chain/stage.js";
import { StateIndex } from "../../../infer/state/index.js";
import { isAccount, isStrkey, shortNameOf } from "../address.js";
import type { Asset } from "../asset.js";
import { type Address, type Contract, specOf } from "../client.js";
import { storedEntryOf, isContractData } from "../port/storage.js";
import { sha256 } from "../network.js";
import { hashesInUse } from "../origins/code-fit.js";
import { isToken, mintOf } from "../sep41.js";
import { STELLAR_ASSET_SPEC } from "../spec/stellar-asset.js";
import { inspectWasm, readWasm, type Wasm } from "../wasm-file.js";
import { ALLOWANCE, type Blueprint, FUNDS, type Given, USERS } from "./blueprint.js";
import { rehearse } from "./rehearsal.js";
import { residentsOf } from "./residents.js";
import { learnUsage } from "./usage.js";
import { Workshop } from "./workshop.js";

/** More would leave too few steps to each. */
const MOST_ADMINS = 4;
const MOST_HOLDERS = 3;
const MOST_TOKENS = 4;
const ENTRIES_READ = 256;
const CONTRACTS_SHOWN = 8;
export const SPARE_ASSET = "SPARE";

export interface Resident {
  readonly name: string;
  readonly address: string;
}

export interface DeployedContract extends Resident, Given {
  readonly isAsset: boolean;
}

export interface Survey extends Blueprint {
  /** Those that were asked for, and then the tokens that they deal in. */
  readonly contracts: readonly DeployedContract[];
  readonly admins: readonly Resident[];
  readonly holders: readonly Resident[];
  readonly knowsTtls: boolean;
  /** The Wasm files that supply code which the snapshot lacks. */
  readonly codeFiles: readonly string[];
}

const STELLAR_ASSET: Wasm = {
  code: Buffer.alloc(0),
  spec: STELLAR_ASSET_SPEC,
  exports: new Map(
    STELLAR_ASSET_SPEC.callable.map(({ name }) => {
      const writes = !STELLAR_ASSET_SPEC.views.includes(name);
      return [name, { calls: false, writes, requiresAuth: writes }];
    }),
  ),
};

class Surveyor {
  private readonly workshop = new Workshop([]);
  private readonly world = this.workshop.world;
  private readonly contracts: DeployedContract[] = [];
  private readonly admins: Resident[] = [];
  private readonly tokens: Contract[] = [];

  constructor(
    private readonly path: string,
    private readonly codeFiles: readonly string[],
  ) {}

  survey(addresses: readonly string[]): Survey {
    return this.workshop.inSetUp(() => {
      const { world, workshop } = this;
      world.load(this.path);
      this.supplyCode(addresses);
      const users = world.actors(...USERS);
      const owners = [...new Set(world.entries({ loaded: 1 }).flatMap(({ owner }) => owner ?? []))];
      const given = addresses.map((address) => this.enter(this.require(address, owners), users));
      const target = given[0] as DeployedContract;
      const { appointed, others } = residentsOf(
        addresses.flatMap((contract) => world.entries({ contract, loaded: ENTRIES_READ })),
      );
      const holding = owners.filter((owner) => this.holdsAsset(target.address, owner));
      const tokens = [...new Set([...appointed, ...holding, ...others])].filter((it) => this.isToken(it));
      for (const token of tokens.filter((it) => !addresses.includes(it)).slice(0, MOST_TOKENS))
        this.enter(token, users);
      const assets = this.contracts.filter((it) => it.isAsset).map(({ name }) => name);
      if (assets.length === 0) this.tokens.push(world.asset(SPARE_ASSET).fund(users, FUNDS) as object as Contract);

      for (const address of appointed) if (this.canSign(address)) this.appoint(address);
      const holders = [...others]
        .filter((it) => this.isStranger(it) && !appointed.has(it))
        .slice(0, MOST_HOLDERS)
        .map((it, at) => this.enrol(it, `holder_${at + 1}`));
      const everyone = (): Address[] => [...users, ...[...holders, ...this.admins].map(({ address }) => address)];
      const trials = (): ReturnType<typeof rehearse> =>
        rehearse(workshop, given, { actors: everyone(), tokens: this.tokens, contracts: addresses }, everyone());
      const start = workshop.stage.save();
      const calls = [...trials()].map(([{ call }]) => call);
      workshop.stage.restore(start);
      // A test's users are contracts that do not exist. So is a dependency that the snapshot lacks, but that gets called.
      const isCalled = (address: string): boolean => calls.some(({ error }) => error?.contract === address);
      for (const address of appointed)
        if (!workshop.chain.directory.codeAt(address) && !isCalled(address)) this.appoint(address);
      for (const { auth, args } of calls) {
        for (const { signer } of auth) if (!Object.values(args).includes(signer)) this.appoint(signer);
      }
      const needsAllowances = calls.some(
        ({ error }) => error?.name === "AllowanceError" && error.contract !== target.name,
      );
      if (needsAllowances) {
        for (const token of this.tokens) {
          const terms = {
            spender: target.address,
            amount: ALLOWANCE,
            live_until_ledger: world.now.ledger + world.settings.ttl.max - 1,
          };
          if (!world.wasmHash(token)) {
            for (const from of users) (token as object as Asset).approve({ from, ...terms });
          }
        }
      }
      const roles = this.admins.map(({ name }) => name);
      return {
        target,
        roles,
        holders,
        needsAllowances,
        contracts: this.contracts,
        admins: this.admins,
        tokens: (assets.length > 0 ? assets : [SPARE_ASSET]).map((name) => ({ name, minter: undefined })),
        knowsTtls: world.entries({ contract: target.address, loaded: 1 }).every((it) => it.isTtlKnown),
        codeFiles: this.codeFiles,
        standIns: new Map(),
        blank: {},
        deployments: given.map((it) => ({ ...it, openings: [] })),
        usage: learnUsage(workshop, given, trials(), roles),
      };
    });
  }

  /** A file that nothing in the snapshot names would never run, though it would seem to have been checked. */
  private supplyCode(addresses: readonly string[]): void {
    const { world, chain } = this.workshop;
    const inUse = hashesInUse(chain);
    // A factory stores the hash of what it will deploy.
    const entries = addresses.flatMap((contract) => world.entries({ contract, loaded: ENTRIES_READ }));
    const stored = new StateIndex(entries.filter(isContractData).map(storedEntryOf), isStrkey).bytes;
    for (const file of this.codeFiles) {
      const hash = sha256(readWasm(file).code);
      if (!inUse.has(hash.toString("hex")) && !stored.some((bytes) => hash.equals(bytes))) {
        const target = world.wasmHash(addresses[0] as string)?.toString("hex");
        const fetch = `The deployed code comes from \`stellar contract fetch --wasm-hash ${target} --out-file code.wasm\`. `;
        const cause = `${displayPath(file)} has the hash ${hash.toString("hex")}, which no contract in ${displayPath(this.path)} runs.`;
        throw new SuiteError(
          `${cause} ${target === undefined ? "" : fetch}To try new code, give it to --upgrade.`,
          null,
        );
      }
      world.upload(file);
    }
  }

  private require(address: string, owners: readonly string[]): string {
    const { fetcher } = this.workshop.chain;
    if (fetcher.executable(address)) return address;
    const all = owners.filter((owner) => fetcher.executable(owner));
    const shown = all.slice(0, CONTRACTS_SHOWN).join(", ") + (all.length > CONTRACTS_SHOWN ? ", …" : "");
    throw new SuiteError(`${displayPath(this.path)} has no contract ${address}. It has ${shown || "none"}.`, null);
  }

  /** Names a contract and, if it is a token, gives the users some. */
  private enter(address: string, users: readonly Address[]): DeployedContract {
    const { world } = this;
    const { sandbox, directory } = this.workshop.chain;
    const hash = world.wasmHash(address);
    const [code] = hash
      ? []
      : (this.assetAt(address)
          .name()
          .replace(/^native$/, "XLM")
          .match(/^\w+/) ?? []);
    const name = code !== undefined && !directory.addressOf(code) ? code : shortNameOf(address);
    const client = (hash ? world.contract(address, { name }) : world.asset(address, { name })) as Contract;
    const spec = specOf(client, name);
    if (!hash) attempt(() => (client as object as Asset).fund(users, FUNDS));
    else {
      if (mintOf(spec)) {
        for (const user of users) attempt((): unknown => client.mint?.(mintOf(spec)?.(user, FUNDS)));
      }
    }
    if (isToken(spec)) this.tokens.push(client);
    const wasm = hash ? inspectWasm(sandbox.code(hash) as Buffer) : STELLAR_ASSET;
    const contract = { name, address, path: this.path, wasm, isAsset: !hash };
    this.contracts.push(contract);
    return contract;
  }

  private assetAt(address: string): Asset {
    return this.workshop.chain.clientOf({ name: address, address }, STELLAR_ASSET_SPEC) as object as Asset;
  }

  private holdsAsset(id: string, asset: string): boolean {
    const { chain } = this.workshop;
    if (chain.fetcher.executable(asset)?.length !== 0) return false;
    return Boolean(chain.reading(() => attempt(() => this.assetAt(asset).balance({ id })).value));
  }

  private isToken(address: string): boolean {
    const spec = this.workshop.chain.directory.codeAt(address)?.spec;
    return spec !== undefined && isToken(spec);
  }

  /** An oracle or a pool that the settings name is no admin, unless a call turns out to need its consent. */
  private canSign(address: string): boolean {
    return this.workshop.chain.directory.codeAt(address)?.spec.functions.has("__check_auth") ?? isAccount(address);
  }

  /** One that has no part yet. */
  private isStranger(address: string): boolean {
    const { directory } = this.workshop.chain;
    return !directory.cast.has(directory.names.get(address) ?? "") && !this.isToken(address);
  }

  private appoint(address: string): void {
    const { length } = this.admins;
    if (this.isStranger(address) && length < MOST_ADMINS)
      this.admins.push(this.enrol(address, length > 0 ? `admin_${length + 1}` : "admin"));
  }

  private enrol(address: string, name: string): Resident {
    return { name, address: addressOf(this.world.actor(address, { name })) };
  }
}

/**
 * @param addresses The target first.
 * @param codeFiles Wasm files with code that the snapshot lacks.
 */
export const survey = (snapshot: string, addresses: readonly string[], codeFiles: readonly string[] = []): Survey =>
  new Surveyor(snapshot, codeFiles).survey(addresses);
