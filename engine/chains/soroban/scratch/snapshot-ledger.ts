// A scratch ledger that begins from a snapshot or a fork, and tells what is in it.
import { processLink } from "../../../contract/process-link.js";
import type { SnapshotLedger, StoredContract } from "../../../contract/scratch-ledger.js";
import type { StoredEntry } from "../../../contract/storage.js";
import type { SnapshotTarget } from "../../../contract/target.js";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { toJson } from "../../../core/values/to-json.js";
import { grouped } from "../../../wording/text.js";
import { isAccount, shortNameOf } from "../address.js";
import type { Asset } from "../asset.js";
import { linkToCache } from "../fork/cache-link.js";
import { sha256 } from "../network.js";
import { hashesInUse } from "../origins/code-fit.js";
import { fork } from "../origins/fork.js";
import { storedEntryIn } from "../port/storage.js";
import { STELLAR_ASSET_SPEC } from "../spec/stellar-asset.js";
import { inspectWasm, readWasm, STELLAR_ASSET, type Wasm } from "../wasm-file.js";
import { namedCodeOf, SorobanScratchLedger } from "./scratch-ledger.js";

const ENTRIES_READ = 256;
const CONTRACTS_SHOWN = 8;

export class SorobanSnapshotLedger extends SorobanScratchLedger implements SnapshotLedger {
  /** By hash, since a factory's many children have one code. */
  private readonly inspected = new Map<string, Wasm>();

  constructor(private readonly target: SnapshotTarget) {
    const { file, isFork } = target;
    super([], isFork ? undefined : ({ world }) => world.load(file));
    this.inSetUp(() => {
      if (isFork)
        fork(
          this.setUp,
          { rpc: undefined },
          { folder: ".", defaultCache: file, link: processLink() ?? linkToCache(file) },
        );
      this.supplyCode();
      for (const address of target.contracts) this.requireContract(address);
    });
    this.keepAsStart();
  }

  /** A Stellar Asset Contract has a spec, and no bytes of code. */
  wasmAt(address: string): Wasm | undefined {
    const hash = this.chain.fetcher.executable(address);
    if (hash?.length === 0) return STELLAR_ASSET;
    const code = hash && this.chain.sandbox.code(hash);
    if (!hash || !code) return undefined;
    const wasm = this.inspected.get(hash.toString("hex")) ?? inspectWasm(code);
    this.inspected.set(hash.toString("hex"), wasm);
    return wasm;
  }

  /** Whether the snapshot says how long the contract's entries live. */
  knowsTtlsOf(contract: string): boolean {
    return this.inSetUp(() => this.world.entries({ contract, loaded: 1 }).every(({ isTtlKnown }) => isTtlKnown));
  }

  contractAt(address: string): StoredContract | undefined {
    const wasm = this.wasmAt(address);
    if (!wasm) return undefined;
    const shortName = shortNameOf(address);
    const isBuiltIn = wasm === STELLAR_ASSET;
    const name = isBuiltIn ? this.assetCodeAt(address) : undefined;
    return { code: namedCodeOf(name ?? shortName, wasm), shortName, isBuiltIn };
  }

  canSign(address: string): boolean {
    return this.chain.directory.codeAt(address)?.spec.functions.has("__check_auth") ?? isAccount(address);
  }

  tokensHeldBy(id: string): string[] {
    const assets = this.owners().filter((owner) => this.chain.fetcher.executable(owner)?.length === 0);
    return assets.filter((address) => Boolean(this.readAsset(address, (asset) => asset.balance({ id }))));
  }

  fetchedEntries(): StoredEntry[] {
    const { fetcher, now } = this.chain;
    return [...fetcher.fetched.values()].flatMap((entry) => storedEntryIn(entry, now.ledger) ?? []);
  }

  fetch(ids: readonly string[]): void {
    this.chain.fetcher.readAll(ids.map((id) => Buffer.from(id, "base64")));
  }

  private owners(): string[] {
    return [...new Set(this.inSetUp(() => this.world.entries({ loaded: 1 })).flatMap(({ owner }) => owner ?? []))];
  }

  private assetCodeAt(address: string): string | undefined {
    const name = this.readAsset(address, (asset) => asset.name());
    return name === "native" ? "XLM" : name?.match(/^\w+/)?.[0];
  }

  private readAsset<T>(address: string, read: (asset: Asset) => T): T | undefined {
    const asset = this.chain.clientOf({ name: address, address }, STELLAR_ASSET_SPEC) as object as Asset;
    return this.inSetUp(() => this.chain.reading(() => this.stage.attempt(() => read(asset)).value));
  }

  /** A file that nothing in the snapshot names would never run, though it would seem to have been checked. */
  private supplyCode(): void {
    const { world } = this;
    const { file: snapshot, contracts, others } = this.target;
    if (others.length === 0) return;
    const inUse = hashesInUse(this.chain);
    // A factory stores the hash of what it will deploy.
    const entries = contracts.flatMap((contract) => world.entries({ contract, loaded: ENTRIES_READ }));
    const stored = JSON.stringify(toJson(entries.map(({ key, value }) => [key, value])));
    for (const file of others) {
      const hash = sha256(readWasm(file).code).toString("hex");
      if (!inUse.has(hash) && !stored.includes(`"0x${hash}"`)) {
        const deployed = world.wasmHash(contracts[0] as string)?.toString("hex");
        const fetch = `The deployed code comes from \`stellar contract fetch --wasm-hash ${deployed} --out-file code.wasm\`. `;
        const cause = `${displayPath(file)} has the hash ${hash}, which no contract in ${displayPath(snapshot)} runs.`;
        const advice = `${deployed === undefined ? "" : fetch}To try new code, give it to --upgrade.`;
        throw new SuiteError(`${cause} ${advice}`, null);
      }
      world.upload(file);
    }
  }

  private requireContract(address: string): void {
    const { fetcher, directory } = this.chain;
    const hash = fetcher.executable(address);
    if (hash) return directory.requireCode(address, hash);
    if (fetcher.isFork) {
      const network = `"${this.chain.network.passphrase}" at ledger ${grouped(this.chain.now.ledger)}`;
      throw new SuiteError(`there is no contract ${address} on the fork, which is of ${network}`, null);
    }
    const all = this.owners().filter((owner) => fetcher.executable(owner));
    const shown = all.slice(0, CONTRACTS_SHOWN).join(", ") + (all.length > CONTRACTS_SHOWN ? ", …" : "");
    const snapshot = displayPath(this.target.file);
    throw new SuiteError(`${snapshot} has no contract ${address}. It has ${shown || "none"}.`, null);
  }
}
