// Sets contracts up for a pack, with the mocks that they need.
import type { CallRequest, Effects, InstallableCode, Installer } from "../../../contract/index.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import type { Stage } from "../../../core/chain/stage.js";
import type { Fields } from "../../../core/values/plain-data.js";
import type { AbiFunction, ContractAbi } from "../abi/contract-abi.js";
import type { EvmCall } from "../calls/evm-call.js";
import { type Contract, methodsOf } from "../client.js";
import { create, nonceFor } from "../creation.js";
import { ether } from "../ether.js";
import type { EvmChain } from "../evm-chain.js";
import { wordOf } from "../hex.js";
import { EvmEffects } from "../port/evm-effects.js";
import { interfaceOfAbi } from "../port/evm-interface.js";
import type { EvmSetUp, LoadedArtifact } from "../set-up.js";
import type { World } from "../world.js";
import { type MockName, mockOf } from "./mocks.js";
import { standInAnswers } from "./stand-in.js";

/** Permit2 has this address on every chain, so contracts spell it out. */
const SIGNATURE_TRANSFER = "0x000000000022d473030f116ddee9f6b43ac78ba3";
/** What a token holds, so that what was minted can be unwrapped. An actor with no key gets as much. */
const BACKING = ether(1_000_000);

export class EvmInstaller implements Installer {
  private readonly chain: EvmChain;

  constructor(
    private readonly world: World,
    private readonly setUp: EvmSetUp,
    private readonly stage: Stage,
  ) {
    this.chain = setUp.chain;
  }

  read(source: string, use: "deploy" | "call"): InstallableCode {
    const { artifact, abi } = this.setUp.load(source, "setUpBridge", use === "call");
    const { facts, declared = [] } = this.setUp.sourceOf(abi) ?? {};
    for (const compiled of artifact.related.length > 0 ? [] : declared) this.chain.codeBook.add(compiled);
    return { source, name: artifact.name, shape: interfaceOfAbi(abi), facts };
  }

  actor(name: string): Participant {
    return this.chain.cast.get(name) ?? this.world.actors(name)[0];
  }

  impersonate(name: string, address: string): Participant {
    this.world.setBalance(address, this.world.balance(address) + BACKING);
    return this.world.actor(address, { name });
  }

  deploy(name: string, code: InstallableCode, args: Fields, sender: Participant): Effects {
    const { chain } = this;
    const creation = { name, slot: chain.first, nonce: nonceFor(name), from: addressOf(sender), value: 0n };
    const calls = this.stage.callsMadeBy(() => create(chain, creation, this.loaded(code).artifact, args));
    return new EvmEffects(calls.at(-1) as EvmCall, chain);
  }

  deployProxy(
    name: string,
    code: InstallableCode,
    implementation: string,
    first: Omit<CallRequest, "contract">,
  ): Effects {
    const { chain } = this;
    const { abi } = this.loaded(code);
    const called = methodsOf(abi).get(first.function) as AbiFunction;
    const place = `${name}.${called.name}`;
    const initialization = called.selector + called.inputs.encode(first.args, place);
    // They are left unpadded, so that the initialiser's arguments come last, as a constructor's do.
    const args = [BigInt(implementation), 64n, BigInt(initialization.length / 2)].map(wordOf).join("") + initialization;
    const from = first.sender ?? chain.deployer.address;
    const nonce = nonceFor(name);
    const address = chain.sandbox.createdAddress(from, nonce);
    const deployment = {
      mode: "deploy",
      target: { chain: chain.first, name, address, abi, function: called.withoutResults() },
      args: first.args,
      data: mockOf("Proxy").creationCode.slice(2) + args,
      nonce,
      options: { from, value: 0n },
      place,
      creation: { name: "Proxy", args },
    } as const;
    this.abiOf("Proxy");
    return new EvmEffects(this.stage.callsMadeBy(() => chain.send(deployment)).at(-1) as EvmCall, chain);
  }

  adopt(name: string, address: string, code: InstallableCode): Participant {
    return this.clientFor(name, address, this.loaded(code).abi);
  }

  placeToken(name: string, address = this.world.address(name)): Participant {
    this.setUp.write(this.chain.first, address, { balance: BACKING });
    return this.clientFor(name, address, this.place("Token", address));
  }

  placeSignatureTransfer(name: string, address = SIGNATURE_TRANSFER): Participant {
    // A fork may have the real one.
    const isThere = this.chain.sandbox.account(0, address).hasCode;
    const abi = isThere ? this.abiOf("SignatureTransfer") : this.place("SignatureTransfer", address);
    return this.clientFor(name, address, abi);
  }

  placeStandIn(name: string, callers: readonly InstallableCode[], token: Participant, address?: string): Participant {
    const { codeBook, standIns, first } = this.chain;
    const standIn = address === undefined ? this.actor(name) : this.impersonate(name, address);
    const own = addressOf(standIn);
    this.place("StandIn", own);
    standIns.add(own);
    const abis = callers.map((code) => this.loaded(code).abi);
    const declared = codeBook.all.filter((abi) => !abis.includes(abi));
    for (const [slot, value] of standInAnswers(abis, declared, { own, token: addressOf(token) }))
      this.setUp.write(first, own, { slot, value });
    return standIn;
  }

  deal(token: string, name: string, holders: readonly Participant[], amount: bigint): Participant | undefined {
    const { chain, stage } = this;
    if (!chain.sandbox.account(0, token).hasCode) return undefined;
    const abi = this.abiOf("Token");
    const { balanceOf } = chain.clientOf({ name, address: token }, chain.first, abi);
    const holds = (account: Participant): boolean =>
      stage.attempt((): unknown => balanceOf?.({ account })).value === amount;
    // A balance is in one of the slots that reading it reads.
    const slotOf = (holder: Participant): { address: string; slot: bigint } | undefined =>
      stage.quietProbe(undefined, { ledgers: 0, seconds: 0 }, () => {
        holds(holder);
        return chain.sandbox.slotsRead().findLast(({ address, slot }) =>
          stage.excursion("deal", () => {
            this.setUp.write(chain.first, address, { slot, value: amount });
            return holds(holder);
          }),
        );
      });
    for (const holder of holders) {
      const found = slotOf(holder);
      if (!found) return undefined;
      this.setUp.write(chain.first, found.address, { slot: found.slot, value: amount });
    }
    return this.clientFor(name, token, abi);
  }

  private loaded({ source }: InstallableCode): LoadedArtifact {
    return this.setUp.load(source, "setUpBridge", true);
  }

  private abiOf(mock: MockName): ContractAbi {
    return this.chain.codeBook.add(mockOf(mock));
  }

  private place(mock: MockName, address: string): ContractAbi {
    this.setUp.write(this.chain.first, address, { mock });
    return this.abiOf(mock);
  }

  private clientFor(name: string, address: string, abi: ContractAbi): Contract {
    const { chain, setUp } = this;
    const client = chain.clientOf({ name, address }, chain.first, abi);
    if (!setUp.isRunning) return client;
    chain.nameBook.declare(name, address);
    chain.codeBook.bind(address, abi);
    setUp.noteClient(name, abi);
    return chain.nameBook.enrol(client);
  }
}
