// A report's calls as Rust expressions, with the statements that must come before them.
import { SuiteError } from "../../../../core/errors.js";
import type { CallReport } from "../../../../protocol/report.js";
import { printable } from "../../../../wording/text.js";
import { CONSTRUCTOR } from "../../spec/contract-spec.js";
import type { Type } from "../../spec/entries.js";
import { STELLAR_ASSET_SPEC } from "../../spec/stellar-asset.js";
import type { TypedValue } from "../../spec/typed-value.js";
import { type EntryReference, type Operation, operationOf, resultOf } from "../operations.js";
import type { ContractCode } from "./contract-code.js";
import { wrapped } from "./layout.js";
import type { RustScript } from "./script.js";
import type { OwnContract } from "./site.js";
import { isNameable, rustInteger, rustString, tuple, type Typing, Untypable } from "./values.js";

const MOST_TUPLE_ITEMS = 12;
const PLAIN_TYPING: Typing = { spec: STELLAR_ASSET_SPEC, client: "", module: undefined };

function tryTyping<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (thrown) {
    if (thrown instanceof Untypable) return undefined;
    throw thrown;
  }
}

/** What a client returns for this output, unless Rust cannot compare that. */
function comparableType(output: Type, typing: Typing): Type | undefined {
  const shape = typing.spec.shapeOf(output);
  const type = shape.kind === "result" ? shape.ok : output;
  return /"val"|"result"/.test(JSON.stringify(type)) || !isNameable(type, typing) ? undefined : type;
}

const lackedSignature = (frames: CallReport["tree"]): boolean =>
  frames.some(({ error, calls }) => error?.startsWith("Auth.InvalidAction") === true || lackedSignature(calls));

export const isInvocation = (call: CallReport): boolean => operationOf(call).kind === "invoke";

export const isView = ({ signers, return_text, resources }: CallReport): boolean =>
  signers.length === 0 && return_text !== undefined && resources?.write_entries === 0;

export class RustCalls {
  /** The contracts that are known to run the crate's own code. */
  private readonly compiledIn = new Set<string>();

  constructor(
    readonly script: RustScript,
    readonly code: ContractCode,
    private readonly own: OwnContract | undefined,
  ) {}

  /** Whether a contract can have been made from the Wasm of the crate's own code, as a factory makes one. */
  get hasOwnWasm(): boolean {
    return this.code.usedFiles.some(({ hash }) => hash === this.own?.hash);
  }

  /** Has any such contract run the crate's code. */
  compileInAll(): void {
    const { own, script } = this;
    if (!own || !this.hasOwnWasm) return;
    script.block(`for contract in running(&env, ${script.substitute(own.hash) ?? ""}) {`, () => {
      script.say(`compile_in(&env, &contract, ${own.value});`);
    });
  }

  setCode(contract: string, hash: string): void {
    const address = this.script.address(contract);
    if (hash === this.own?.hash) {
      this.script.say(`compile_in(&env, &${address}, ${this.own.value});`);
      this.compiledIn.add(contract);
    } else this.script.say(`set_code(&env, &${address}, ${this.code.wasm(hash)});`);
  }

  entryKey(entry: EntryReference): string {
    const { script, code } = this;
    if (entry.kind === "code")
      return code.hasFile(entry.hash)
        ? `code_key(sha256(&env, ${code.wasm(entry.hash)}))`
        : `code_key(hex("${entry.hash}").try_into().unwrap())`;
    if (entry.kind === "instance") return `instance_key(&${script.address(entry.owner)})`;
    const durability = `xdr::ContractDataDurability::${entry.kind === "temporary" ? "Temporary" : "Persistent"}`;
    return `data_key(&${script.address(entry.owner)}, ${durability}, ${script.values.untyped(entry.key)})`;
  }

