// The part of a suite that sets the world up as Squall learned to.
import { isRecord } from "../../../core/values/plain-data.js";
import {
  ALLOWANCE,
  ALLOWANCE_LEDGERS,
  type Blueprint,
  type Deployment,
  FUNDS,
  isDeployed,
  Named,
  type Opening,
  stuckOpenings,
  USERS,
} from "../learn/blueprint.js";
import { GENESIS } from "../network.js";
import { isToken, mintOf } from "../sep41.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { Val } from "../spec/encode.js";
import { asKey, asMember, bracketed, quote } from "./source-text.js";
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

/** The first line of a suite's body. */
export function contextLine(blueprint: Blueprint, members: readonly string[]): string {
  return `const { ${[...members, ...(stuckOpenings(blueprint).length > 0 ? ["unsolved"] : [])].join(", ")} } = context;`;
}

/** Code that needs a contract whose constructor may be refused. */
export function onceDeployed(deployment: Deployment, spelling: Spelling, lines: readonly string[]): string[] {
  if (isDeployed(deployment) || lines.length === 0) return [...lines];
  return [`if (${spelling.variable(deployment.name)}) {`, ...lines.map((line) => line && `  ${line}`), "}"];
}

export class SetUpSource {
  /** The contracts that have a variable by now. */
  private readonly deployed = new Set<string>();
  readonly lines: string[] = [];

  constructor(
    private readonly blueprint: Blueprint,
    private readonly spelling: Spelling,
    users: readonly string[] = USERS,
  ) {
    const { roles, tokens, standIns, deployments, needsAllowances, target } = blueprint;
    const cast = (names: readonly string[]): string => names.map(quote).join(", ");
    const named = roles.map((name) => spelling.variable(name));
    this.lines.push(
      stuckOpenings(blueprint).length > 0
        ? "// This set-up is not finished: each call inside `unsolved` was refused. No run holds until it goes through."
        : "// This set-up is one that worked. Put in the values that you will deploy with.",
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
    if (needsAllowances) {
      for (const { name } of tokens) {
        const approval = `{ from, spender: world.address(${quote(target.name)}), ...allowance }`;
        this.lines.push("for (const from of everyone)", `  ${spelling.variable(name)}.approve(${approval});`);
      }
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
      if (value.kind === "blank") return `world.uploadBlank(${this.value(this.blueprint.blank[value.name] ?? {})})`;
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

  /** A call that was refused stays in the suite, for its user to put right. */
  private attempted(start: string, { args, advice }: Opening, call: string): string[] {
    const fields = this.fields(args);
    const lines = (before: string, after: string): string[] =>
      fields.length > 0
        ? bracketed(`${before}${call}${call.endsWith("(") ? "" : ", "}{`, fields, `})${after}`)
        : [`${before}${call})${after}`];
    if (advice === undefined) return lines(start, ";");
    const inner = [`${quote(`${advice}${this.whereToMend}.`)},`, ...lines("() => ", ",")];
    return [`${start}unsolved(`, ...inner.map((line) => `  ${line}`), ");"];
  }

  private get whereToMend(): string {
    const isWritten = [...this.spelling.layouts.values()].some(({ types }) => types);
    return isWritten ? ", or mend this call" : ", or run `squall init` and mend this call in the suite that it writes";
  }

  private deploy(deployment: Deployment): void {
    const { name, wasm, openings } = deployment;
    const { spelling, lines } = this;
    const [constructor, initializer] = openings as [Opening, Opening?];
    const variable = spelling.variable(name);
    const deploy = `world.deploy${spelling.genericsOf(name)}(${quote(name)}, ${quote(spelling.pathOf(name))}`;
    // Another contract may deploy it, and a refused constructor would undo the upload.
    if (!isDeployed(deployment)) lines.push(`world.upload(${quote(spelling.pathOf(name))});`);
    lines.push(...this.attempted(`const ${variable} = `, constructor, deploy));
    if (!isDeployed(deployment)) return;
    this.deployed.add(name);
    if (initializer) lines.push(...this.attempted("", initializer, `${variable}${asMember(initializer.function)}(`));
    const isFunded = name !== this.blueprint.target.name && initializer?.refusal === undefined;
    if (isFunded) lines.push(...mintLines(variable, wasm.spec, "everyone"));
  }
}
