// The one printer of plans: a plan as the set-up of a suite. It declares `everyone` and `admins`.
import {
  type AdoptAction,
  type ApproveAction,
  type CallAction,
  type DeployAction,
  type FundAction,
  type PlanAction,
  type PlannedActor,
  type PlannedMock,
  type Reference,
  referencesIn,
  referenceTo,
  type SetupPlan,
  isDelegated,
  unsolvedIn,
} from "../../../contract/set-up-plan.js";
import { GENESIS } from "../network.js";
import { assetCodeFor } from "../scratch/asset-code.js";
import { mintOf } from "../sep41.js";
import type { Wasm } from "../wasm-file.js";
import { approvalsFrom, beginsGroup, deployedAtOnce } from "./action-groups.js";
import { originSource } from "./origin-source.js";
import { asKey, asMember, bracketed, quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";
import { fileOf, isAsset, type SuiteContract, type SuiteSubject } from "./suite-contracts.js";
import { digits, fieldsSource, type ValueContext, valueLines, valueSource } from "./value-source.js";
import { stateSource } from "./state-source.js";

/** In set-up everyone signs, so a call that fewer are to sign is first tried with only those. */
const SIGNED_BY = [
  'const signedBy = <T>(signers: Parameters<typeof world.probe>[0]["signers"], call: () => T): T => {',
  "  world.probe({ signers }, call);",
  "  return call();",
  "};",
];

/** The first line of a suite's body. */
export function contextLine(plan: SetupPlan, members: readonly string[]): string {
  return `const { ${[...members, ...(unsolvedIn(plan).length > 0 ? ["unsolved"] : [])].join(", ")} } = context;`;
}

/** Code that needs a contract whose constructor may be refused. */
export function onceDeployed(contract: SuiteContract, spelling: Spelling, lines: readonly string[]): string[] {
  if (contract.isDeployed || lines.length === 0) return [...lines];
  return [`if (${spelling.variable(contract.name)}) {`, ...lines.map((line) => line && `  ${line}`), "}"];
}

class SetUpPrinter implements ValueContext {
  readonly lines: string[] = [];
  now: bigint | undefined;
  /** The names that have a variable by now, and those among them that are contracts. */
  private readonly declared = new Set<string>();
  private readonly clients: string[] = [];
  /** The variables that hold the hashes of code, by its name. */
  private readonly hashes = new Map<string, string>();
  /** The terms of the last approval, which the next may share. */
  private allowance: { readonly terms: string; readonly variable: string } | undefined;

  constructor(
    private readonly subject: SuiteSubject,
    private readonly spelling: Spelling,
  ) {
    this.now = subject.snapshot || subject.state ? undefined : GENESIS.timestamp;
  }

  print(): void {
    const { plan, snapshot } = this.subject;
    const { lines, spelling } = this;
    if (snapshot) lines.push(...originSource(this.subject, spelling));
    else if (plan.state) lines.push(...stateSource(this.subject, spelling));
    else if (unsolvedIn(plan).length > 0)
      lines.push(
        "// This set-up is not finished: each call inside `unsolved` was refused. No run holds until it goes through.",
      );
    else lines.push("// This set-up is one that worked. Put in the values that you will deploy with.");
    this.uploads();
    this.actors();
    for (const { name, address } of plan.tokens) {
      const code = assetCodeFor(name);
      const made = `world.asset(${quote(code)}${code === name ? "" : `, { name: ${quote(name)} }`})`;
      this.declareClient(name, address === undefined ? made : this.existing(name, quote(address)));
    }
    for (const { name, answers, address } of plan.standIns) {
      const replaced =
        address === undefined
          ? "a contract that was not given. Deploy the real one if you have it"
          : "the test's own mock";
      lines.push("", `// It stands in for ${replaced}.`);
      const start = `const ${spelling.variable(name)} = world.standIn(${quote(name)}, {`;
      lines.push(
        ...bracketed(
          start,
          fieldsSource(answers, this),
          address === undefined ? "});" : `}, { at: ${quote(address)} });`,
        ),
      );
      this.declared.add(name);
    }
    for (const mock of plan.mocks) this.mock(mock);
    if (plan.standIns.length + plan.mocks.length > 0 && plan.actions[0]?.kind === "fund") lines.push("");
    if (plan.actions.some((it) => it.kind === "call" && it.signers)) lines.push("", ...SIGNED_BY);
    for (let at = 0; at < plan.actions.length;) {
      const action = plan.actions[at] as PlanAction;
      if (beginsGroup(action, plan.actions[at - 1])) lines.push("");
      const approvals = action.kind === "approve" ? approvalsFrom(plan.actions.slice(at), action) : [];
      if (action.kind === "approve") this.approve(action, approvals);
      else this.action(action);
      at += Math.max(1, approvals.length);
    }
  }

  reference({ $ref, name }: Reference): string {
    const { spelling, subject } = this;
    switch ($ref) {
      case "address":
        return this.declared.has(name) ? spelling.variable(name) : `world.address(${quote(name)})`;
      case "public_key":
        return `${spelling.variable(name)}.publicKey`;
      case "passkey":
        return `${spelling.variable(name)}.passkey`;
      case "secp256k1_key":
        return `${spelling.variable(name)}.secp256k1.publicKey`;
      case "secp256k1_compressed":
        return `${spelling.variable(name)}.secp256k1.compressed`;
      case "ethereum_address":
        return `${spelling.variable(name)}.secp256k1.ethereumAddress`;
      case "code": {
        const running = subject.contracts.find((it) => it.isDeployed && it.code === name)?.name ?? "";
        return this.hashes.get(fileOf(subject, name).name) ?? `world.wasmHash(${spelling.variable(running)})`;
      }
      case "blank":
        return `world.uploadBlank(${valueSource(subject.plan.blanks.find((it) => it.name === name)?.arities ?? {}, this)})`;
    }
  }

  /** A repro has no starts, and must come to the same set-up. So nothing is uploaded for a start alone. */
  private uploads(): void {
    const { plan, files } = this.subject;
    const deployed = deployedAtOnce(plan.actions);
    const inSetUp = referencesIn([plan.standIns, plan.mocks, plan.actions]);
    const referred = [...inSetUp, ...referencesIn(plan.starts)];
    for (const { name, path } of files) {
      const isItsCode = (it: Reference): boolean => it.$ref === "code" && it.name === name;
      if (!inSetUp.some(isItsCode) && (deployed.has(name) || plan.state)) continue;
      if (referred.some(isItsCode)) this.hashes.set(name, this.spelling.freshForCode(name));
      const start = this.hashes.has(name) ? `const ${this.hashes.get(name)} = ` : "";
      this.lines.push(`${start}world.upload(${this.spelling.path(path)});`);
    }
  }

  private actors(): void {
    const { actors } = this.subject.plan;
    const admins = actors.filter(({ isAdmin }) => isAdmin);
    const users = actors.filter(({ isAdmin }) => !isAdmin);
    const variablesOf = (some: readonly PlannedActor[]): string[] =>
      some.map(({ name }) => this.spelling.variable(name));
    for (const group of [admins, users]) {
      const made = group.filter(({ address }) => address === undefined);
      const names = made.map(({ name }) => quote(name)).join(", ");
      if (made.length > 0) this.lines.push(`const [${variablesOf(made).join(", ")}] = world.actors(${names});`);
      if (group === admins && made.length < group.length)
        this.lines.push("// The contract's settings name these, or its calls asked for their signatures.");
      for (const { name, address } of group) {
        if (address === undefined) this.declared.add(name);
        else this.declare(name, `world.actor(${quote(address)}, { name: ${quote(name)} })`);
      }
    }
    this.lines.push(
      `const admins = [${variablesOf(admins).join(", ")}];`,
      `const everyone = [${[...variablesOf(users), "...admins"].join(", ")}];`,
    );
  }

  private mock(mock: PlannedMock): void {
    const { name } = mock;
    const tokens = mock.tokens.map((token) => referenceTo(token));
    const made = (method: string, options: object): string[] => {
      const given = Object.entries({ ...options, at: mock.address }).filter(([, value]) => value !== undefined);
      const head = `const ${this.spelling.variable(name)} = world.${method}(${quote(name)}, `;
      return valueLines(head, Object.fromEntries(given), ");", this);
    };
    if (mock.kind === "oracle") {
      this.lines.push(
        "",
        "// Steps move its prices, and let them go stale.",
        ...made("mockOracle", { assets: tokens, decimals: mock.decimals, price: mock.price }),
      );
    } else {
      const { lender, callback, arity, returns } = mock;
      const terms = { lender: referenceTo(lender), callback, arity, ...(returns !== undefined && { returns }), tokens };
      this.lines.push(
        "",
        "// It takes flash loans, and steps decide whether it repays.",
        ...made("mockBorrower", terms),
      );
    }
    this.declared.add(name);
  }

  private action(action: Exclude<PlanAction, ApproveAction>): void {
    switch (action.kind) {
      case "deploy":
        return this.deploy(action);
      case "call":
        return this.call(action);
      case "adopt":
        return this.adopt(action);
      case "fund":
        return this.fund(action);
      case "wait": {
        const { ledgers, seconds } = action.gap;
        this.lines.push(`world.advance({ ledgers: ${digits(ledgers)}, seconds: ${digits(seconds)} });`);
        if (this.now !== undefined) this.now += BigInt(seconds);
        this.allowance = undefined;
      }
    }
  }

  private deploy(action: DeployAction): void {
    const { name, code, args, stuck } = action;
    const { spelling } = this;
    const types = spelling.types.get(code);
    const generics = types ? `<${types.methods}, ${types.constructorArgs}>` : "";
    const head = `world.deploy${generics}(${quote(name)}, ${spelling.path(fileOf(this.subject, code).path)}`;
    this.statement(`const ${spelling.variable(name)} = `, { head, separator: ", ", args, tail: ")" }, action);
    if (stuck) return;
    this.declared.add(name);
    this.clients.push(name);
  }

  private call(action: CallAction): void {
    const { contract, args, signers } = action;
    const method = `${this.spelling.variable(contract)}${asMember(action.function)}(`;
    const head = signers ? `signedBy(${this.listOf(signers)}, () => ${method}` : method;
    this.statement("", { head, separator: "", args, tail: signers ? "))" : ")" }, action);
  }

  private adopt({ name, code = name, address }: AdoptAction): void {
    if (address !== undefined) return this.declareClient(name, this.existing(name, quote(address)));
    const types = this.spelling.types.get(code);
    const path = this.spelling.path(fileOf(this.subject, code).path);
    this.declareClient(name, `world.adopt${types ? `<${types.methods}>` : ""}(${quote(name)}, ${path})`);
  }

  private fund({ token, holders, amount }: FundAction): void {
    const variable = this.spelling.variable(token);
    const wasm = this.wasmOf(token);
    const funding = `${variable}.fund(${this.listOf(holders)}, ${digits(amount)}n)`;
    if (!wasm || isAsset(wasm)) {
      this.lines.push(wasm ? `attempt(() => ${funding});` : `${funding};`);
      return;
    }
    const args = mintOf(wasm.spec)?.("holder", `${digits(amount)}n`);
    if (!args) return;
    const fields = Object.entries(args).map(([key, source]) => `${asKey(key)}: ${source as string}`);
    const mint = `${variable}.mint({ ${fields.join(", ")} })`;
    this.lines.push(`for (const holder of ${this.listOf(holders)}) attempt(() => ${mint});`);
  }

  private approve({ owners, amount, ledgers }: ApproveAction, all: readonly ApproveAction[]): void {
    const lifetime = ledgers === undefined ? "world.settings.ttl.max - 1" : digits(ledgers);
    const terms = `{ amount: ${digits(amount)}n, expiration_ledger: world.now.ledger + ${lifetime} }`;
    if (this.allowance?.terms !== terms) {
      this.allowance = { terms, variable: this.spelling.fresh("allowance") };
      this.lines.push(`const ${this.allowance.variable} = ${terms};`);
    }
    const loops: string[] = [];
    const each = (variable: "token" | "spender"): string => {
      const names = [...new Set(all.map((action) => action[variable]))];
      if (names.length === 1) return this.reference(referenceTo(names[0] as string));
      loops.push(`for (const ${variable} of ${this.listOf(names)})`);
      return variable;
    };
    const token = each("token");
    const spender = each("spender");
    const args = `{ from, ${spender === "spender" ? spender : `spender: ${spender}`}, ...${this.allowance.variable} }`;
    const lines = [...loops, `for (const from of ${this.listOf(owners)}) ${token}.approve(${args});`];
    this.lines.push(...lines.map((line, depth) => "  ".repeat(depth) + line));
  }

  /** A call that was refused stays in the suite, for its user to put right. */
  private statement(
    start: string,
    { head, separator, args, tail }: { head: string; separator: string; args: object; tail: string },
    action: DeployAction | CallAction,
  ): void {
    const { stuck } = action;
    const between = (before: string, after: string): string[] =>
      Object.keys(args).length > 0
        ? valueLines(`${before}${head}${separator}`, args, `${tail}${after}`, this)
        : [`${before}${head}${tail}${after}`];
    if (!stuck) {
      this.lines.push(...between(start, ";"));
      return;
    }
    if (isDelegated(this.subject.plan, action)) {
      this.lines.push("// This is refused, so a suite that begins from a test has the contract instead.");
      this.lines.push(...between(`${start}attempt(() => `, ").value;"));
      return;
    }
    const isKept = this.spelling.types.size > 0;
    const remedy = isKept ? "mend this call" : "run `squall init` and mend this call in the suite that it writes";
    const inner = [`${quote(`${stuck.advice}, or ${remedy}.`)},`, ...between("() => ", ",")];
    this.lines.push(`${start}unsolved(`, ...inner.map((line) => `  ${line}`), ");");
  }

  /** @param address As source. */
  private existing(name: string, address: string): string {
    const wasm = this.wasmOf(name);
    const contract = this.subject.contracts.find((it) => it.name === name);
    const types = contract && this.spelling.types.get(contract.code);
    const method = wasm && isAsset(wasm) ? "asset" : `contract${types ? `<${types.methods}>` : ""}`;
    return `world.${method}(${address}, { name: ${quote(name)} })`;
  }

  /** Undefined for a token that the plan makes. */
  private wasmOf(name: string): Wasm | undefined {
    return this.subject.storedTokens.get(name) ?? this.subject.contracts.find((it) => it.name === name)?.wasm;
  }

  private listOf(names: readonly string[]): string {
    const { actors } = this.subject.plan;
    const everyone = [...actors.filter((it) => !it.isAdmin), ...actors.filter((it) => it.isAdmin)];
    if (names.length === everyone.length && everyone.every(({ name }, at) => names[at] === name)) return "everyone";
    return `[${names.map((name) => this.reference(referenceTo(name))).join(", ")}]`;
  }

  private declare(name: string, source: string): void {
    this.lines.push(`const ${this.spelling.variable(name)} = ${source};`);
    this.declared.add(name);
  }

  private declareClient(name: string, source: string): void {
    this.declare(name, source);
    this.clients.push(name);
  }
}

export interface SetUpSource extends ValueContext {
  readonly lines: readonly string[];
}

/** It also writes values as they are after set-up. */
export function setUpSource(subject: SuiteSubject, spelling: Spelling): SetUpSource {
  const printer = new SetUpPrinter(subject, spelling);
  printer.print();
  return printer;
}
