// Works out the suite of contracts that a snapshot holds: their tokens, admins and users, and who signs what.
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { addressOf } from "../../core/participant.js";
import { attempt } from "../../core/stage.js";
import { isAccount, shortNameOf } from "../address.js";
import type { Asset } from "../asset.js";
import { type Address, type Contract, specOf } from "../client.js";
import { isToken, mintOf } from "../sep41.js";
import { STELLAR_ASSET_SPEC } from "../spec/stellar-asset.js";
import { inspectWasm, type Wasm } from "../wasm-file.js";
import { ALLOWANCE, type Blueprint, FUNDS, type Given, USERS } from "./blueprint.js";
import { rehearse } from "./rehearsal.js";
import { residentsOf } from "./residents.js";
import { learnUsage } from "./usage.js";
import { Workshop } from "./workshop.js";

/** More would leave too few steps to each. */
const [MOST_ADMINS, MOST_HOLDERS, MOST_TOKENS] = [4, 3, 4];
const [ENTRIES_READ, CONTRACTS_SHOWN] = [256, 8];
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

  constructor(private readonly path: string) {}

  survey(addresses: readonly string[]): Survey {
    return this.workshop.inSetUp(() => {
      const { world, workshop } = this;
      world.load(this.path);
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
      for (const token of needsAllowances ? this.tokens : []) {
        const terms = {
          spender: target.address,
          amount: ALLOWANCE,
          expiration_ledger: world.now.ledger + world.settings.ttl.max - 1,
        };
        for (const from of world.wasmHash(token) ? [] : users) (token as object as Asset).approve({ from, ...terms });
      }
      const roles = this.admins.map(({ name }) => name);
      return {
        ...{ target, roles, holders, needsAllowances, contracts: this.contracts, admins: this.admins },
        tokens: (assets.length > 0 ? assets : [SPARE_ASSET]).map((name) => ({ name, minter: undefined })),
        knowsTtls: world.entries({ contract: target.address, loaded: 1 }).every((it) => it.isTtlKnown),
        standIns: new Map(),
        blank: {},
        deployments: given.map((it) => ({ ...it, openings: [] })),
        usage: learnUsage(workshop, given, trials(), roles),
      };
    });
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
    const [{ world }, { sandbox, directory }] = [this, this.workshop.chain];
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
    else
      for (const user of mintOf(spec) ? users : []) attempt((): unknown => client.mint?.(mintOf(spec)?.(user, FUNDS)));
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

/** @param addresses The target first. */
export const survey = (snapshot: string, addresses: readonly string[]): Survey =>
  new Surveyor(snapshot).survey(addresses);
