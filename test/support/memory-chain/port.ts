// The in-memory chain, as inference and the detectors see it.
import type { CallRequest, ContractInterface, Effects, NamedForm, WorldPort } from "../../../engine/contract/index.js";
import type { Stage } from "../../../engine/core/chain/stage.js";
import { addressOf, type Participant, spell } from "../../../engine/core/index.js";
import type { Client, MemoryChain } from "./chain.js";
import type { MemoryContract, MemoryFunction } from "./contract.js";
import { addressFor, convertFields, isAddress, sha256 } from "./values.js";

const inputsOf = (called: MemoryFunction | undefined): NamedForm[] =>
  Object.entries(called?.inputs ?? {}).map(([name, form]) => ({ name, form }));

const interfaces = new WeakMap<MemoryContract, ContractInterface>();

export function interfaceOfCode(code: MemoryContract): ContractInterface {
  const functions = Object.entries(code.functions).map(([name, called]) => ({
    name,
    inputs: inputsOf(called),
    output: called.output,
    isView: called.isView ?? false,
    callsOthers: !called.isView,
  }));
  const forms = new Set(functions.flatMap(({ inputs }) => inputs.map(({ form }) => form)));
  const described = interfaces.get(code) ?? {
    functions,
    constructorInputs: inputsOf(code.construct),
    records: [...forms].filter((form) => form.kind === "record"),
    errors: code.errors ?? [],
    constants: { integers: [], texts: [] },
  };
  interfaces.set(code, described);
  return described;
}

export function memoryPort(chain: MemoryChain, stage: Stage): WorldPort {
  const codeOf = (contract: Participant): MemoryContract => {
    const deployed = chain.contracts.get(addressOf(contract));
    if (!deployed) throw new TypeError(`${spell(contract)} is no contract`);
    return deployed.code;
  };
  const invoke = ({ contract, function: name, args, sender }: CallRequest) => (contract as Client)[name](args, sender);
  return {
    chainNames: ["memory"],
    tokenStandards: { fungible: "ERC-20", nonFungible: "ERC-721", balance: "balanceOf(address)" },
    hasSender: true,
    stage,
    get now() {
      return chain.now;
    },
    addresses: {
      isAddress,
      isAccount: (address) => !chain.contracts.has(address),
      baseOf: addressOf,
      aliasesOf: () => [],
      bytesOf: (address) => Buffer.from(address.slice(2), "hex"),
      named: (name) => {
        if (chain.scope?.access === "set-up") chain.names.set(addressFor(name), name);
        return addressFor(name);
      },
    },
    cryptography: {
      hashes: new Map([["SHA-256", sha256]]),
      encode: (_contract, _record, value) => Buffer.from(spell(value)),
      sign: () => undefined,
    },
    lifetimes: undefined,
    operandsOf: undefined,
    lacks: (capability, contract) =>
      capability === "storage" && codeOf(contract).hidesStorage ? "its storage has no layout" : undefined,
    interfaceOf: (contract) => interfaceOfCode(codeOf(contract)),
    contractAt: (address) => chain.contractAt(address),
    codeHashOf: (contract) => sha256(Object.keys(codeOf(contract).functions).join()),
    reportsTransfers: () => false,
    entriesOf: (owner) =>
      [...chain.storage]
        .filter(([, { contract }]) => contract === addressOf(owner))
        .map(([id, { contract, item }]) => ({ id, contract, isBundle: false, items: [item] })),
    fits({ contract, function: name, args }) {
      const { functions } = codeOf(contract);
      return Object.hasOwn(functions, name) && convertFields(args, functions[name].inputs) !== undefined;
    },
    call: (request) => chain.effects.get(stage.callsMadeBy(() => invoke(request))[0]) as Effects,
    read: (request) => stage.attempt(() => invoke(request)),
    effectsOf: (call) => chain.effects.get(call),
  };
}
