// Works out a contract's set-up by trying it. No seed comes into it, so a repro of a bare Wasm needs none.
import type { ChainCall } from "../call-types.js";
import type { Frame } from "../../../core/chain/call.js";
import { type Participant } from "../../../core/chain/participant.js";
import type { Asset } from "../asset.js";
import type { Address } from "../client.js";
import { GENESIS } from "../network.js";
import { callerOf, isAsset, mayBeAsset } from "./caller.js";
import { isToken, mintOf, SEP41 } from "../sep41.js";
import { answersFor } from "./answers.js";
import {
  ALLOWANCE,
  ALLOWANCE_LEDGERS,
  type Blueprint,
  type Deployment,
  FUNDS,
  type Given,
  isDeployed,
  Named,
  type Opening,
  USERS,
} from "./blueprint.js";
import { Casting } from "./casting.js";
import { aritiesOf, framesOf, wasAnswered } from "./lacks.js";
import { adviceFor } from "./obstacle.js";
import { Opener, openingsOf } from "./openings.js";
import { rehearse, type Trial } from "./rehearsal.js";
import { learnUsage } from "./usage.js";
import { Workshop } from "./workshop.js";

/** Each starts set-up again. */
const MOST_DISCOVERIES = 24;

class Learner {
  private readonly target: Given;
  private readonly workshop: Workshop;
  private readonly casting: Casting;
  private readonly openers = new Map<Given, Opener[]>();
  private readonly searched = new Set<Opener>();
  private order: Given[];
  private deployments: Deployment[] = [];
  private readonly moved = new Set<string>();
  /** Functions that blank code was given in vain. */
  private readonly unanswered = new Set<string>();
  private needsAllowances = false;
  private discoveries = 0;
  private isFinal = false;

  constructor(private readonly given: readonly [Given, ...Given[]]) {
    this.target = given[0];
    this.workshop = new Workshop(given);
    this.casting = new Casting(given);
    this.order = [...given.slice(1), this.target];
    for (const it of given) {
      const others = given.filter((other) => other !== it);
      this.openers.set(
        it,
        openingsOf(it).map((entry) => new Opener(it, entry, others, this.casting)),
      );
    }
  }

  learn(): Blueprint {
    const { casting, target } = this;
    this.castEveryone();
    // Functions that take two tokens need two.
    const takesTwo = target.wasm.spec.callable.some(
      ({ inputs }) => inputs.filter((it) => it !== callerOf(inputs) && (isAsset(it) || mayBeAsset(it))).length > 1,
    );
    while (takesTwo && casting.tokens.length < 2) casting.addToken();
    while (this.discovers()) this.discoveries++;
    casting.settle();
    this.discoveries = MOST_DISCOVERIES;
    this.searched.clear();
    this.isFinal = true;
    this.build();
    const { roles, standIns, tokens, minters } = casting;
    const { needsAllowances } = this;
    const blueprint = {
      target,
      roles,
      standIns,
      blank: Object.fromEntries(this.workshop.blanks),
      deployments: this.deployments,
      needsAllowances,
    };
    return {
      ...blueprint,
      tokens: tokens.map((name) => ({ name, minter: minters.get(name) })),
      usage: learnUsage(this.workshop, this.given, this.trials(), roles),
    };
  }

  private castEveryone(): void {
    for (const opener of [...this.openers.values()].flat()) opener.opening();
  }

  /**
   * Sets everything up afresh. It stops at a call that shows something to be missing, and gives that.
   * @param until An opening to stop at and give however it ends, with its arguments as they stand.
   */
  private build(until?: Trial): Trial | undefined {
    const { workshop, casting } = this;
    this.castEveryone();
    workshop.reset(casting.everyone, casting.tokens);
    for (const [name, answers] of casting.standIns) workshop.standIn(name, answers);
    for (const [token, minter] of casting.minters)
      workshop.inSetUp(() => this.find<Asset>("token", token).set_admin({ new_admin: this.find("contract", minter) }));
    if (this.needsAllowances) this.approveAll();
    this.deployments = [];
    for (const given of this.order) {
      const openings: Opening[] = [];
      for (const opener of this.openers.get(given) ?? []) {
        const cast = this.castSize;
        const isLast = until?.given === given && until.call.function === opener.opening().function;
        if (!this.searched.has(opener) && !isLast) opener.search(workshop, (call) => this.isTelling(call));
        // A dial may have brought in an address that is not there yet.
        if (this.castSize !== cast) return this.build(until);
        const opening = opener.opening();
        const call = workshop.open(given, opening);
        if (isLast || this.isTelling(call)) return { given, call, redo: () => call };
        this.searched.add(opener);
        const advice = call.error && this.isFinal ? adviceFor(workshop, opener, call) : undefined;
        openings.push({ ...opening, refusal: call.error?.message, advice });
        if (call.error) break;
      }
      this.deployments.push({ ...given, openings });
      if (given !== this.target && openings.every(({ refusal }) => refusal === undefined)) this.fund(given);
    }
    return undefined;
  }

