// Does on a network what a sandbox's report says was done, and compares each outcome.
import { readFileSync } from "node:fs";
import {
  Address,
  Asset,
  type Keypair,
  Operation,
  scValToNative,
  SorobanDataBuilder,
  xdr,
} from "@stellar/stellar-sdk/base";
import type { Now } from "../../../core/chain/chain.js";
import { SuiteError } from "../../../core/errors.js";
import { type Gap, SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { spell } from "../../../core/values/spell.js";
import type { CallReport, Finding, Report, SetupAction, StepReport } from "../../../protocol/report.js";
import { namer } from "../../../wording/text.js";
import { carriedCodeOf, type Code, codeOf, lastingCalls, specOf, standInOf } from "../export/operations.js";
import { networkNamed } from "../network.js";
import { CONSTRUCTOR } from "../spec/contract-spec.js";
import type { Connection, TransactionEnding } from "./connection.js";
import type { NetworkAction } from "./network-action.js";
import { type NetworkKey, PAYER_VARIABLE } from "./keys.js";
import { Translator } from "./translator.js";
import { xdrOf } from "../reported.js";

/** With no friendbot, each fresh account gets this from the payer. */
const ALLOWANCE_XLM = "100";

/** After it, the two ledgers are too far apart for anything later to mean much. */
class Diverged extends Error {}

export class NetworkPlayer {
  private readonly translator: Translator;
  private readonly code: ReadonlyMap<string, Code>;
  private readonly payer: Keypair;
  private readonly done = new Set<string>();
  private step: number | null = null;

  constructor(
    private readonly report: Report,
    private readonly keys: ReadonlyMap<string, NetworkKey>,
    private readonly connection: Connection,
    private readonly skipsGaps: boolean,
    private readonly tell: (deed: NetworkAction) => void,
  ) {
    this.translator = new Translator(networkNamed(connection.passphrase));
    this.code = new Map([...codeOf(report), ...carriedCodeOf(report)]);
    this.payer = ([...keys.values()][0] as NetworkKey).key;
    for (const [strkey, { key }] of keys) this.translator.addresses.set(strkey, key.publicKey());
    for (const action of report.setup.actions) if (action.kind === "call") this.operationOf(action.call, this.start);
  }

  /** By the suite's names. */
  get addresses(): Record<string, string> {
    const named = [...this.translator.addresses].flatMap(([ours, theirs]) => {
      const name = this.keys.get(ours)?.name ?? this.report.addresses[ours];
      return name === undefined ? [] : [[name, theirs] as const];
    });
    return Object.fromEntries(named);
  }

  async perform(steps: readonly StepReport[], findings: readonly Finding[]): Promise<void> {
    try {
      for (const action of this.report.setup.actions) await this.setUp(action);
      await this.read(findings, false);
      for (const step of steps) {
        const calls = lastingCalls(step, step === steps.at(-1));
        this.step = step.index;
        await this.wait(step.gap, calls.length > 0);
        await this.read(findings, true);
        for (const call of calls) await this.call(call, step.actor.strkey);
        await this.read(findings, false);
      }
    } catch (thrown) {
      if (!(thrown instanceof Diverged)) throw thrown;
    }
  }

  private get start(): Now {
    return { ledger: this.report.setup.ledger_sequence, timestamp: BigInt(this.report.setup.timestamp) };
  }

  private keyOf(strkey: string): Keypair {
    const { key } = this.keys.get(strkey) ?? {};
    if (!key) throw new SuiteError(`${namer(this.report.addresses)(strkey)} is no account of the suite's own`, null);
    return key;
  }

  private async setUp(action: SetupAction): Promise<void> {
    if (action.kind === "call") return this.call(action.call);
    if (action.kind === "advance") return this.wait(action.gap, false);
    if (this.done.size === this.done.add(JSON.stringify(action)).size) return;
    if (action.kind === "account") return this.openAccount(action.strkey, action.flags);
    if (action.kind === "trustline") {
      const [code = "", issuer = ""] = action.asset.split(":");
      const trust = (source: string): xdr.Operation =>
        Operation.changeTrust({ source, asset: new Asset(code, this.translator.strkey(issuer)) });
      return this.classic(`${action.strkey} trusts ${code}`, this.keyOf(action.strkey), trust);
    }
    if (action.kind !== "upload") return;
    const { file = "" } = this.code.get(action.hash) ?? {};
    const operation = Operation.uploadContractWasm({ wasm: standInOf(this.report, action.hash) ?? readFileSync(file) });
    this.judge(
      `upload ${file}`,
      await this.connection.invoke(this.payer, { operation, keyOf: () => undefined, isRead: false }),
    );
  }

  private async openAccount(strkey: string, flags: number): Promise<void> {
    const { connection, payer } = this;
    const { name, key } = this.keys.get(strkey) as NetworkKey;
    if (!(await connection.has(xdr.LedgerKey.account(new xdr.LedgerKeyAccount({ accountId: key.xdrAccountId() }))))) {
      const funding = Operation.createAccount({ destination: key.publicKey(), startingBalance: ALLOWANCE_XLM });
      if (connection.hasFriendbot)
        this.judge(`fund ${name}`, {
          kind: "success",
          hash: (await connection.server.fundAddress(key.publicKey())).txHash,
        });
      else if (key !== payer) this.judge(`fund ${name}`, await connection.sendClassic(payer, funding));
      else
        throw new SuiteError(`this network has no friendbot. Put a funded account's key in ${PAYER_VARIABLE}.`, null);
    }
    const setFlags = flags as Parameters<typeof Operation.setOptions>[0]["setFlags"];
    if (flags !== 0)
      await this.classic(`set the flags of ${name}`, key, (source) => Operation.setOptions({ source, setFlags }));
  }

  private async classic(text: string, key: Keypair, operationOf: (source: string) => xdr.Operation): Promise<void> {
    this.judge(
      text,
      await this.connection.sendClassic(this.payer, operationOf(key.publicKey()), ...(key === this.payer ? [] : [key])),
    );
  }

  /** @param hasCall Whether a transaction follows, which takes a ledger itself. */
  private async wait(gap: Gap, hasCall: boolean): Promise<void> {
    const ledgers = Math.max(0, gap.ledgers - Number(hasCall));
    const seconds = Math.max(0, gap.seconds - (hasCall && ledgers === 0 ? SECONDS_PER_LEDGER : 0));
    if (ledgers + seconds === 0) return;
    if (this.skipsGaps) return this.connection.advance({ ledgers, seconds });
    const { ledger, timestamp } = await this.connection.latest();
    return this.connection.waitUntil({ ledger: ledger + ledgers, timestamp: timestamp + BigInt(seconds) });
  }

  /** What the violated invariants read at this step. A probe's calls build on each other, so none can be simulated. */
  private async read(findings: readonly Finding[], isBefore: boolean): Promise<void> {
    for (const { call, before } of findings.filter((it) => it.failing_step === this.step).flatMap((it) => it.reads))
      if (call && !call.probes && before === isBefore) await this.call(call, undefined, true);
  }

  private operationOf(call: CallReport, now: Now): { operation: xdr.Operation; data?: xdr.SorobanTransactionData } {
    const { translator, start } = this;
    if (call.operation === "extend_ttl") {
      const key = xdr.LedgerKey.fromJson(
        JSON.parse(JSON.stringify(xdr.LedgerKey.fromXdr(xdrOf(call).request, "base64")), (_, part: unknown) =>
          typeof part === "string" ? translator.strkey(part) : part,
        ) as string,
      );
      const operation = Operation.extendFootprintTtl({ extendTo: Number(call.args.ledgers) });
      return { operation, data: new SorobanDataBuilder().setReadOnly([key]).build() };
    }
    const given = xdr.HostFunction.fromXdr(xdrOf(call).request, "base64");
    const moments = { start, now, then: { ledger: call.ledger_sequence, timestamp: BigInt(call.timestamp) } };
    const argsOf = (name: string, values: readonly xdr.ScVal[]): xdr.ScVal[] => {
      const inputs = specOf(call, this.code)?.functions.get(name)?.inputs;
      return values.map((value, at) => translator.value(value, inputs?.[at]?.name, moments));
    };
    let func = given;
    if (given.type === "hostFunctionTypeInvokeContract") {
      const { contractAddress, functionName, args } = given.invokeContract;
      const fields = {
        contractAddress: translator.address(contractAddress),
        functionName,
        args: argsOf(call.function, args),
      };
      func = xdr.HostFunction.hostFunctionTypeInvokeContract(new xdr.InvokeContractArgs(fields));
    } else if (given.type === "hostFunctionTypeCreateContractV2") {
      const { contractIdPreimage, executable, constructorArgs } = given.createContractV2;
      const fields = {
        contractIdPreimage: translator.preimage(call.contract, contractIdPreimage),
        executable,
        constructorArgs: argsOf(CONSTRUCTOR, constructorArgs),
      };
      func = xdr.HostFunction.hostFunctionTypeCreateContractV2(new xdr.CreateContractArgsV2(fields));
    }
    return { operation: Operation.invokeHostFunction({ func }) };
  }

  private async call(call: CallReport, actor?: string, isRead = false): Promise<void> {
    const { connection, translator } = this;
    const contract = new Address(this.translator.strkey(call.contract)).toScAddress();
    const instance = {
      contract,
      key: xdr.ScVal.scvLedgerKeyContractInstance(),
      durability: xdr.ContractDataDurability.persistent,
    };
    // The native asset has its contract already.
    if (
      call.function === "(create)" &&
      (await connection.has(xdr.LedgerKey.contractData(new xdr.LedgerKeyContractData(instance))))
    )
      return;
    // A refused call has forgotten who signed. If it lacked a signature, it is sent with the actor's alone.
    const signers = call.outcome.kind === "unauthorized" ? [actor ?? ""] : [...this.keys.keys()];
    const keys = signers.flatMap((signer) => this.keys.get(signer)?.key ?? []);
    const keyOf = (address: string): Keypair | undefined => keys.find((key) => key.publicKey() === address);
    const latest = await connection.latest();
    const request = this.operationOf(call, isRead ? latest : { ...latest, ledger: latest.ledger + 1 });
    const ending = await connection.invoke(this.payer, { ...request, keyOf, isRead });
    const recorded = xdrOf(call).result;
    const result = recorded === undefined ? undefined : xdr.ScVal.fromXdr(recorded, "base64");
    if (result && ending.kind === "success" && ending.value) translator.learn(result, ending.value);
    this.judge(isRead ? `read ${call.text}` : call.text, ending, call, result && translator.value(result));
  }

  private judge(text: string, ending: TransactionEnding, call?: CallReport, expected?: xdr.ScVal): void {
    const { kind = "success", error } = call?.outcome ?? {};
    const show = namer({
      ...this.report.addresses,
      ...Object.fromEntries(Object.entries(this.addresses).map(([name, at]) => [at, name])),
    });
    const succeeded = (value: xdr.ScVal | undefined): string =>
      value && value.type !== "scvVoid" ? `returned ${spell(scValToNative(value))}` : "succeeded";
    // Simulation that records signatures runs on past a missing one, and may then fail in another way.
    const isAlike = ending.kind === kind || (kind === "unauthorized" && ending.kind !== "success");
    const agrees =
      ending.kind === "success"
        ? isAlike && (expected === undefined || expected.equals(ending.value ?? xdr.ScVal.scvVoid()))
        : isAlike && (kind !== "contract_error" || ending.code === error?.code);
    this.tell({
      step: this.step,
      text: show(text),
      hash: ending.hash,
      agrees,
      network: show(ending.kind === "success" ? succeeded(call && ending.value) : `${ending.kind}, ${ending.detail}`),
      sandbox: show(kind === "success" ? succeeded(expected) : `${kind}, ${error?.name ?? ""}`),
    });
    if (!agrees && (ending.kind === "success") !== (kind === "success")) throw new Diverged();
  }
}
