// A chain that shares nothing with Soroban: a call has one sender, addresses are hex, and nothing expires.
import type { Effects, EntryWrite, Transfer } from "../../../engine/contract/index.js";
import type { Call, ChainCall } from "../../../engine/core/chain/call.js";
import type { Chain, ChainReporting, Now, Scope } from "../../../engine/core/chain/chain.js";
import { addressOf, asParticipant, type Participant } from "../../../engine/core/chain/participant.js";
import { type CallError, Misuse, Refusal, SuiteError } from "../../../engine/core/errors.js";
import type { Gap } from "../../../engine/core/time/gap.js";
import type { Fields } from "../../../engine/core/values/plain-data.js";
import { spell } from "../../../engine/core/values/spell.js";
import { noteLook } from "../../../engine/core/verdict/activity.js";
import { says } from "../../../engine/infer/words/says.js";
import type { MemoryContract, MemoryFunction } from "./contract.js";
import { type Deployed, Execution, type Storage } from "./execution.js";
import { addressFor, convertFields, ZERO_ADDRESS } from "./values.js";

/** A function takes named arguments, and then a sender in place of the step's actor. */
export type Client = Participant & Record<string, (args?: object, from?: Participant | string) => any>;

export const GENESIS: Now = { ledger: 100, timestamp: 1_700_000_000n };
const DEPLOYER = addressFor("deployer");

function writesOf({ entriesWritten, storage }: Execution, earlier: Storage): EntryWrite[] {
  return [...entriesWritten].flatMap((id) => {
    const before = earlier.get(id);
    const after = storage.get(id);
    const contract = (after ?? before)?.contract;
    if (contract === undefined || spell(before?.item) === spell(after?.item)) return [];
    const sides = { before: before && [before.item], after: after && [after.item] };
    return { contract, id, isBundle: false, isTemporary: false, lastLedger: undefined, ...sides };
  });
}

function transfersIn({ events }: Execution): Transfer[] {
  const party = (address: unknown) => (address === ZERO_ADDRESS ? undefined : (address as string));
  return events
    .filter(({ name }) => name === "Transfer")
    .map(({ contract, fields }) => ({
      token: contract,
      from: party(fields.from),
      to: party(fields.to),
      amount: fields.value as bigint,
    }));
}

export class MemoryChain implements Chain {
  readonly reporting: ChainReporting = { resources: [], actor: ({ name, address }) => ({ name, address }) };
  readonly cast = new Map<string, Participant>();
  readonly names = new Map<string, string>();
  readonly contracts = new Map<string, Deployed & { readonly client: Client }>();
  readonly effects = new WeakMap<Call, Effects>();
  now = GENESIS;
  storage: Storage = new Map();
  scope: Scope | undefined;
  tracing = false;
  readWitness: Chain["readWitness"];
  private readonly checkpoints: { readonly now: Now; readonly storage: Storage }[] = [];

  save(): number {
    return this.checkpoints.push({ now: this.now, storage: this.storage }) - 1;
  }

  restore(checkpoint: number): void {
    Object.assign(this, this.checkpoints[checkpoint]);
  }

  release(checkpoint: number): void {
    this.checkpoints.splice(checkpoint);
  }

  advance({ ledgers, seconds }: Gap): void {
    this.now = { ledger: this.now.ledger + ledgers, timestamp: this.now.timestamp + BigInt(seconds) };
  }

  unobserved<T>(code: () => T): T {
    return code();
  }

  forgetCalls(): void {}

  /** What never expires is given a last ledger that has passed, so no gap is aimed at it. */
  holdings() {
    return [...this.storage].map(
      ([
        id,
        {
          item: [key, value],
        },
      ]) => ({ id, key, value, liveUntil: 0 }),
    );
  }

  countsLedgers(name: string): boolean {
    return says(name, "may count ledgers");
  }

  contractAt(address: string): Client | undefined {
    return this.contracts.get(address)?.client;
  }

