import * as z from "zod";
import { SuiteError } from "../../core/errors.js";
import { addressOf, type Identity, isParticipant } from "../../core/chain/participant.js";
import { declaredName } from "../../core/suite/suite-builder.js";
import { validate } from "../../core/validate.js";
import { addressToXdr, isAccount, isContract, tryAddressToXdr } from "./address.js";
import { ed25519Signer } from "./auth/actor.js";
import type { SorobanChain } from "./chain.js";
import { type Address, type Contract, createClient } from "./client.js";
import { contractAddress, deriveAccount } from "./keys.js";
import { trustlineKey } from "./sandbox/ledger-key.js";
import { creationHead, preimageFromAsset } from "./sandbox/request.js";
import { XdrWriter } from "./sandbox/xdr.js";
import type { SetUp } from "./set-up.js";
import { STELLAR_ASSET_SPEC } from "./spec/stellar-asset.js";

export interface AssetOptions {
  /** The default is its code. */
  readonly name?: string;
  /** Who may mint, claw back and authorise. The default is an issuer that is no actor. */
  readonly admin?: Address;
  /** Whether the admin may freeze a balance. */
  readonly revocable?: boolean;
  /** Whether the admin may take a balance back. It implies `revocable`. */
  readonly clawback?: boolean;
}

/** A Stellar Asset Contract. */
export interface AssetMethods {
  /** Gives each holder this much more, and opens a trustline for each account that needs one. For set-up only. */
  fund(holders: readonly Address[] | Address, amount: bigint): Asset;
  admin(): string;
  allowance(args: { from: Address; spender: Address }): bigint;
  approve(args: { from: Address; spender: Address; amount: bigint; live_until_ledger: number }): void;
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- `liveArguments` takes its types from the last one
  approve(args: { from: Address; spender: Address; amount: bigint; expiration_ledger: number }): void;
  authorized(args: { id: Address }): boolean;
  balance(args: { id: Address }): bigint;
  burn(args: { from: Address; amount: bigint }): void;
  burn_from(args: { spender: Address; from: Address; amount: bigint }): void;
  clawback(args: { from: Address; amount: bigint }): void;
  decimals(): number;
  mint(args: { to: Address; amount: bigint }): void;
  name(): string;
  set_admin(args: { new_admin: Address }): void;
  set_authorized(args: { id: Address; authorize: boolean }): void;
  symbol(): string;
  transfer(args: { from: Address; to: Address; amount: bigint }): void;
  transfer_from(args: { spender: Address; from: Address; to: Address; amount: bigint }): void;
  trust(args: { addr: Address }): void;
}

export type Asset = Contract<AssetMethods>;

const AUTH_REVOCABLE = 2;
const AUTH_CLAWBACK_ENABLED = 8;
const TRUSTLINE_AUTHORIZED = 1;
const TRUSTLINE_CLAWBACK_ENABLED = 4;
const NATIVE_CODE = "XLM";
const CREATION = { name: "(create)", doc: "", inputs: [], outputs: [] };

export const addressOption = z.custom<Address>(
  (value) => isParticipant(value) || (typeof value === "string" && /^[GC]/.test(value) && tryAddressToXdr(value)),
  "expected an actor, a contract or a strkey",
);
const assetCode = z.string().regex(/^[A-Za-z0-9]{1,12}$/, "expected a code of 1 to 12 letters and digits");
const assetOptions = z.strictObject({
  name: declaredName.optional(),
  admin: addressOption.optional(),
  revocable: z.boolean().optional(),
  clawback: z.boolean().optional(),
});
export const funding = z.object({
  holders: z.array(addressOption),
  amount: z.union([z.bigint(), z.int()], "expected a bigint"),
});

function issuedAsset(code: string, issuer: string): Buffer {
  const padded = Buffer.alloc(code.length <= 4 ? 4 : 12);
  padded.write(code);
  return new XdrWriter()
    .u32(code.length <= 4 ? 1 : 2)
    .raw(padded)
    .raw(addressToXdr(issuer).subarray(4))
    .finish();
}

/** What makes an asset. The native one has no issuer. */
interface Issue {
  readonly code: string;
  readonly issuer: string | undefined;
  readonly clawback: boolean;
}

const xdrOf = ({ code, issuer }: Omit<Issue, "clawback">): Buffer =>
  issuer ? issuedAsset(code, issuer) : new XdrWriter().u32(0).finish();

