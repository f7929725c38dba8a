// A Soroban world, as inference and the detectors see it.
import { keccak_256 } from "@noble/hashes/sha3.js";
import type {
  AddressRules,
  CallRequest,
  ContractInterface,
  Cryptography,
  Effects,
  EntryLifetimes,
  MockKind,
  Operands,
  StoredEntry,
  WorldPort,
} from "../../../contract/index.js";
import type { Call } from "../../../core/chain/call.js";
import type { Now } from "../../../core/chain/chain.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import type { Attempt, Stage } from "../../../core/chain/stage.js";
import { noteLook } from "../../../core/verdict/activity.js";
import { addressToXdr, isAccount, isStrkey } from "../address.js";
import { deployAsset } from "../asset.js";
import type { Actor } from "../auth/actor.js";
import { publicKeyOf, signAs } from "../auth/named-keys.js";
import { SorobanCall } from "../call.js";
import type { SorobanChain } from "../chain.js";
import { type Contract, encode, fitsFunction, functionsOf, specOf } from "../client.js";
import { interfaceOfSpec } from "../interface.js";
import { baseAddressOf, muxedFormsOf, parseMuxed } from "../muxed.js";
import { sha256 } from "../network.js";
import { toValInput } from "../spec/untyped.js";
import type { World } from "../world.js";
import { DecodedStorage } from "./decoded-storage.js";
import { SorobanEffects } from "./effects.js";
import { storedEntryIn } from "./storage.js";

/** An account's key, or a contract's id, ends the XDR of its address. */
const KEY_BYTES = 32;

const HASHES: Cryptography["hashes"] = new Map([
  ["SHA-256", (bytes: Uint8Array): Uint8Array => sha256(bytes)],
  ["Keccak-256", (bytes: Uint8Array): Uint8Array => Buffer.from(keccak_256(bytes))],
]);

const holdsKey = (participant: Participant): participant is Actor =>
  "publicKey" in participant && Buffer.isBuffer(participant.publicKey);

const invoke = ({ contract, function: name, args }: CallRequest): unknown => (contract as Contract)[name]?.(args);

export class SorobanPort implements WorldPort {
  readonly chainNames = ["stellar", "soroban", "xlm"];
  readonly tokenStandards = { fungible: "SEP-41", nonFungible: "SEP-50", balance: "balance(Address)" };
  readonly hasSender = false;

  readonly addresses: AddressRules = {
    isAddress: isStrkey,
    isAccount: (address) => isAccount(address) || this.chain.directory.people.has(address),
    baseOf: baseAddressOf,
    aliasesOf: muxedFormsOf,
    aliasIdOf: (value) => parseMuxed(value)?.id,
    bytesOf: (address) => Buffer.from(addressToXdr(address).subarray(-KEY_BYTES)),
    named: (name) => this.world.address(name),
  };

  readonly cryptography: Cryptography = {
    hashes: HASHES,
    encode: (contract, record, value) => encode(contract, record, value).xdr,
    sign: (key, message) =>
      [...this.chain.cast.values()]
        .filter(holdsKey)
        .find(({ publicKey }) => publicKey.equals(key))
        ?.sign(message),
    keys: {
      holders: () => [...this.chain.cast.values()].filter(holdsKey).map(({ name }) => name),
      publicKey: publicKeyOf,
      sign: signAs,
    },
  };

  private readonly storage: DecodedStorage;

  constructor(
    private readonly world: World,
    private readonly chain: SorobanChain,
    readonly stage: Stage,
  ) {
    this.storage = new DecodedStorage(chain);
  }

  get now(): Now {
    return this.world.now;
  }

  get beganFromTest(): boolean {
    return this.chain.directory.people.size > 0;
  }

  get lifetimes(): EntryLifetimes {
    return {
      longest: this.chain.ttl.max,
      extend: (ids, ledgers) => {
        for (const entry of this.world.entries({ loaded: 0 }))
          if (ids.includes(entry.id)) this.world.extendTtl(entry, ledgers);
      },
    };
  }

  lacks(): undefined {
    return undefined;
  }

  interfaceOf(contract: Participant): ContractInterface {
    return interfaceOfSpec(specOf(contract, "interfaceOf"));
  }

  contractAt(address: string): Participant | undefined {
    return this.chain.contractAt(address, this.chain.nameOf(address) ?? address);
  }

  mockAt(address: string): MockKind | undefined {
    return this.chain.directory.mocks.get(address);
  }

  isIdleAt(address: string): boolean {
    const { directory, fetcher } = this.chain;
    return directory.idleCode.has(fetcher.executable(address)?.toString("hex") ?? "");
  }

  readonly newToken = (nth: number, holder: string | undefined): { address: string; issuer: string } => {
    const issuer = holder !== undefined && isAccount(holder) ? holder : this.chain.setUpAccount;
    return { address: deployAsset(this.chain, { code: `NEW${nth}`, issuer }), issuer };
  };

  codeHashOf(contract: Participant): Buffer | undefined {
    return this.world.wasmHash(contract);
  }

  /** A Stellar Asset Contract is part of the host. */
  reportsTransfers(token: Participant): boolean {
    return this.codeHashOf(token) === undefined;
  }

  entriesOf(contract: Participant, sample: number): readonly StoredEntry[] {
    noteLook();
    return this.storage.entriesOf(addressOf(contract), sample);
  }

  unreadEntries(): ((id: string) => StoredEntry | undefined) | undefined {
    const { fetcher, now } = this.chain;
    if (!fetcher.isFork) return undefined;
    const known = new Set(fetcher.fetched.keys());
    return (id) => {
      const entry = known.has(id) ? undefined : fetcher.fetched.get(id);
      return entry && storedEntryIn(entry, now.ledger);
    };
  }

  fits({ contract, function: name, args }: CallRequest): boolean {
    return fitsFunction(contract, name, args);
  }

  untypedArgumentsOf({ contract, function: name, args }: CallRequest): unknown[] {
    const inputs = functionsOf(contract).find((it) => it.name === name)?.inputs ?? [];
    return inputs.map((input) => toValInput(encode(contract, input.type, args[input.name])));
  }

  call(request: CallRequest): Effects {
    const [call] = this.stage.callsMadeBy(() => invoke(request));
    const effects = call && this.effectsOf(call);
    if (!effects) throw new TypeError(`the contract has no function "${request.function}"`);
    return effects;
  }

  read(request: CallRequest): Attempt<unknown> {
    return this.stage.attempt(() => invoke(request));
  }

  effectsOf(call: Call): Effects | undefined {
    return call instanceof SorobanCall ? new SorobanEffects(call) : undefined;
  }

  readonly operandsOf = (calls: () => unknown): Operands => this.world.operandsOf(calls);
}
