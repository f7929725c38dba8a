// How a suite is opened on the in-memory chain.
import { type CommonContext, declareSuite } from "../../../engine/contract/declare-suite.js";
import type { ChainDriver, OpenChain } from "../../../engine/contract/driver.js";
import { registerPort } from "../../../engine/contract/index.js";
import { Stage } from "../../../engine/core/chain/stage.js";
import { type CoreOptions, type Participant, spell } from "../../../engine/core/index.js";
import { GENESIS, MemoryChain } from "./chain.js";
import type { MemoryContract } from "./contract.js";
import { interfaceOfCode, memoryPort } from "./port.js";
import { sha256 } from "./values.js";

function worldOn(chain: MemoryChain, stage: Stage) {
  return {
    get now() {
      return chain.now;
    },
    actors: (...names: string[]) => names.map((name): Participant => chain.enrol(name, {})),
    deploy: (name: string, code: MemoryContract, args: object = {}, from?: Participant) =>
      chain.deploy(name, code, args, from),
    ghost: <T>(initial: T, name?: string) => stage.ghosts.create(initial, name),
  };
}

export interface MemoryContext extends CommonContext {
  readonly world: ReturnType<typeof worldOn>;
  readonly configure: (options: CoreOptions) => void;
}

function open(): OpenChain {
  const chain = new MemoryChain();
  const stage = new Stage(chain);
  const world = worldOn(chain, stage);
  registerPort(world, memoryPort(chain, stage));
  return {
    stage,
    setUpScope: { access: "set-up", signers: undefined, calls: [] },
    context: { world },
    tracer: undefined,
    configure: () => undefined,
    finishSetUp: () => undefined,
    provenance: () => ({
      chain: "memory",
      settings: {},
      addresses: Object.fromEntries(chain.names),
      wasm: [],
      setup: { ledger_sequence: GENESIS.ledger, timestamp: Number(GENESIS.timestamp), actions: [] },
      fingerprint: sha256(spell(chain.storage)).toString("hex"),
    }),
    functions: () =>
      [...chain.contracts.values()]
        .flatMap(({ code }) => interfaceOfCode(code).functions)
        .map(({ name, inputs, isView }) => ({ name, inputs: inputs.map((input) => input.name), isView })),
    types: () => ({ codes: [], clients: [], isAllCodeKnown: false, names: { event: [], error: [], function: [] } }),
    undeclaredEventNames: () => [],
    usage: () => ({ sandbox: "portable", readCache: { hits: 0, misses: 0 } }),
  };
}

export const memoryDriver: ChainDriver = { id: "memory", optionFields: {}, hasBudgets: false, open };

export function suite(name: string, body: (context: MemoryContext) => void): void {
  declareSuite(memoryDriver, name, body);
}