  private approveAll(): void {
    const terms = {
      spender: this.find("contract", this.target.name),
      amount: ALLOWANCE,
      expiration_ledger: GENESIS.ledger + ALLOWANCE_LEDGERS,
    };
    for (const token of this.casting.tokens) {
      for (const name of this.casting.everyone)
        this.workshop.inSetUp(() =>
          this.find<Asset>("token", token).approve({ from: this.find("actor", name), ...terms }),
        );
    }
  }

  private lacksAllowance({ error }: ChainCall): boolean {
    return !this.needsAllowances && error?.name === "AllowanceError" && this.casting.tokens.includes(error.contract);
  }

  private isTelling(call: ChainCall): boolean {
    if (this.discoveries >= MOST_DISCOVERIES) return false;
    return this.lackIn(call) !== undefined || this.lacksAllowance(call) || this.lackInBlank(call) !== undefined;
  }

  private get castSize(): number {
    const { everyone, tokens, standIns } = this.casting;
    return everyone.length + tokens.length + standIns.size;
  }

  private fund(given: Given): void {
    const mint = mintOf(given.wasm.spec);
    const client = this.workshop.clientOf(given);
    if (mint) {
      for (const name of this.casting.everyone)
        this.workshop.observe(() => client.mint?.(mint?.(this.find("actor", name), FUNDS)));
    }
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the kind decides the type
  private find<T = Address>(kind: Named["kind"], name: string): T {
    return this.workshop.resolve(new Named(kind, name)) as T;
  }

  /** The function that a call wanted of a stand-in which lacks it. */
  private lackIn({ error, tree }: ChainCall): { standIn: string; frame: Frame } | undefined {
    if (!error || this.discoveries >= MOST_DISCOVERIES) return undefined;
    for (const [standIn, answers] of this.casting.standIns) {
      const address = this.find("stand-in", standIn);
      const frame = framesOf(tree).find((it) => it.contract === address && !Object.hasOwn(answers, it.function));
      if (frame && /^(?!__)\w{1,32}$/.test(frame.function)) return { standIn, frame };
    }
    return undefined;
  }

  private trials(): ReturnType<typeof rehearse> {
    const { casting } = this;
    const deployed = this.deployments.filter(isDeployed);
    const tokens = [
      ...casting.tokens.map((name) => this.find<Participant>("token", name)),
      ...deployed
        .filter((it) => it.name !== this.target.name && isToken(it.wasm.spec))
        .map((it) => this.workshop.clientOf(it)),
    ];
    const contracts = [...deployed.map(({ name }) => name), ...casting.standIns.keys()].map((name) =>
      this.find("contract", name),
    );
    const actors = casting.everyone.map((name) => this.find("actor", name));
    const hashes = this.given.map(({ name }) => this.find<Buffer>("hash", name));
    return rehearse(
      this.workshop,
      deployed,
      { actors, tokens, contracts, hashes },
      USERS.map((name) => this.find("actor", name)),
    );
  }

  /** Says whether to go on. Once a trial has been made again, on a new set-up, the trials after it cannot follow. */
  private discovers(): boolean {
    if (this.discoveries >= MOST_DISCOVERIES) return false;
    const stuck = this.build();
    if (stuck) {
      const redo = (): ChainCall | undefined => this.build(stuck)?.call;
      return this.supply(stuck, redo) || this.fillsBlank(stuck, redo);
    }
    if (this.reorders()) return true;
    for (const [trial, past] of this.trials()) {
      const redo = (): ChainCall => {
        this.build();
        for (const earlier of past) earlier.redo();
        return trial.redo();
      };
      if (this.supply(trial, redo) || this.fillsBlank(trial, redo) || this.appointsMinter(trial)) return true;
    }
    return false;
  }

  /** A contract whose set-up failed may need one that came after it. Each is put last once. */
  private reorders(): boolean {
    const failed = this.deployments
      .slice(0, -1)
      .find(({ openings }) => openings.some(({ refusal }) => refusal !== undefined));
    const given = this.order.find(({ name }) => name === failed?.name && !this.moved.has(name));
    if (!given) return false;
    this.moved.add(given.name);
    this.order = [...this.order.filter((it) => it !== given), given];
    for (const opener of this.openers.get(given) ?? []) this.searched.delete(opener);
    return true;
  }

  /** @param redo Sets up again and repeats the call. It gives nothing if set-up no longer stops there. */
  private supply({ given, call }: Trial, redo: () => ChainCall | undefined): boolean {
    const { casting } = this;
    const lack = this.lackIn(call);
    if (this.lacksAllowance(call)) return (this.needsAllowances = true);
    if (!lack) return false;
    const { standIn, frame } = lack;
    const known = casting.standIns.get(standIn) ?? {};
    const real = this.given.find((it) => it.name !== given.name && it.wasm.spec.functions.has(frame.function));
    const isOfToken =
      (Object.hasOwn(SEP41, frame.function) && frame.function !== "decimals") || frame.function === "mint";
    if (isOfToken || (real && frame.function !== "decimals")) {
      casting.recast(standIn, isOfToken ? casting.addToken() : new Named("contract", real?.name ?? ""));
      return true;
    }
    let [arity = 1] = aritiesOf(frame);
    const answer = (returns: unknown): void =>
      void casting.standIns.set(standIn, { ...known, [frame.function]: { arity, returns } });
    const candidates = answersFor(frame.function, given.wasm.spec, new Named("token", casting.tokens[0] ?? ""));
    answer(undefined);
    const first = arity === 1 ? undefined : redo();
    if (first && !wasAnswered(frame, first.tree)) arity = 1;
    // An answer of the wrong type traps its caller at once, so the best is the one after which most is done.
    let best = candidates[0];
    let furthest = 0;
    for (const candidate of candidates) {
      answer(candidate);
      const result = redo();
      if (result?.error?.kind !== "panic" || this.lackIn(result)) return true;
      const instructions = result.resources?.instructions ?? 0;
      if (instructions > furthest * 1.1) {
        best = candidate;
        furthest = instructions;
      }
    }
    answer(best);
    return true;
  }

  /** A contract that the call itself made from blank code has no name, and none of the functions asked of it. */
  private lackInBlank({ error, tree }: ChainCall): Frame | undefined {
    const { blanks, chain } = this.workshop;
    const isLacking = ({ contract, function: name, error }: Frame): boolean =>
      error !== undefined &&
      !chain.directory.names.has(contract) &&
      /^\w{1,32}$/.test(name) &&
      [...blanks.values()].some((blank) => !Object.hasOwn(blank, name)) &&
      !this.unanswered.has(name);
    return error && framesOf(tree).find(isLacking);
  }

  private fillsBlank({ call }: Trial, redo: () => ChainCall | undefined): boolean {
    const { blanks } = this.workshop;
    const frame = this.lackInBlank(call);
    if (!frame) return false;
    // A contract that was undone no longer shows which code it had.
    for (const [name, blank] of [...blanks].filter(([, it]) => !Object.hasOwn(it, frame.function))) {
      for (const arity of aritiesOf(frame)) {
        blanks.set(name, { ...blank, [frame.function]: arity });
        if (wasAnswered(frame, redo()?.tree ?? [])) return true;
      }
      blanks.set(name, blank);
    }
    this.unanswered.add(frame.function);
    return true;
  }

  /** Only a token's admin can mint it, so a contract that asked for the issuer's signature should be that. */
  private appointsMinter({ given, call }: Trial): boolean {
    const { casting, workshop } = this;
    const signers = call.auth.map(({ signer }) => workshop.chain.nameOf(signer));
    const token = casting.tokens.find((name) => signers.includes(`${name} issuer`) && !casting.minters.has(name));
    if (token !== undefined) casting.minters.set(token, given.name);
    return token !== undefined;
  }
}

/** @param given The target first. */
export const learn = (given: readonly [Given, ...Given[]]): Blueprint => new Learner(given).learn();
