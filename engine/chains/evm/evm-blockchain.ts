// One of a world's chains, as a suite uses it.
import * as z from "zod";
import { identityOf } from "../../core/chain/participant.js";
import { Misuse } from "../../core/errors.js";
import { declaredName } from "../../core/suite/suite-builder.js";
import { brief, validate } from "../../core/validate.js";
import { noteLook } from "../../core/verdict/activity.js";
import type { ContractAbi } from "./abi/contract-abi.js";
import type { Address } from "./address.js";
import { type CallOptions, checkCallOptions, requireAddress, requireWord } from "./calls/call-options.js";
import type { ChainSlot } from "./calls/call-target.js";
import { clientPartsOf, type Contract } from "./client.js";
import { create, nonceFor } from "./creation.js";
import type { EvmChain } from "./evm-chain.js";
import { bytesOf, hexOfBytes } from "./hex.js";
import type { EvmSetUp } from "./set-up.js";
import type { Blockchain, BlockTime, ContractSource, SendOptions, TimeOptions } from "./world.js";

const MOMENT = "expected a whole number from 0 to 2^53 - 1";
const moment = z.union(
  [
    z.int().min(0, MOMENT),
    z
      .bigint()
      .min(0n, MOMENT)
      .max(2n ** 53n - 1n, MOMENT),
  ],
  MOMENT,
);
export const timeFields = { block: moment.optional(), timestamp: moment.optional() };
export const nameOption = z.strictObject({ name: declaredName.optional() });
const SEND_OPTIONS = ["value", "data", "from"];

export class EvmBlockchain implements Blockchain {
  readonly #setUp: EvmSetUp;
  readonly #chain: EvmChain;
  readonly #slot: ChainSlot;

  constructor(setUp: EvmSetUp, slot: ChainSlot) {
    this.#setUp = setUp;
    this.#chain = setUp.chain;
    this.#slot = slot;
  }

