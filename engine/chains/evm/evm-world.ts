import * as z from "zod";
import { asParticipant } from "../../core/chain/participant.js";
import type { Stage } from "../../core/chain/stage.js";
import { SuiteError } from "../../core/errors.js";
import type { Ghost } from "../../core/suite/ghosts.js";
import { declaredName } from "../../core/suite/suite-builder.js";
import { type GapLike, toGap } from "../../core/time/gap.js";
import { validate } from "../../core/validate.js";
import { type Account, type Actor, createActor } from "./actor.js";
import { type Address, addressSchema, canonicalAddress } from "./address.js";
import { nonceFor } from "./creation.js";
import { ether } from "./ether.js";
import { EvmBlockchain, nameOption, timeFields } from "./evm-blockchain.js";
import type { EvmChain } from "./evm-chain.js";
import { beginFromFork } from "./fork/begin.js";
import { chainIdSchema } from "./options.js";
import type { EvmSetUp } from "./set-up.js";
import type { AddChainOptions, Blockchain, ContractSource, ForkOptions, ProbeOptions, World } from "./world.js";

const ACTOR_BALANCE = ether(10_000);

const senderOption = z.strictObject({ from: addressSchema.optional() });
const addChainOptions = z.strictObject({ chainId: chainIdSchema, ...timeFields });
const probeOptions = z.strictObject({
  from: addressSchema.optional(),
  after: z.custom<GapLike>().optional(),
  quiet: z.boolean().optional(),
});

export class EvmWorld extends EvmBlockchain implements World {
  readonly #setUp: EvmSetUp;
  readonly #chain: EvmChain;
  readonly #stage: Stage;
  /** They have ether on every chain, also on one that is added after them. */
  readonly #actors: Actor[] = [];

  constructor(setUp: EvmSetUp, stage: Stage) {
    super(setUp, setUp.chain.first);
    this.#setUp = setUp;
    this.#chain = setUp.chain;
    this.#stage = stage;
    this.#addActor(this.deployer);
  }

  get deployer(): Actor {
    return this.#chain.deployer;
  }

  actors<const Names extends readonly string[]>(...names: Names): { -readonly [Index in keyof Names]: Actor } {
    this.#setUp.require("world.actors");
    const actors = names.map((name) => {
      if (canonicalAddress(validate(declaredName, name, "world.actors")))
        throw new SuiteError(`world.actors takes names, and makes new keys. To act as ${name}, use world.actor.`);
      return name === this.deployer.name ? this.deployer : this.#addActor(createActor(name));
    });
    return actors as { -readonly [Index in keyof Names]: Actor };
  }

  actor(where: Address, options: { readonly name?: string } = {}): Account {
    this.#setUp.require("world.actor");
    const { nameBook } = this.#chain;
    const address = validate(addressSchema, where, "world.actor");
    const name = validate(nameOption, options, "world.actor").name ?? nameBook.names.get(address) ?? address;
    if (nameBook.addressOf(name) !== address) nameBook.declare(name, address);
    const account = asParticipant({ name, address }, { name, address });
    // A repro that names a contract as an argument must still get its client.
    return nameBook.participants.has(name) ? account : nameBook.enrol(account);
  }

  address(name: string, options: { readonly from?: Address } = {}): string {
    const { nameBook, sandbox } = this.#chain;
    const { from = this.deployer.address } = validate(senderOption, options, "world.address");
    return (
      nameBook.addressOf(validate(declaredName, name, "world.address")) ?? sandbox.createdAddress(from, nonceFor(name))
    );
  }

  artifact(source: ContractSource): void {
    this.#setUp.require("world.artifact");
    this.#setUp.load(source, "world.artifact", true);
  }

  addChain(options: AddChainOptions): Blockchain {
    this.#setUp.require("world.addChain");
    const { slots } = this.#chain;
    const { chainId, ...time } = validate(addChainOptions, options, "world.addChain");
    if (slots.some((slot) => slot.chainId === chainId))
      throw new SuiteError(`world.addChain: the world already has a chain with the id ${chainId}`);
    const slot = { index: slots.length, chainId, blocksAhead: 0, secondsAhead: 0n };
    slots.push(slot);
    for (const { address } of this.#actors) this.#setUp.write(slot, address, { balance: ACTOR_BALANCE });
    const added = new EvmBlockchain(this.#setUp, slot);
    added.setTime(time);
    return added;
  }

  fork(options: ForkOptions): void {
    this.#setUp.require("world.fork");
    beginFromFork(this.#setUp, options);
  }

  ghost<T>(initial: T, name?: string): Ghost<T> {
    this.#setUp.require("world.ghost");
    return this.#stage.ghosts.create(initial, validate(declaredName.optional(), name, "world.ghost"));
  }

  advance(gap: GapLike): void {
    this.#setUp.require("world.advance", "to let time pass between steps, use configure({ advance })");
    this.#chain.advance(toGap(gap, "world.advance"));
  }

  probe<T>(options: ProbeOptions, calls: () => T): T {
    const { from, after = 0, quiet } = validate(probeOptions, options, "world.probe");
    const signers = from === undefined ? undefined : [from];
    const gap = toGap(after, "world.probe: after");
    return quiet ? this.#stage.quietProbe(signers, gap, calls) : this.#stage.probe(signers, gap, calls);
  }

  #addActor(actor: Actor): Actor {
    const { nameBook, slots } = this.#chain;
    nameBook.declare(actor.name, actor.address);
    for (const slot of slots) this.#setUp.write(slot, actor.address, { balance: ACTOR_BALANCE });
    this.#actors.push(actor);
    return nameBook.enrol(actor);
  }
}