  /** Mocking would skip an account's policies, and would pass a call that lacked a signature. */
  authorize({ xdr, outcome, signers, tree }: CallReport): void {
    const { script } = this;
    const isUnsigned = outcome.kind === "unauthorized" || (signers.length === 0 && lackedSignature(tree));
    if (xdr?.auth?.length) {
      const who = signers.map((signer) => script.nameOf(signer)).join(" and ");
      const entries = xdr.auth.map((entry) => `    "${wrapped(Buffer.from(entry, "base64").toString("hex"))}",`);
      const name = script.constant("SIGNED", "&[&str]", ["&[", ...entries, "]"].join("\n"));
      script.setAuth(`signed(&env, ${name});${who && ` // ${printable(`By ${who}.`)}`}`);
    } else if (xdr?.auth ?? isUnsigned)
      script.setAuth("env.set_auths(&[]); // The signature that it needs is not given.");
    else script.mockAuth();
  }

  /** Writes a call that must succeed, and whose result does not matter. */
  make(call: CallReport): void {
    const { script } = this;
    const operation = operationOf(call);
    if (operation.kind === "extend") {
      if (call.outcome.kind === "success")
        script.say(`extend_ttl(&env, ${this.entryKey(operation.entry)}, ${rustInteger(operation.ledgers)});`);
      return;
    }
    this.authorize(call);
    if (operation.kind === "invoke") script.say(`${this.send(call)};`);
    else if (operation.kind === "deploy") this.deploy(call, operation);
    else {
      const { code, issuer } = operation;
      const asset = issuer ? `issued(${rustString(code)}, &${script.address(issuer)})` : "xdr::Asset::Native";
      script.declare(call.contract, `deploy_asset(&env, ${asset})`);
    }
  }

  /** For an invocation. With `try_` a refusal is returned, and without it the test panics. */
  send(call: CallReport, prefix: "" | "try_" = ""): string {
    const { script } = this;
    if (call.wasm !== undefined && call.wasm === this.own?.hash && !this.compiledIn.has(call.contract))
      this.setCode(call.contract, call.wasm);
    const typed = this.typed(call);
    if (typed)
      return `${script.client(call.contract, typed.typing.client)}.${prefix}${call.function}(${typed.args.join(", ")})`;
    const args = argumentsOf(call).map((arg) => script.values.untyped(arg));
    return `${prefix}invoke(&env, &${script.address(call.contract)}, ${rustString(call.function)}, &[${args.join(", ")}])`;
  }

  /**
   * Two expressions that are equal if a call returns what it did. Undefined if it returns nothing.
   * @param actual An expression for what it returns now.
   */
  comparison(call: CallReport, actual: string): readonly [string, string] | undefined {
    const { values } = this.script;
    const result = resultOf(call);
    const typing = this.typed(call)?.typing;
    const outputs = typing?.spec.functions.get(call.function)?.outputs;
    const type = typing && comparableType(outputs?.[0] ?? "void", typing);
    if (!result || outputs?.length === 0) return undefined;
    const expected = tryTyping(() => typing && type && values.typed(result, type, typing));
    if (expected === "()") return undefined;
    return expected === undefined
      ? [`as_xdr(&env, ${actual})`, `as_xdr(&env, ${values.plain(result, true)})`]
      : [actual, expected];
  }

  private typed(call: CallReport): { typing: Typing; args: string[] } | undefined {
    const given = argumentsOf(call);
    const spec = call.wasm === undefined ? undefined : this.code.specOf(call.wasm);
    if (spec && spec.functions.get(call.function)?.inputs.length !== given.length)
      throw new SuiteError(
        `${call.function} has changed its parameters since this finding was made. Export its .squall file, or run the suite again.`,
        null,
      );
    const typing = this.code.typingOf(call);
    const inputs = typing?.spec.functions.get(call.function)?.inputs;
    if (!typing || !inputs) return undefined;
    const args = tryTyping(() =>
      given.map((arg, at) => this.script.values.borrowed(arg, inputs[at]?.type ?? "val", typing)),
    );
    return args && { typing, args };
  }

  private deploy(call: CallReport, { hash, deployer, args }: Extract<Operation, { kind: "deploy" }>): void {
    const { script, code, own } = this;
    const { values } = script;
    const inputs = code.specOf(hash)?.functions.get(CONSTRUCTOR)?.inputs ?? [];
    const typing = (inputs.some(({ type }) => typeof type === "object") && code.typingOf(call)) || PLAIN_TYPING;
    const items = args.map((arg, at) => {
      const type = inputs[at]?.type ?? "val";
      return (
        (isNameable(type, typing) && tryTyping(() => values.typed(arg, type, typing, true))) || values.plain(arg, true)
      );
    });
    const list =
      items.length > MOST_TUPLE_ITEMS
        ? `vec![&env, ${args.map((arg) => values.untyped(arg)).join(", ")}]`
        : tuple(items);
    if (hash === own?.hash) {
      script.say(`env.register_at(&${script.address(call.contract)}, ${own.value}, ${list});`);
      this.compiledIn.add(call.contract);
      return;
    }
    const name = rustString(script.nameOf(call.contract));
    script.declare(call.contract, `deploy(&env, &${script.address(deployer)}, ${name}, ${code.wasm(hash)}, ${list})`);
  }
}

function argumentsOf(call: CallReport): readonly TypedValue[] {
  const operation = operationOf(call);
  return operation.kind === "invoke" ? operation.args : [];
}
