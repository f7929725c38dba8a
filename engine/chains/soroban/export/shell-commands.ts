// The commands of a generated script, and what they cannot reproduce.
import { dirname, relative, resolve, sep } from "node:path";
import { quote } from "shlex";
import { SuiteError } from "../../../core/errors.js";
import type { CallReport, Report, SetupAction } from "../../../protocol/report.js";
import { clipped, describeGap, grouped, namer } from "../../../wording/text.js";
import { isAccount } from "../address.js";
import { type Muxed, parseMuxed } from "../muxed.js";
import { sha256 } from "../network.js";
import { CONSTRUCTOR, type ContractSpec } from "../spec/contract-spec.js";
import {
  type Code,
  codeOf,
  type EntryReference,
  Identifiers,
  operationOf,
  resultOf,
  specOf,
  standInOf,
} from "./operations.js";
import { shellWord, NoShellForm } from "./shell-values.js";
import type { TypedValue } from "../spec/typed-value.js";

/** Ten minutes. */
const LONGEST_WAIT = 120;
const FRIENDBOT_STROOPS = 100_000_000_000n;
const AUTH_REVOCABLE = 2;
const AUTH_CLAWBACK_ENABLED = 8;

/** What stellar-cli prints for a call that is refused as this one was, as an extended regular expression. */
function errorPattern({ outcome: { kind, error } }: CallReport): string {
  if (kind === "contract_error" && typeof error?.code === "number") return `Error\\(Contract, #${error.code}\\)`;
  // Simulation that records signatures runs on past a missing one, and may then fail in another way.
  if (kind === "unauthorized") return "Missing signing key|not supported to sign|needs approval|Error\\(";
  return kind === "over_limit" ? "Error\\(|ResourceLimitExceeded|TxSorobanInvalid" : "Error\\(";
}

export class ShellCommands {
  readonly lines: string[] = [];
  readonly caveats = new Set<string>();
  isCutShort = false;
  private readonly identifiers = new Identifiers("until now here network testnet local futurenet mainnet native");
  /** An account's variable is also the name of its key. */
  private readonly variables = new Map<string, string>();
  private readonly multisigs = new Set<string>();
  private readonly code: ReadonlyMap<string, Code>;
  private readonly show: (text: string) => string;
  private deployer = "";
  private xlmGiven = 0n;

  constructor(
    private readonly report: Report,
    private readonly out: string,
  ) {
    this.code = codeOf(report);
    this.show = namer(report.addresses);
  }

  say(line: string): void {
    if (!this.isCutShort) this.lines.push(line);
  }

  announce(text: string): void {
    this.say(`printf '%s\\n' ${quote(this.show(text))}`);
  }

  wait(gap: { readonly ledgers: number; readonly seconds: number }, where: string): void {
    if (gap.ledgers > LONGEST_WAIT) {
      const caveat = `The gap ${where}, ${describeGap(gap).slice(1)}, is too long to wait for, and is left out.`;
      this.caveats.add(caveat);
      this.announce(caveat);
    } else if (gap.ledgers > 0) this.say(`wait_ledgers ${gap.ledgers}`);
  }

  setUp(action: SetupAction): void {
    if (action.kind === "account") {
      const name = this.variable(action.strkey);
      this.deployer ||= name;
      this.say(`${name}="$(new_account ${name})"`);
      const flags = [
        action.flags & AUTH_REVOCABLE && " --set-revocable",
        action.flags & AUTH_CLAWBACK_ENABLED && " --set-clawback-enabled",
      ].filter(Boolean);
      if (flags.length > 0) this.say(`stellar tx new set-options --source ${name}${flags.join("")}`);
    } else if (action.kind === "signers") this.multisigs.add(action.strkey);
    else if (action.kind === "trustline") {
      const [code = "", issuer = ""] = action.asset.split(":");
      const line = `stellar tx new change-trust --source ${this.variable(action.strkey)} --line ${quote(code)}:"$${this.variable(issuer)}"`;
      if (!this.lines.includes(line)) this.say(line);
    } else if (action.kind === "upload")
      this.say(`stellar contract upload --source ${this.deployer} --wasm ${this.wasm(action.hash)}`);
    else if (action.kind === "advance") this.wait(action.gap, "in set-up");
    else if (action.kind === "call") this.call(action.call, this.deployer);
  }