  get chainId(): bigint {
    return BigInt(this.#slot.chainId);
  }

  get now(): BlockTime {
    noteLook();
    const now = this.#chain.nowOn(this.#slot);
    return { ...now, block: BigInt(now.ledger) };
  }

  deploy<Methods extends object>(
    name: string,
    source: ContractSource,
    args: object = {},
    options?: CallOptions,
  ): Contract<Methods> {
    this.#setUp.require("world.deploy", "in a step, call a contract that creates it");
    validate(declaredName, name, "world.deploy");
    const { artifact, abi } = this.#setUp.load(source, "world.deploy");
    const { from = this.#chain.deployer.address, value } = checkCallOptions(options, "world.deploy");
    const nonce = nonceFor(name);
    const address = this.#chain.sandbox.createdAddress(from, nonce);
    this.#chain.nameBook.declare(name, address);
    create(this.#chain, { name, slot: this.#slot, nonce, from, value }, artifact, args);
    return this.#enrol(name, address, abi) as Contract<Methods>;
  }

  contract<Methods extends object>(
    where: Address,
    source?: ContractSource,
    options?: { readonly name?: string },
  ): Contract<Methods> {
    const { codeBook, nameBook, sandbox } = this.#chain;
    const address = requireAddress(where, "world.contract");
    const given = source === undefined ? undefined : this.#setUp.load(source, "world.contract", true).abi;
    const chosenName = options && validate(nameOption, options, "world.contract").name;
    if (chosenName !== undefined) this.#setUp.require("a name for world.contract", "a step must leave it out");
    noteLook();
    const known = nameBook.names.get(address);
    const { code, hasCode } = sandbox.account(this.#slot.index, address);
    if (!hasCode) throw new Misuse(`world.contract: there is no code at ${known ?? address} on chain ${this.chainId}`);
    const abi = given ?? codeBook.boundTo(address) ?? codeBook.known(code);
    if (!abi) {
      const advice = 'Give its source, as in world.contract(address, "./Pool.sol").';
      throw new Misuse(`world.contract: the code at ${known ?? address} is in no source that set-up read. ${advice}`);
    }
    const name = chosenName ?? known;
    if (name !== undefined && this.#setUp.isRunning) {
      if (nameBook.addressOf(name) !== address) nameBook.declare(name, address);
      return this.#enrol(name, address, abi) as Contract<Methods>;
    }
    if (this.#setUp.isRunning) this.#noteClient(abi.label, address, abi);
    return this.#chain.clientAt(address, abi) as Contract<Methods>;
  }

  balance(address: Address): bigint {
    noteLook();
    const holder = this.#addressHere(address, "world.balance");
    const { balance } = this.#chain.sandbox.account(this.#slot.index, holder);
    this.#witness(holder, "the balance", balance);
    return balance;
  }

  setBalance(address: Address, wei: bigint): void {
    const place = "world.setBalance";
    this.#setUp.require(place, "in a step, use world.send");
    this.#setUp.write(this.#slot, this.#addressHere(address, place), { balance: requireWord(wei, place) });
  }

  send(to: Address, options: SendOptions = {}): Buffer | undefined {
    const place = "world.send";
    const address = this.#addressHere(to, place);
    const checked = checkCallOptions(options, place, SEND_OPTIONS);
    const data = "data" in options ? hexOfBytes(options.data) : "";
    if (data === undefined)
      throw new Misuse(`${place}: data: expected a Uint8Array, or 0x and hex digits, and got ${brief(options.data)}`);
    const name = typeof to === "string" ? (this.#chain.nameOf(address) ?? address) : identityOf(to).name;
    const target = { chain: this.#slot, name, address, abi: clientPartsOf(to)?.abi, function: undefined };
    const args = data === "" ? {} : { data: bytesOf(data) };
    const mode = data === "" && !target.abi ? "send" : "invoke";
    return this.#chain.send({ mode, target, args, data, nonce: 0, options: checked, place }) as Buffer | undefined;
  }

  storageAt(address: Address, slot: bigint): bigint {
    const place = "world.storageAt";
    noteLook();
    const owner = this.#addressHere(address, place);
    const word = this.#chain.sandbox.storageAt(this.#slot.index, owner, requireWord(slot, place));
    this.#witness(owner, `slot ${slot}`, word);
    return word;
  }

  code(address: Address): Buffer {
    noteLook();
    return bytesOf(this.#chain.sandbox.code(this.#slot.index, this.#addressHere(address, "world.code")));
  }

  setTime(time: TimeOptions): void {
    this.#setUp.require("world.setTime", "to let time pass between steps, use configure({ advance })");
    const now = this.#chain.nowOn(this.#slot);
    const { block = now.ledger, timestamp = now.timestamp } = validate(
      z.strictObject(timeFields),
      time,
      "world.setTime",
    );
    this.#chain.setTimeOn(this.#slot, { ledger: Number(block), timestamp: BigInt(timestamp) });
  }

  /** Puts a read among those that a finding lists. */
  #witness(address: string, what: string, value: bigint): void {
    const { readWitness, first } = this.#chain;
    if (!readWitness) return;
    const where = this.#slot === first ? "" : ` on chain ${this.#slot.chainId}`;
    readWitness()({ text: `${what} of ${this.#chain.nameOf(address) ?? address}${where}`, value });
  }

  /** Another chain's contract would seem to have nothing here, and a check of that would always pass. */
  #addressHere(where: Address, place: string): string {
    const home = clientPartsOf(where)?.chain;
    if (home && home !== this.#slot && typeof where !== "string")
      throw new Misuse(`${place}: ${identityOf(where).name} is on chain ${home.chainId}, and this is ${this.chainId}`);
    return requireAddress(where, place);
  }

  #noteClient(name: string, address: string, abi: ContractAbi): void {
    this.#chain.codeBook.bind(address, abi);
    this.#setUp.noteClient(name, abi);
  }

  #enrol(name: string, address: string, abi: ContractAbi): Contract {
    this.#noteClient(name, address, abi);
    return this.#chain.nameBook.enrol(this.#chain.clientOf({ name, address }, this.#slot, abi));
  }
}
