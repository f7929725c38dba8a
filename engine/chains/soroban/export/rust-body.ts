// The statements of a generated test.
import { basename } from "node:path";
import type { CallReport, Report, SetupAction } from "../../../protocol/report.js";
import { printable } from "../../../wording/text.js";
import { CONSTRUCTOR } from "../spec/contract-spec.js";
import type { Type } from "../spec/entries.js";
import { STELLAR_ASSET_SPEC } from "../spec/stellar-asset.js";
import {
  type Code,
  type EntryReference,
  Identifiers,
  type Operation,
  operationOf,
  resultOf,
  standInOf,
} from "./operations.js";
import { HELPER_NAMES } from "./rust-helpers.js";
import { declarationOf, isImportable } from "./rust-imports.js";
import { RUST_KEYWORDS, rustInteger, rustString, RustValues, type Typing, Untypable } from "./rust-values.js";
import type { TypedValue } from "../spec/typed-value.js";

export interface Module extends Code {
  readonly name: string;
  /** Whether the test uses its client or types, and not just its bytes. */
  isTyped: boolean;
  /** The functions that it calls, if the spec cannot be imported. */
  readonly declarations: Set<string>;
}

const MOCK = "env.mock_all_auths_allowing_non_root_auth();";
const ASSET_CLIENT = "soroban_sdk::token::StellarAssetClient";

export class RustBody {
  readonly lines: string[] = [];
  /** Signed entries, which would bury the steps. */
  readonly constants: string[] = [];
  readonly modules = new Map<string, Module>();
  readonly values: RustValues;
  private readonly identifiers = new Identifiers(
    `${RUST_KEYWORDS} ${HELPER_NAMES} env xdr vec map std core soroban_sdk`,
  );
  private readonly addresses = new Map<string, string>();
  /** By address and code, since an upgrade changes a contract's methods. */
  private readonly clients = new Map<string, string>();
  private readonly trustlines = new Set<string>();
  private isMocking = false;

  constructor(
    private readonly report: Report,
    code: ReadonlyMap<string, Code>,
  ) {
    for (const [hash, it] of code)
      this.modules.set(hash, {
        ...it,
        name: this.identifiers.claim(`${basename(it.file, ".wasm")} wasm`),
        isTyped: false,
        declarations: new Set(),
      });
    this.values = new RustValues({ address: (strkey) => this.address(strkey) });
  }

  say(...lines: string[]): void {
    this.lines.push(...lines);
  }

  comment(text: string): void {
    this.say(...text.split("\n").map((line) => `// ${printable(line)}`.trimEnd()));
  }

  /** An address that nothing has made yet is declared where it is first needed. */
  address(strkey: string): string {
    return this.addresses.get(strkey) ?? this.declare(strkey, `Address::from_str(&env, ${rustString(strkey)})`);
  }

  setUp(action: SetupAction, next: SetupAction | undefined): void {
    switch (action.kind) {
      case "account":
        this.declare(
          action.strkey,
          `account(&env, ${rustString(action.strkey)}, ${rustInteger(BigInt(action.balance))}, ${action.flags})`,
        );
        break;
      case "signers": {
        const signers = action.signers.map(([signer, weight]) => `(&${this.address(signer)}, ${weight})`);
        this.say(`set_signers(&env, &${this.address(action.strkey)}, &[${signers.join(", ")}], ${action.threshold});`);
        break;
      }
      case "trustline": {
        const [code = "", issuer = ""] = action.asset.split(":");
        const line = `trustline(&env, &${this.address(action.strkey)}, ${rustString(code)}, &${this.address(issuer)}, ${action.flags});`;
        const trustline = `${action.strkey} ${action.asset}`;
        if (!this.trustlines.has(trustline)) this.say(line);
        this.trustlines.add(trustline);
        break;
      }
      case "upload":
        if (next?.kind !== "call" || next.call.function !== CONSTRUCTOR || next.call.wasm !== action.hash)
          this.say(`upload(&env, ${this.wasm(action.hash)});`);
        break;
      case "advance":
        this.wait(action.gap);
        break;
      case "call":
        this.call(action.call, "set-up");
    }
  }