  nameOf(address: string): string | undefined {
    return this.names.get(address);
  }

  enrol<T extends object>(name: string, object: T): T & Participant {
    if (this.cast.has(name)) throw new SuiteError(`there is already an actor or contract "${name}"`);
    const participant = asParticipant(object, { name, address: addressFor(name) });
    this.cast.set(name, participant);
    this.names.set(addressFor(name), name);
    return participant;
  }

  deploy(name: string, code: MemoryContract, args: object, from?: Participant | string): Client {
    const address = addressFor(name);
    const methods = Object.entries(code.functions).map(([method, called]) => [
      method,
      (given: object = {}, sender?: Participant | string) => this.call(address, method, called, given, sender),
    ]);
    const client: Client = this.enrol(name, Object.fromEntries(methods));
    this.contracts.set(address, { name, code, client });
    if (code.construct) this.call(address, "constructor", code.construct, args, from);
    return client;
  }

  private call(contract: string, name: string, called: MemoryFunction, given: object, from?: Participant | string) {
    const { scope, storage: earlier } = this;
    const contractName = this.nameOf(contract) ?? contract;
    if (!scope) throw new SuiteError(`${contractName}.${name} was called outside the suite's code`);
    const args = convertFields(given, called.inputs);
    if (!args) throw new Misuse(`${contractName}.${name} cannot take ${spell(given)}`);
    noteLook();
    const sender = addressOf(from ?? scope.signers?.[0] ?? DEPLOYER);
    const execution = new Execution(this.contracts, earlier, this.now);
    let returned: unknown;
    let error: CallError | undefined;
    try {
      returned = execution.run(sender, contract, name, called, args);
    } catch (thrown) {
      error = (thrown as Refusal).error;
    }
    const isKept = !error && scope.access !== "read";
    if (isKept) this.storage = execution.storage;
    const writes = isKept ? writesOf(execution, earlier) : [];
    const events = isKept ? execution.events : [];
    const effects: Effects = {
      contract,
      function: name,
      args: given as Fields,
      returned,
      error,
      changedState: writes.length + events.length > 0,
      progress: error ? execution.steps : 0,
      entriesUsed: execution.entriesUsed.size,
      authorizers: isKept ? [sender] : [],
      reached: isKept ? [...execution.reached] : [],
      created: isKept && name === "constructor" ? [contract] : [],
      upgraded: [],
      events,
      transfers: isKept ? transfersIn(execution) : [],
      writes,
    };
    scope.calls?.push(this.record(effects, contractName, isKept && execution.entriesWritten.size > 0));
    if (error) throw new Refusal(error);
    return returned;
  }

  /** The call as the search and the report see it. */
  private record(effects: Effects, contractName: string, hasWritten: boolean): ChainCall {
    const { contract, function: name, args, error, changedState, events } = effects;
    const side = (items: EntryWrite["before"]) =>
      items && { value: items[0]?.[1], liveUntil: undefined, isTtlKnown: true };
    const invocation = { contract, function: name, args: Object.values(args), calls: [] };
    const call: ChainCall = {
      operation: "invoke",
      contract,
      contractName,
      function: name,
      args,
      value: effects.returned,
      error,
      changedState,
      didWork: changedState || hasWritten,
      rolledBack: false,
      touched: effects.reached,
      events,
      auth: effects.authorizers.map((signer) => ({ signer, invocation })),
      storage: effects.writes.map(({ id, contract: owner, before, after }) => ({
        id,
        kind: "storage",
        owner,
        key: (after ?? before)?.[0]?.[0],
        valueChanged: true,
        restored: false,
        before: side(before),
        after: side(after),
      })),
      resources: undefined,
      codeHash: undefined,
      now: this.now,
      probes: this.scope?.probes,
      tree: [],
      location: undefined,
      request: Buffer.from(spell([contract, name, args])),
      reportBytes: () => ({}),
    };
    this.effects.set(call, effects);
    return call;
  }
}
