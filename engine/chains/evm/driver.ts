// How the runner opens the EVM for a suite.
import { createHash } from "node:crypto";
import type {
  CallableFunction,
  ChainDriver,
  ChainUsage,
  OpenChain,
  Provenance,
  SuiteSite,
} from "../../contract/driver.js";
import { registerPort } from "../../contract/port.js";
import type { ChainCall } from "../../core/chain/call.js";
import type { Scope } from "../../core/chain/chain.js";
import { Stage } from "../../core/chain/stage.js";
import { SuiteError } from "../../core/errors.js";
import { tookEffect } from "../../core/suite/log.js";
import { integerToJson, toJson } from "../../core/values/to-json.js";
import { describeCall } from "../../core/verdict/evidence.js";
import type { SetupWrite } from "../../protocol/report.js";
import type { ErrorTexts, SuiteTypes } from "../../protocol/suite-types.js";
import type { ContractAbi } from "./abi/contract-abi.js";
import { EvmChain, FIRST_BLOCK } from "./evm-chain.js";
import { EvmWorld } from "./evm-world.js";
import { EvmTracer } from "./guidance/evm-tracer.js";
import { wordOf } from "./hex.js";
import { evmOptionFields, type EvmOptions } from "./options.js";
import { EvmPort } from "./port/evm-port.js";
import { EvmSetUp, type StateWrite } from "./set-up.js";
import { errorTextsOf, suiteTypesOf } from "./suite-types.js";
import type { World } from "./world.js";

/** @param changes Those of set-up's calls that the report lists. */
function reportedWrite(
  { chain, address, change, afterCalls }: StateWrite,
  calls: readonly ChainCall[],
  changes: readonly ChainCall[],
): SetupWrite {
  const after_actions = calls.slice(0, afterCalls).filter((call) => changes.includes(call)).length;
  const place = { after_actions, chain_id: chain.chainId, address };
  if ("balance" in change) return { ...place, balance: String(change.balance) };
  if ("mock" in change) return { ...place, mock: change.mock };
  return { ...place, slot: `0x${wordOf(change.slot)}`, value: `0x${wordOf(change.value)}` };
}

export class OpenEvm implements OpenChain {
  readonly chain: EvmChain;
  readonly stage: Stage;
  readonly setUpScope: Scope;
  readonly context: { readonly world: World };
  readonly tracer: EvmTracer;
  private readonly setUp: EvmSetUp;

  constructor(site: SuiteSite) {
    const [foreign] = Object.entries(site.overrides).find(([, value]) => value !== undefined) ?? [];
    if (foreign !== undefined)
      throw new SuiteError(
        `suite "${site.suite}" runs on the EVM, which has no "${foreign}" setting. Leave it out.`,
        null,
      );
    this.chain = new EvmChain(site.shortcuts);
    this.stage = new Stage(this.chain);
    this.setUp = new EvmSetUp(this.chain, site);
    this.setUpScope = this.setUp.scope;
    this.tracer = new EvmTracer(this.chain, this.setUp);
    this.tracer.open();
    const world = new EvmWorld(this.setUp, this.stage);
    registerPort(world, new EvmPort(world, this.setUp, this.stage));
    this.context = { world };
  }

  configure({ chainId, limits, solidityPanics }: EvmOptions): void {
    const { first, slots, rules } = this.chain;
    if (chainId !== undefined) {
      // A constructor may keep the id, as EIP-712's domains do.
      if (this.setUp.fork) throw new SuiteError("a fork has its network's chainId, so leave that out of configure");
      if (this.setUp.calls.length > 0 || slots.length > 1)
        throw new SuiteError("configure({ chainId }) must come before anything is deployed, and before world.addChain");
      first.chainId = chainId;
    }
    this.chain.setRules({
      limits: { gas: limits?.gas ?? rules.limits.gas, codeBytes: limits?.codeBytes ?? rules.limits.codeBytes },
      solidityPanics: solidityPanics ?? rules.solidityPanics,
    });
  }

  finishSetUp(): void {
    this.setUp.finish();
  }

  provenance(): Provenance {
    const { rules, nameBook, sandbox, now, slots } = this.chain;
    const start = this.setUp.calls[0]?.now ?? FIRST_BLOCK;
    const changes = this.setUp.calls.filter((call) => tookEffect(call) && call.changedState);
    const state = JSON.stringify(toJson([now, slots, sandbox.accounts()]));
    return {
      chain: evmDriver.id,
      settings: { limits: { gas: rules.limits.gas, code_bytes: rules.limits.codeBytes } },
      addresses: Object.fromEntries(nameBook.names),
      wasm: this.setUp.files,
      setup: {
        ledger_sequence: start.ledger,
        timestamp: integerToJson(start.timestamp),
        actions: changes.map((call) => ({ kind: "call", call: describeCall(call, false) })),
        writes: this.setUp.writes.map((write) => reportedWrite(write, this.setUp.calls, changes)),
        origins: this.setUp.fork && [this.setUp.fork.origin],
      },
      fingerprint: createHash("sha256").update(state).digest("hex"),
    };
  }

  functions(): CallableFunction[] {
    return this.abisInUse.flatMap(({ functions, hasFallback }) => [
      ...functions.map(({ name, inputs, isView }) => ({ name, inputs: inputs.fields.map((it) => it.name), isView })),
      ...(hasFallback ? [{ name: "fallback", inputs: [], isView: false }] : []),
    ]);
  }

  types(): SuiteTypes {
    return suiteTypesOf(this.setUp);
  }

  undeclaredEventNames(): string[] {
    return [];
  }

  errorTexts(compared: readonly string[]): ErrorTexts {
    return errorTextsOf(this.setUp, compared);
  }

  usage(): ChainUsage {
    return { sandbox: "portable", readCache: this.chain.sandbox.readCounts };
  }

  private get abisInUse(): ContractAbi[] {
    return [...new Set(this.setUp.clients.map(({ abi }) => abi))];
  }
}

export const evmDriver: ChainDriver<OpenEvm> = {
  id: "evm",
  optionFields: evmOptionFields,
  hasBudgets: false,
  whyNeverUnauthorized:
    'On the EVM a wrong sender is refused by the contract itself. Expect its error, as in { error: "NotOwner" }, or "refused".',
  open: (site) => new OpenEvm(site),
};