  wait({ ledgers, seconds }: { readonly ledgers: number; readonly seconds: number }, remark = ""): void {
    if (ledgers > 0 || seconds > 0)
      this.say(`wait(&env, ${rustInteger(ledgers)}, ${rustInteger(seconds)});${remark && ` // ${remark}`}`);
  }

  entryKey(entry: EntryReference): string {
    if (entry.kind === "code")
      return this.modules.has(entry.hash)
        ? `code_key(sha256(&env, ${this.wasm(entry.hash)}))`
        : `code_key(hex("${entry.hash}").try_into().unwrap())`;
    if (entry.kind === "instance") return `instance_key(&${this.address(entry.owner)})`;
    const durability = `xdr::ContractDataDurability::${entry.kind === "temporary" ? "Temporary" : "Persistent"}`;
    return `data_key(&${this.address(entry.owner)}, ${durability}, ${this.values.untyped(entry.key)})`;
  }

  call(call: CallReport, role: "set-up" | "step" | "read"): void {
    const operation = operationOf(call);
    if (operation.kind === "extend") {
      if (call.outcome.kind === "success")
        this.say(`extend_ttl(&env, ${this.entryKey(operation.entry)}, ${rustInteger(operation.ledgers)});`);
      return;
    }
    // A plain read records no auth, and almost none needs any.
    if (role !== "read") this.authorize(call);
    if (operation.kind === "invoke") this.invoke(call, operation.args, role);
    else this.declare(call.contract, this.creation(call, operation));
    const isView = call.signers.length === 0 && call.return_text !== undefined && call.resources?.write_entries === 0;
    if (role === "step" && call.outcome.kind === "success" && this.isMocking && !isView) {
      this.say(`assert_signers(&env, &[${call.signers.map((signer) => `&${this.address(signer)}`).join(", ")}]);`);
    }
  }

  private declare(strkey: string, expression: string): string {
    const name =
      this.addresses.get(strkey) ?? this.identifiers.claim(this.nameOf(strkey) + (strkey.startsWith("C") ? " id" : ""));
    this.addresses.set(strkey, name);
    this.say(`let ${name} = ${expression};`);
    return name;
  }

  private nameOf(strkey: string): string {
    return this.report.addresses[strkey] ?? (strkey.startsWith("C") ? "contract" : "stranger");
  }

  private wasm(hash: string): string {
    const standIn = standInOf(this.report, hash);
    if (standIn) return `&hex("${wrapped(standIn.toString("hex"))}")`;
    return `${this.modules.get(hash)?.name ?? ""}::WASM`;
  }

  private typingOf(call: CallReport): Typing | undefined {
    if (call.wasm === undefined) return { spec: STELLAR_ASSET_SPEC, module: "" };
    const module = this.modules.get(call.wasm);
    if (!module) return undefined;
    if (isImportable(module.spec)) module.isTyped = true;
    else {
      const entry = call.function === CONSTRUCTOR ? undefined : module.spec.functions.get(call.function);
      const declaration = entry && declarationOf(entry);
      if (declaration === undefined) return undefined;
      module.declarations.add(declaration);
    }
    return { spec: module.spec, module: module.name };
  }

  /** Mocking would skip an account's policies, and would pass a call that lacked a signature. */
  private authorize({ xdr, outcome, signers, tree }: CallReport): void {
    const lacked = (frames: CallReport["tree"]): boolean =>
      frames.some(({ error, calls }) => error?.startsWith("Auth.InvalidAction") === true || lacked(calls));
    const isUnsigned = outcome.kind === "unauthorized" || (signers.length === 0 && lacked(tree));
    if (xdr?.auth?.length) {
      const name = `SIGNED_${this.constants.length + 1}`;
      const who = signers.map((signer) => this.nameOf(signer)).join(" and ");
      const entries = xdr.auth.map((entry) => `    "${wrapped(Buffer.from(entry, "base64").toString("hex"))}",`);
      this.constants.push([`const ${name}: &[&str] = &[`, ...entries, "];"].join("\n"));
      this.say(`signed(&env, ${name});${who && ` // ${printable(`By ${who}.`)}`}`);
    } else if (xdr?.auth ?? isUnsigned) this.say("env.set_auths(&[]); // The signature that it needs is not given.");
    else if (!this.isMocking) this.say(MOCK);
    this.isMocking = !xdr?.auth && !isUnsigned;
  }

  private creation(call: CallReport, operation: Extract<Operation, { kind: "asset" | "deploy" }>): string {
    if (operation.kind === "asset") {
      return `deploy_asset(&env, ${operation.issuer ? `issued(${rustString(operation.code)}, &${this.address(operation.issuer)})` : "xdr::Asset::Native"})`;
    }
    const inputs = this.modules.get(operation.hash)?.spec.functions.get(CONSTRUCTOR)?.inputs ?? [];
    const typing = inputs.some(({ type }) => typeof type === "object")
      ? this.typingOf(call)
      : { spec: STELLAR_ASSET_SPEC, module: "" };
    const args = operation.args.map(
      (arg, at) =>
        tryTyping(() => typing && this.values.typed(arg, inputs[at]?.type ?? "val", typing, true)) ??
        this.values.untyped(arg),
    );
    const list =
      args.length > 12
        ? `vec![&env, ${operation.args.map((arg) => this.values.untyped(arg)).join(", ")}]`
        : `(${args.join(", ")}${args.length === 1 ? "," : ""})`;
    return `deploy(&env, &${this.address(operation.deployer)}, ${rustString(this.nameOf(call.contract))}, ${this.wasm(operation.hash)}, ${list})`;
  }

  private client(call: CallReport, { module }: Typing): string {
    const key = `${call.contract} ${module}`;
    let name = this.clients.get(key);
    if (name === undefined) {
      const address = this.address(call.contract);
      this.clients.set(key, (name = this.identifiers.claim(this.nameOf(call.contract))));
      this.say(`let ${name} = ${module ? `${module}::Client` : ASSET_CLIENT}::new(&env, &${address});`);
    }
    return name;
  }

  private invoke(call: CallReport, args: readonly TypedValue[], role: "set-up" | "step" | "read"): void {
    const typing = this.typingOf(call);
    const result = resultOf(call);
    const { kind, error, message = "" } = call.outcome;
    const entry = typing?.spec.functions.get(call.function);
    const typedArgs = tryTyping(
      () =>
        typing && entry && args.map((arg, at) => this.values.borrowed(arg, entry.inputs[at]?.type ?? "val", typing)),
    );
    const untyped = (): string =>
      `invoke(&env, &${this.address(call.contract)}, ${rustString(call.function)}, &[${args.map((arg) => this.values.untyped(arg)).join(", ")}])`;
    const send = (prefix: "" | "try_"): string =>
      typing && typedArgs
        ? `${this.client(call, typing)}.${prefix}${call.function}(${typedArgs.join(", ")})`
        : untyped() + (prefix ? "" : ".unwrap()");
    if (!result) {
      const code = kind === "contract_error" && typeof error?.code === "number" ? `Some(${error.code})` : "None";
      const check =
        kind === "over_limit"
          ? `assert!(goes_over_a_limit(|| ${send("")}));`
          : `assert_eq!(refusal(${send("try_")}), ${code});`;
      this.comment(message);
      this.say(check);
    } else if (role === "set-up" || (result.kind === "void" && entry?.outputs.length === 0)) this.say(`${send("")};`);
    else {
      const output = typing && typedArgs && comparableType(entry?.outputs[0] ?? "void", typing);
      const expected = tryTyping(() => typing && output && this.values.typed(result, output, typing));
      if (expected === "()") this.say(`${send("")};`);
      else
        this.say(
          expected === undefined
            ? `assert_same(&env, ${send("")}, ${this.values.untyped(result)});`
            : `assert_eq!(${send("")}, ${expected});`,
        );
    }
  }
}

/** What a client returns for this output, unless Rust cannot compare that. */
function comparableType(output: Type, { spec }: Typing): Type | undefined {
  const shape = spec.shapeOf(output);
  const type = shape.kind === "result" ? shape.ok : output;
  return /"val"|"result"/.test(JSON.stringify(type)) ? undefined : type;
}

function tryTyping<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (thrown) {
    if (thrown instanceof Untypable) return undefined;
    throw thrown;
  }
}

const wrapped = (digits: string): string => digits.replace(/.{104}(?!$)/g, "$&\\\n     ");
