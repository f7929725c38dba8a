// A ledger of its own, on which set-up is tried again and again.
import type { ChainCall } from "../call-types.js";
import { type Fields, isRecord, mapFields } from "../../../core/values/plain-data.js";
import { type Checkpoint, Stage } from "../../../core/chain/stage.js";
import type { Asset } from "../asset.js";
import type { Actor } from "../auth/actor.js";
import { SorobanChain } from "../chain.js";
import type { Contract } from "../client.js";
import { create } from "../create.js";
import type { Compared } from "../../../contract/operands.js";
import { NOWHERE } from "../origins/fork.js";
import { SetUp } from "../set-up.js";
import { SorobanWorld } from "../soroban-world.js";
import { CONSTRUCTOR } from "../spec/contract-spec.js";
import { type Answers, type Arities, standInCode } from "../stand-in/stand-in.js";
import { FUNDS, type Given, Named, type Opening } from "./blueprint.js";

export class Workshop {
  readonly chain = new SorobanChain();
  readonly stage = new Stage(this.chain);
  /** The functions of each blank code whose hash has been an argument. */
  readonly blanks = new Map<string, Arities>();
  private readonly setUp = new SetUp(this.chain);
  readonly world = new SorobanWorld(this.setUp, this.stage, NOWHERE);
  private readonly actors = new Map<string, Actor>();
  private readonly tokens = new Map<string, Asset>();
  private readonly hashes = new Map<string, Buffer>();
  /** With the code, the actors and the tokens, and no contract. */
  private bare: Checkpoint;

  constructor(given: readonly Given[]) {
    for (const { name, path } of given)
      this.hashes.set(
        name,
        this.inSetUp(() => this.world.upload(path)),
      );
    this.bare = this.stage.save();
  }

  inSetUp<T>(code: () => T): T {
    return this.stage.within(this.setUp.scope, code);
  }

  /** Goes back to before any contract, with these actors each funded in these tokens. */
  reset(actors: readonly string[], tokens: readonly string[]): void {
    this.stage.restore(this.bare);
    this.chain.release(this.bare.chain);
    this.chain.forgetCalls();
    this.inSetUp(() => {
      for (const name of actors.filter((it) => !this.actors.has(it))) {
        const [actor] = this.world.actors(name);
        this.actors.set(name, actor);
        for (const token of this.tokens.values()) token.fund(actor, FUNDS);
      }
      for (const name of tokens.filter((it) => !this.tokens.has(it)))
        this.tokens.set(name, this.world.asset(name).fund([...this.actors.values()], FUNDS));
    });
    this.bare = this.stage.save();
  }

  /** A value with what its names stand for. */
  resolve(value: unknown): unknown {
    if (value instanceof Named) {
      if (value.kind === "blank") {
        const arities = this.blanks.get(value.name) ?? {};
        this.blanks.set(value.name, arities);
        return this.inSetUp(() => this.world.uploadBlank(arities));
      }
      if (value.kind === "key") return this.actors.get(value.name)?.publicKey;
      const known = { actor: this.actors, token: this.tokens, hash: this.hashes }[value.kind as string];
      return known?.get(value.name) ?? this.inSetUp(() => this.world.address(value.name));
    }
    if (Array.isArray(value)) return value.map((item) => this.resolve(item));
    return isRecord(value) ? mapFields(value, (field) => this.resolve(field)) : value;
  }

  clientOf({ name, wasm }: Given): Contract {
    return this.chain.clientOf({ name, address: this.resolve(new Named("contract", name)) as string }, wasm.spec);
  }

  /** Makes one call, which everyone signs, and tells all about it. */
  observe(code: () => unknown): ChainCall {
    const calls: ChainCall[] = [];
    this.chain.tracing = true;
    this.stage.within({ access: "write", signers: undefined, calls }, () => this.stage.attempt(code));
    this.chain.tracing = false;
    return calls.at(-1) as ChainCall;
  }

  open(given: Given, opening: Pick<Opening, "function" | "args">): ChainCall {
    return this.observe(this.callOf(given, opening));
  }

  /** What the contract compares in such a call, which is then undone. */
  comparisonsOf(given: Given, opening: Pick<Opening, "function" | "args">): readonly Compared[] {
    const call = this.callOf(given, opening);
    return this.inSetUp(() => this.world.operandsOf(call).comparisons);
  }

  standIn(name: string, answers: Answers): void {
    const { code, spec, args } = standInCode(this.resolve(answers) as Answers);
    this.inSetUp(() => create(this.chain, name, this.chain.upload(name, code, spec), spec, args));
  }

  private callOf(given: Given, opening: Pick<Opening, "function" | "args">): () => unknown {
    const { name, wasm } = given;
    const args = this.resolve(opening.args) as Fields;
    if (opening.function === CONSTRUCTOR)
      return () => create(this.chain, name, this.hashes.get(name) as Buffer, wasm.spec, args);
    const client = this.clientOf(given);
    return (): unknown => client[opening.function]?.(args);
  }
}
