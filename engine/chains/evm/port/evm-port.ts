// An EVM world, as inference and the detectors see it.
import * as OxAddress from "ox/Address";
import { createHash } from "node:crypto";
import type {
  AddressRules,
  CallRequest,
  Capability,
  ContractInterface,
  Cryptography,
  Effects,
  Installer,
  NativeCoin,
  Operands,
  SourceFacts,
  StoredEntry,
  WorldPort,
} from "../../../contract/index.js";
import { NO_OPERANDS } from "../../../contract/operands.js";
import type { Call } from "../../../core/chain/call.js";
import type { Now } from "../../../core/chain/chain.js";
import { addressOf, asParticipant, identityOf, type Participant } from "../../../core/chain/participant.js";
import type { Attempt, Stage } from "../../../core/chain/stage.js";
import { Misuse } from "../../../core/errors.js";
import { noteLook, unrecorded } from "../../../core/verdict/activity.js";
import { ParameterCodec } from "../abi/parameter-codec.js";
import type { Actor } from "../actor.js";
import { canonicalAddress, isAddress, ZERO_ADDRESS } from "../address.js";
import type { ChainSlot } from "../calls/call-target.js";
import { EvmCall } from "../calls/evm-call.js";
import { abiOf, clientPartsOf, type Contract, methodsOf } from "../client.js";
import type { EvmChain } from "../evm-chain.js";
import { bytesOf, keccakOf } from "../hex.js";
import { EvmInstaller } from "../install/installer.js";
import type { EvmSetUp } from "../set-up.js";
import { storedVariablesOf } from "../storage/stored-values.js";
import type { World } from "../world.js";
import { EvmEffects, storedItemOf } from "./evm-effects.js";
import { interfaceOfAbi, structsOf } from "./evm-interface.js";
import { operandsOfLast } from "./evm-operands.js";
import { openFarChain } from "./far-chain.js";

const HASH_BYTES = 32;

const HASHES: Cryptography["hashes"] = new Map([
  ["Keccak-256", (bytes: Uint8Array): Uint8Array => bytesOf(keccakOf(bytes))],
  ["SHA-256", (bytes: Uint8Array): Uint8Array => createHash("sha256").update(bytes).digest()],
]);

const isActor = (participant: Participant): participant is Actor =>
  !clientPartsOf(participant) && "sign" in participant;

/** The second is ERC-7528's. */
const ETHER_SPELLINGS = [
  asParticipant({}, { name: "address(0)", address: ZERO_ADDRESS }),
  asParticipant({}, { name: "ETH", address: `0x${"e".repeat(40)}` }),
];

/** As `abi.encode` gives it. */
function encodeStruct(contract: Participant, record: string, value: unknown): Uint8Array {
  const type = structsOf(abiOf(contract, "encode")).get(record);
  if (!type) throw new Misuse(`the contract has no struct "${record}"`);
  return bytesOf(new ParameterCodec([{ name: record, type }]).encode({ [record]: value }, "encode"));
}

export class EvmPort implements WorldPort {
  readonly chainNames = ["evm", "ethereum", "eth"];
  readonly tokenStandards = { fungible: "ERC-20", nonFungible: "ERC-721", balance: "balanceOf(address)" };
  readonly hasSender = true;
  readonly blockNoun = "block";
  readonly lifetimes = undefined;
  readonly installer: Installer;
  private readonly chain: EvmChain;
  private far: ChainSlot | undefined;

  readonly operandsOf = (calls: () => unknown): Operands => {
    // A probe copies what it returns, and the comparisons are read only if they are wanted.
    let operands = NO_OPERANDS;
    this.stage.quietProbe(undefined, { ledgers: 0, seconds: 0 }, () => {
      operands = operandsOfLast(this.chain, calls);
    });
    return operands;
  };

  readonly coin: NativeCoin = {
    spellings: ETHER_SPELLINGS,
    grant: (holder, amount) => this.world.setBalance(holder, this.world.balance(holder) + amount),
  };

  readonly addresses: AddressRules = {
    isAddress,
    isAccount: (address) => this.chain.slots.every(({ index }) => !this.chain.sandbox.account(index, address).hasCode),
    baseOf: (value) => canonicalAddress(value) ?? addressOf(value),
    aliasesOf: () => [],
    bytesOf: (address) => bytesOf(address.slice(2)),
    checksummed: (address) => OxAddress.checksum(address),
    named: (name) => this.world.address(name),
  };

