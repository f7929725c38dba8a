// The statements of a generated test, and the variables that they have declared.
import { printable } from "../../../../wording/text.js";
import { Identifiers } from "../operations.js";
import { HELPER_NAMES } from "./helpers/helpers.js";
import { INDENT, laidOut } from "./layout.js";
import { RUST_KEYWORDS, rustInteger, type RustScope, rustString, RustValues } from "./values.js";

const MOCK = "env.mock_all_auths_allowing_non_root_auth();";

export class RustScript implements RustScope {
  readonly lines: string[] = [];
  readonly values = new RustValues(this);
  readonly identifiers = new Identifiers(
    `${RUST_KEYWORDS} ${HELPER_NAMES} env xdr vec map std core soroban_sdk change exploit round`,
  );
  /** Expressions that stand for string literals, by their text. */
  substitutes = new Map<string, () => string>();
  /** By strkey for an address, and by strkey and type for a client. */
  private variables = new Map<string, string>();
  /** By value. Signed entries and code would bury the steps. */
  private readonly constantNames = new Map<string, string>();
  private depth = 1;
  private mocksAuth = false;

  /** @param names By address. */
  constructor(private readonly names: Readonly<Record<string, string>>) {}

  get isMocking(): boolean {
    return this.mocksAuth;
  }

  get constants(): string[] {
    return [...this.constantNames].map(([typeAndValue, name]) => `const ${name}: ${typeAndValue};`);
  }

  say(line: string): void {
    this.lines.push(...laidOut(line, INDENT.repeat(this.depth)));
  }

  /** For lines that are laid out already. */
  sayAsIs(lines: readonly string[]): void {
    this.lines.push(...lines.map((line) => INDENT.repeat(this.depth) + line));
  }

  comment(text: string): void {
    for (const line of text.split("\n")) this.say(`// ${printable(line)}`.trimEnd());
  }

  /** What is declared inside is forgotten after it. */
  block(opening: string, write: () => void, closing = "}"): void {
    const { variables, substitutes, mocksAuth } = this;
    this.say(opening);
    this.variables = new Map(variables);
    this.substitutes = new Map(substitutes);
    this.depth++;
    write();
    this.depth--;
    Object.assign(this, { variables, substitutes, mocksAuth });
    this.say(closing);
  }

  /** Gives its name. */
  constant(stem: string, type: string, value: string): string {
    const key = `${type} = ${value}`;
    const count = [...this.constantNames.values()].filter((name) => name.startsWith(stem)).length;
    const name = this.constantNames.get(key) ?? `${stem}_${count + 1}`;
    this.constantNames.set(key, name);
    return name;
  }

  /** Gives the name of a new variable. */
  bind(name: string, expression: string): string {
    const variable = this.identifiers.claim(name);
    this.say(`let ${variable} = ${expression};`);
    return variable;
  }

  nameOf(strkey: string): string {
    return this.names[strkey] ?? (strkey.startsWith("C") ? "contract" : "stranger");
  }

  /** An address that nothing has made yet is declared where it is first needed. */
  address(strkey: string): string {
    return this.variables.get(strkey) ?? this.declare(strkey, `Address::from_str(&env, ${rustString(strkey)})`);
  }

  /** As a slice of references. */
  addresses(strkeys: readonly string[]): string {
    return `&[${[...new Set(strkeys)].map((strkey) => `&${this.address(strkey)}`).join(", ")}]`;
  }

  declare(strkey: string, expression: string): string {
    const name =
      this.variables.get(strkey) ?? this.identifiers.claim(this.nameOf(strkey) + (strkey.startsWith("C") ? " id" : ""));
    this.variables.set(strkey, name);
    this.say(`let ${name} = ${expression};`);
    return name;
  }

  client(contract: string, type: string): string {
    const key = `${contract} ${type}`;
    const role = type.endsWith("::StellarAssetClient") ? " admin" : "";
    const name =
      this.variables.get(key) ??
      this.bind(this.nameOf(contract) + role, `${type}::new(&env, &${this.address(contract)})`);
    this.variables.set(key, name);
    return name;
  }

  substitute(literal: string): string | undefined {
    return this.substitutes.get(literal)?.();
  }

  wait({ ledgers, seconds }: { readonly ledgers: number; readonly seconds: number }, remark = ""): void {
    if (ledgers > 0 || seconds > 0)
      this.say(`wait(&env, ${rustInteger(ledgers)}, ${rustInteger(seconds)});${remark && ` // ${remark}`}`);
  }

  mockAuth(): void {
    if (!this.mocksAuth) this.say(MOCK);
    this.mocksAuth = true;
  }

  /** @param statement One that gives the next calls their signatures. */
  setAuth(statement: string): void {
    this.say(statement);
    this.mocksAuth = false;
  }
}