  /** @param sender Who submits it if nobody has to sign. */
  call(call: CallReport, sender: string | undefined): void {
    try {
      this.say(this.commandOf(call, sender ?? this.deployer, sender === undefined));
    } catch (thrown) {
      if (!(thrown instanceof NoShellForm)) throw thrown;
      const caveat = this.show(
        `The script stops at ${clipped(call.text, 80)}: stellar-cli cannot give ${thrown.message}.`,
      );
      if (!this.isCutShort) this.caveats.add(caveat);
      this.announce(caveat);
      this.say("exit 3");
      this.isCutShort = true;
    }
  }

  senderOf(strkey: string): string {
    return (isAccount(strkey) ? this.variables.get(strkey) : undefined) ?? this.deployer;
  }

  private variable(strkey: string): string {
    const name = this.variables.get(strkey) ?? this.identifiers.claim(this.report.addresses[strkey] ?? "contract");
    this.variables.set(strkey, name);
    return name;
  }

  private wasm(hash: string): string {
    if (standInOf(this.report, hash)) {
      const advice = "Give Squall the real contract's Wasm, or export to .rs, .ts or .squall.";
      throw new SuiteError(
        `this finding's set-up has a mock or a stand-in, which stellar-cli cannot deploy. ${advice}`,
        null,
      );
    }
    const path = relative(dirname(resolve(this.out)), resolve(this.code.get(hash)?.file ?? ""));
    return `"$here"/${quote(path.split(sep).join("/"))}`;
  }

  /** A contract that set-up will deploy later already has its address. */
  private variableOf(strkey: string): string | undefined {
    const muxed = parseMuxed(strkey);
    if (muxed) return this.variables.get(strkey) ?? this.muxedVariable(strkey, muxed);
    const name = this.report.addresses[strkey];
    if (!this.variables.has(strkey) && name !== undefined && !isAccount(strkey)) {
      this.say(
        `${this.variable(strkey)}="$(stellar contract id wasm --source ${this.deployer} --salt ${sha256(name).toString("hex")})"`,
      );
    }
    return this.variables.get(strkey);
  }

  /** The same id on the account that the script made. Undefined for an account that is not the suite's. */
  private muxedVariable(strkey: string, { base, id }: Muxed): string | undefined {
    const account = this.variableOf(base);
    if (account === undefined) return undefined;
    if (!isAccount(base)) throw new NoShellForm("a muxed contract address");
    const name = this.identifiers.claim(`${account} muxed`);
    this.variables.set(strkey, name);
    this.say(`${name}="$(muxed_address "$${account}" ${id})"`);
    return name;
  }

  private flagsOf(
    args: readonly TypedValue[],
    name: string,
    spec: ContractSpec | undefined,
    signers: readonly string[],
  ): string {
    const inputs = spec?.functions.get(name)?.inputs ?? [];
    if (!spec || inputs.length !== args.length) throw new NoShellForm("arguments to code whose spec is not at hand");
    const scope = { spec, variableOf: (strkey: string) => this.variableOf(strkey) };
    const words = inputs.map(({ name, alias, type }, at) => {
      const arg = args[at] as TypedValue;
      if (arg.kind === "integer" && /ledger|expir|deadline|time|until/i.test(name)) {
        this.caveats.add(
          "Some arguments look like ledger numbers or times. They are those of the finding, and are long past on a live network.",
        );
      }
      // stellar-cli signs for a key that an argument names.
      const isSigner = arg.kind === "address" && signers.includes(arg.strkey) && type !== "val";
      return ` ${quote(`--${alias ?? name}`)}=${isSigner ? this.variable(arg.strkey) : shellWord(arg, type, scope)}`;
    });
    return words.join("");
  }

