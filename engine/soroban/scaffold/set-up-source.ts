// The part of a suite that sets the world up as Squall learned to.
import { isRecord } from "../../core/plain-data.js";
import {
  ALLOWANCE,
  ALLOWANCE_LEDGERS,
  type Blueprint,
  type Deployment,
  FUNDS,
  isDeployed,
  Named,
  type Opening,
  USERS,
} from "../learn/blueprint.js";
import { GENESIS } from "../network.js";
import { isToken, mintOf } from "../sep41.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { Val } from "../spec/encode.js";
import { asComment, asKey, asMember, bracketed, quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";

const TEN_YEARS = 315_360_000n;

export const digits = (value: bigint | number): string =>
  String(value).length > 5 ? String(value).replace(/\B(?=(\d{3})+$)/g, "_") : String(value);

/** None, unless it is a token with the usual `mint`. */
export function mintLines(token: string, spec: ContractSpec, holders: string): string[] {
  const args = mintOf(spec)?.("holder", `${digits(FUNDS)}n`);
  const fields = Object.entries(args ?? {}).map(([key, source]) => `${asKey(key)}: ${source as string}`);
  return args ? [`for (const holder of ${holders}) attempt(() => ${token}.mint({ ${fields.join(", ")} }));`] : [];
}

export class SetUpSource {
  /** The contracts that have a variable by now. */
  private readonly deployed = new Set<string>();
  readonly lines = ["// This set-up is one that worked. Put in the values that you will deploy with."];

  constructor(
    private readonly blueprint: Blueprint,
    private readonly spelling: Spelling,
    users: readonly string[] = USERS,
  ) {
    const { roles, tokens, standIns, deployments, needsAllowances, target } = blueprint;
    const cast = (names: readonly string[]): string => names.map(quote).join(", ");
    const named = roles.map((name) => spelling.variable(name));
    this.lines.push(
      `const admins = world.actors(${cast(roles)});`,
      `const [${named.join(", ")}] = admins;`,
      `const everyone = [...world.actors(${cast(users)}), ...admins];`,
    );
    for (const { name, minter } of tokens) {
      this.lines.push(
        `const ${spelling.variable(name)} = world.asset(${quote(name)}).fund(everyone, ${digits(FUNDS)}n);`,
      );
      if (minter !== undefined)
        this.lines.push(`${spelling.variable(name)}.set_admin({ new_admin: world.address(${quote(minter)}) });`);
    }
    for (const [name, answers] of standIns) {
      const fields = Object.entries(answers).map(([it, answer]) => `${asKey(it)}: ${this.value(answer)}`);
      this.lines.push("// It stands in for a contract that was not given. Deploy the real one if you have it.");
      this.lines.push(
        ...bracketed(`const ${spelling.variable(name)} = world.standIn(${quote(name)}, {`, fields, "});"),
      );
    }
    if (needsAllowances)
      this.lines.push(
        `const allowance = { amount: ${digits(ALLOWANCE)}n, expiration_ledger: world.now.ledger + ${digits(ALLOWANCE_LEDGERS)} };`,
      );
    for (const { name } of needsAllowances ? tokens : []) {
      const approval = `{ from, spender: world.address(${quote(target.name)}), ...allowance }`;
      this.lines.push("for (const from of everyone)", `  ${spelling.variable(name)}.approve(${approval});`);
    }
    for (const deployment of deployments) this.deploy(deployment);
  }

  /** The variables of the tokens that the target deals in. */
  get tokens(): string[] {
    const { tokens, deployments, target } = this.blueprint;
    const given = deployments.filter((it) => it.name !== target.name && isDeployed(it) && isToken(it.wasm.spec));
    return [...given, ...tokens].map(({ name }) => this.spelling.variable(name));
  }

  value(value: unknown): string {
    if (value instanceof Named) {
      if (value.kind === "blank") return `world.uploadBlank(${this.value(this.blueprint.blank)})`;
      if (value.kind === "hash") return `world.upload(${quote(this.spelling.pathOf(value.name))})`;
      if (value.kind === "key") return `${this.spelling.variable(value.name)}.publicKey`;
      const isAhead = value.kind === "contract" && !this.deployed.has(value.name);
      return isAhead ? `world.address(${quote(value.name)})` : this.spelling.variable(value.name);
    }
    if (value instanceof Val)
      return `encode(${this.spelling.variable(this.blueprint.tokens[0]?.name ?? "")}, "()", undefined)`;
    if (value instanceof Uint8Array) return `new Uint8Array(${value.length})${value[0] ? `.fill(${value[0]})` : ""}`;
    if (value instanceof Map) return "new Map()";
    if (Array.isArray(value)) return `[${value.map((item) => this.value(item)).join(", ")}]`;
    if (isRecord(value)) return `{ ${this.fields(value).join(", ")} }`;
    if (typeof value !== "bigint")
      return typeof value === "string" ? quote(value) : typeof value === "number" ? digits(value) : String(value);
    const ahead = value - GENESIS.timestamp;
    return ahead >= 0n && ahead < TEN_YEARS
      ? `world.now.timestamp${ahead > 0n ? ` + ${digits(ahead)}n` : ""}`
      : `${digits(value)}n`;
  }

  private fields(record: object): string[] {
    return Object.entries(record).map(([key, field]) =>
      `${asKey(key)}: ${this.value(field)}`.replace(/^(\w+): \1$/, "$1"),
    );
  }

  private deploy(deployment: Deployment): void {
    const { name, wasm, openings } = deployment;
    const [{ spelling, lines }, isTarget] = [this, name === this.blueprint.target.name];
    const [constructor, initializer] = openings as [Opening, Opening?];
    const [variable, path] = [spelling.variable(name), quote(spelling.pathOf(name))];
    if (constructor.refusal !== undefined)
      lines.push(asComment(`No arguments that were tried got past the constructor of ${name}: ${constructor.refusal}`));
    if (!isDeployed(deployment) && !isTarget) return void lines.push(`world.upload(${path});`);
    const [start, args] = [
      `const ${variable} = world.deploy${spelling.genericsOf(name)}(${quote(name)}, ${path}`,
      this.fields(constructor.args),
    ];
    lines.push(...(args.length > 0 ? bracketed(`${start}, {`, args, "});") : [`${start});`]));
    this.deployed.add(name);
    if (initializer) {
      const call =
        Object.keys(initializer.args).length > 0
          ? bracketed(`${variable}${asMember(initializer.function)}({`, this.fields(initializer.args), "});")
          : [`${variable}${asMember(initializer.function)}();`];
      const refusal = initializer.refusal && `No arguments that were tried got past this: ${initializer.refusal}`;
      lines.push(...(refusal ? [refusal, ...call].map(asComment) : call));
    }
    if (!isTarget && initializer?.refusal === undefined) lines.push(...mintLines(variable, wasm.spec, "everyone"));
  }
}