/** Gives the address of the asset's contract, which it makes unless it is there. */
export function deployAsset(chain: SorobanChain, issue: Omit<Issue, "clawback">, name = issue.code): string {
  const preimage = preimageFromAsset(xdrOf(issue));
  const address = contractAddress(chain.network, preimage);
  if (!chain.fetcher.executable(address)) {
    chain.call({ name, address, spec: STELLAR_ASSET_SPEC, entry: CREATION }, {}, (out) =>
      out.raw(creationHead(preimage)).u32(0),
    );
  }
  return address;
}

function clientFor(setUp: SetUp, identity: Identity, issue: Issue): Asset {
  const { chain } = setUp;
  const { code, issuer, clawback } = issue;
  const give = (to: Address, amount: bigint): void => {
    const strkey = addressOf(to);
    // A snapshot need not hold the account of everyone whom its contracts name.
    if (isAccount(strkey) && setUp.origins.length > 0) setUp.createAccount(strkey);
    if (issuer && isAccount(strkey)) {
      const flags = TRUSTLINE_AUTHORIZED | (clawback ? TRUSTLINE_CLAWBACK_ENABLED : 0);
      chain.fetcher.read(trustlineKey(strkey, xdrOf(issue)));
      chain.sandbox.openTrustline(strkey, xdrOf(issue), flags);
      setUp.note({ kind: "trustline", strkey, asset: `${code}:${issuer}`, flags });
    }
    if (amount === 0n) return;
    if (issuer) asset.mint({ to, amount });
    else asset.transfer({ from: chain.setUpAccount, to, amount });
  };
  const fund: AssetMethods["fund"] = (holders, amount) => {
    setUp.require("fund");
    const checked = validate(funding, { holders: [holders].flat(), amount }, `${identity.name}.fund`);
    for (const holder of checked.holders) give(holder, BigInt(checked.amount));
    return asset;
  };
  const asset = createClient(chain, identity, STELLAR_ASSET_SPEC, { fund }) as unknown as Asset;
  return chain.directory.enrol(asset);
}

/** A Stellar Asset Contract of a snapshot or a fork. */
function loadedAsset(setUp: SetUp, address: string, options: AssetOptions): Asset {
  const { chain } = setUp;
  const { name } = validate(assetOptions.pick({ name: true }), options, "world.asset of an address");
  if (chain.fetcher.executable(address)?.length !== 0)
    throw new SuiteError(`world.asset: there is no Stellar Asset Contract at ${address}`);
  const bare = chain.clientOf({ name: address, address }, STELLAR_ASSET_SPEC) as unknown as Asset;
  const [given = "", issuer] = chain.reading(() => bare.name()).split(":");
  const code = issuer ? given : NATIVE_CODE;
  chain.directory.declare(name ?? code, address);
  if (issuer) setUp.createAccount(issuer);
  if (issuer && !chain.directory.names.has(issuer)) chain.directory.names.set(issuer, `${name ?? code} issuer`);
  return clientFor(setUp, { name: name ?? code, address }, { code, issuer, clawback: false });
}

export function createAsset(setUp: SetUp, code: string, options: AssetOptions): Asset {
  if (typeof code === "string" && isContract(code) && tryAddressToXdr(code)) return loadedAsset(setUp, code, options);
  const { chain } = setUp;
  const issuerKey =
    validate(assetCode, code, "world.asset") === NATIVE_CODE ? undefined : deriveAccount("issuer", code);
  const issuer = issuerKey?.address;
  const { name = code, admin, revocable, clawback } = validate(assetOptions, options, "world.asset");
  if (!issuer && (admin ?? revocable ?? clawback)) throw new SuiteError("XLM has no issuer, so it takes no options");
  const issue = { code, issuer, clawback: clawback ?? false };
  const identity = { name, address: contractAddress(chain.network, preimageFromAsset(xdrOf(issue))) };
  chain.directory.declare(name, identity.address);
  if (issuerKey && issuer) {
    chain.keyring.add(issuer, ed25519Signer([issuerKey]));
    chain.directory.names.set(issuer, `${name} issuer`);
    setUp.createAccount(issuer, clawback ? AUTH_REVOCABLE | AUTH_CLAWBACK_ENABLED : revocable ? AUTH_REVOCABLE : 0);
  }
  deployAsset(chain, issue, name);
  const asset = clientFor(setUp, identity, issue);
  if (admin) asset.set_admin({ new_admin: admin });
  return asset;
}