  readonly cryptography: Cryptography = {
    hashes: HASHES,
    encode: encodeStruct,
    recoversSigners: true,
    // `ecrecover` gives an address, so that is what a contract holds in place of a key.
    sign: (key, message) => {
      const address = `0x${Buffer.from(key).toString("hex")}`;
      const signer = [...this.chain.cast.values()].filter(isActor).find((actor) => actor.address === address);
      return message.length === HASH_BYTES ? signer?.sign(message).bytes : undefined;
    },
  };

  constructor(
    private readonly world: World,
    private readonly setUp: EvmSetUp,
    readonly stage: Stage,
  ) {
    this.chain = setUp.chain;
    this.installer = new EvmInstaller(world, setUp, stage);
  }

  get chainId(): bigint {
    return this.world.chainId;
  }

  get stateDoubt(): string | undefined {
    return this.setUp.fork?.doubt;
  }

  get now(): Now {
    return this.world.now;
  }

  lacks(capability: Capability, contract: Participant): string | undefined {
    const { compiled, functions, constructorFunction, hasFallback } = abiOf(contract, "lacks");
    if (capability === "limits") return "it takes thousands of stored values to reach the EVM's gas limit";
    if (capability === "storage") return compiled.storageLayout ? undefined : "its artifact has no storage layout";
    const takesEther = hasFallback || [constructorFunction, ...functions].some(({ isPayable }) => isPayable);
    if (takesEther) return "it can be sent ether, and the checks follow only tokens";
    const chain = clientPartsOf(contract)?.chain.index ?? 0;
    const { balance } = this.chain.sandbox.account(chain, addressOf(contract));
    return balance > 0n ? "it holds ether, and the checks follow only tokens" : undefined;
  }

  interfaceOf(contract: Participant): ContractInterface {
    return interfaceOfAbi(abiOf(contract, "interfaceOf"));
  }

  sourceFactsOf(contract: Participant): SourceFacts | undefined {
    return this.setUp.sourceOf(abiOf(contract, "sourceFactsOf"))?.facts;
  }

  /** A fork's contracts were set up by nobody here, and a suite with several chains has its own idea of them. */
  openFarChain(chainId: bigint, translate: (name: string, value: unknown) => unknown): boolean {
    if (this.setUp.fork || this.chain.slots.length > 1 || chainId > Number.MAX_SAFE_INTEGER) return false;
    this.far = openFarChain(this.setUp, this.stage, Number(chainId), translate);
    return true;
  }

  isIdleAt(address: string): boolean {
    return this.chain.standIns.has(address);
  }

  contractAt(address: string): Participant | undefined {
    noteLook();
    return isAddress(address) ? this.chain.clientAt(address) : undefined;
  }

  codeHashOf(contract: Participant): Uint8Array {
    noteLook();
    return bytesOf(keccakOf(bytesOf(this.chain.sandbox.code(this.chainOf(contract), addressOf(contract)))));
  }

  /** Any contract may emit what it likes. */
  reportsTransfers(): boolean {
    return false;
  }

  entriesOf(contract: Participant): StoredEntry[] {
    noteLook();
    const address = addressOf(contract);
    const account = this.chain.sandbox.accountState(this.chainOf(contract), address);
    return storedVariablesOf(account, this.chain.codeBook).map(({ id, variable, value }) => ({
      contract: address,
      id,
      isBundle: false,
      items: [storedItemOf(variable, value)],
    }));
  }

  fits({ contract, function: name, args, attached = 0n }: CallRequest): boolean {
    const called = methodsOf(abiOf(contract, "fits")).get(name);
    if (!called || (attached > 0n && !called.isPayable)) return false;
    try {
      unrecorded(() => called.inputs.encode(args, name));
      return true;
    } catch (error) {
      if (error instanceof Misuse) return false;
      throw error;
    }
  }

  call(request: CallRequest): Effects {
    const [call] = this.stage.callsMadeBy(() => this.invoke(request));
    return new EvmEffects(call as EvmCall, this.chain);
  }

  read(request: CallRequest): Attempt<unknown> {
    return this.stage.attempt(() => this.invoke(request));
  }

  effectsOf(call: Call): Effects | undefined {
    return call instanceof EvmCall ? new EvmEffects(call, this.chain) : undefined;
  }

  private invoke({ contract, function: name, args, sender, attached, isFar }: CallRequest): unknown {
    const far = isFar ? this.far : undefined;
    const client = far ? this.chain.clientOf(identityOf(contract), far, abiOf(contract, name)) : (contract as Contract);
    const method = client[name];
    if (!method) throw new Misuse(`the contract has no function "${name}"`);
    return method(args, { ...(sender !== undefined && { from: sender }), value: attached ?? 0n });
  }

  private chainOf(contract: Participant): number {
    return clientPartsOf(contract)?.chain.index ?? 0;
  }
}