  private entryFlags(entry: EntryReference): string {
    if (entry.kind === "code") return `--wasm-hash ${entry.hash}`;
    const contract = `--id "$${this.variable(entry.owner)}"`;
    if (entry.kind === "instance") return contract;
    if (JSON.stringify(entry.key, (_, part: unknown) => (typeof part === "bigint" ? 0 : part)).includes('"strkey"'))
      throw new NoShellForm("a storage key that holds an address");
    return `${contract} --durability ${entry.kind} --key-xdr ${quote(entry.key.xdr.toString("base64"))}`;
  }

  private commandOf(call: CallReport, sender: string, isRead: boolean): string {
    const operation = operationOf(call);
    const spec = specOf(call, this.code);
    const guard = call.outcome.kind === "success" ? "" : `must_fail ${quote(errorPattern(call))} `;
    if (operation.kind === "extend")
      return `stellar contract extend --source ${sender} ${this.entryFlags(operation.entry)} --ledgers-to-extend ${operation.ledgers}`;
    if (operation.kind === "asset") {
      const command = operation.issuer
        ? `asset deploy --source ${sender} --asset ${quote(operation.code)}:"$${this.variable(operation.issuer)}"`
        : "id asset --asset native";
      return `${this.variable(call.contract)}="$(stellar contract ${command})"`;
    }
    const signers = isRead ? [] : call.signers;
    const named = operation.args.flatMap((arg) => (arg.kind === "address" ? arg.strkey : []));
    const [source = signers[0], ...others] = signers.filter((signer) => !named.includes(signer));
    const unsignable = signers.find((signer) => !isAccount(signer) || this.multisigs.has(signer)) ?? others[0];
    if (unsignable !== undefined) throw new NoShellForm(`the signature of ${unsignable}`);
    if (call.xdr?.auth?.length && guard)
      this.caveats.add(
        "A refused call is sent with the signatures that stellar-cli makes, and not with the finding's entries.",
      );
    // stellar-cli asks before a key other than the source's signs for anything but the very call that is sent.
    const consent = signers.length > 1 ? " --auto-sign" : "";
    const from = `--source ${source === undefined ? sender : this.variable(source)}${consent}`;
    const flags = this.flagsOf(
      operation.args,
      operation.kind === "deploy" ? CONSTRUCTOR : call.function,
      spec,
      signers,
    );
    if (operation.kind === "deploy") {
      return `${this.variable(call.contract)}="$(stellar contract deploy ${from} --wasm-hash ${operation.hash} --salt ${operation.salt.toString("hex")}${flags && ` --${flags}`})"`;
    }
    this.noteXlm(call, operation.args);
    // Left to itself, stellar-cli takes a call that only extends a TTL for a read, and does not send it.
    const command = `stellar contract invoke ${from} --id "$${this.variableOf(call.contract) ?? this.variable(call.contract)}" --send ${isRead ? "no" : "yes"} -- ${quote(call.function)}${flags}`;
    const result = resultOf(call);
    const isNew = result?.kind === "address" && !this.variables.has(result.strkey) && !isRead;
    return isNew ? `${this.variable(result.strkey)}="$(${command} | tr -d '"')"` : guard + command;
  }

  private noteXlm({ contract, function: name }: CallReport, [from, , amount]: readonly TypedValue[]): void {
    const isFunding =
      this.report.addresses[contract] === "XLM" &&
      name === "transfer" &&
      from?.kind === "address" &&
      this.variables.get(from.strkey) === this.deployer;
    if (isFunding && amount?.kind === "integer") this.xlmGiven += amount.value;
    if (isFunding && this.xlmGiven >= FRIENDBOT_STROOPS)
      this.caveats.add(
        `Set-up gives out more XLM than the ${grouped(FRIENDBOT_STROOPS / 10_000_000n)} that Friendbot gives it, so that funding will fail.`,
      );
  }
}
