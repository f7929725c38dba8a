// Makes an attack of several moves within a probe, and keeps them, so that an exploit can play it again.
import { SECONDS_PER_LEDGER } from "../../../core/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import type { CallArguments } from "../../arguments.js";
import { inTurn, payingTogether, waiting } from "../exploits/parts.js";
import type { ExploitPlan } from "../exploits/script.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { leave, type LeavingMove, type LeavingOptions } from "../model/leaving.js";

export type OwnCall = ProbeCall & { readonly sender: string };
export type IsWanted = (call: ExecutedCall) => boolean;

/** Each halves the range in which the largest amount lies. */
const BISECTIONS = 12;

/** What an attack came to. It is plain data and functions, so a probe can return it. */
export interface AttackResult {
  /** The attacker's net change in each token. */
  readonly net: readonly Flow[];
  /** All its moves. */
  readonly plan: ExploitPlan;
  /** The same, with the demand that the attacker ends with more of this token. */
  readonly planGaining: (token: string) => ExploitPlan;
}

/** The largest gain of one who lost nothing. */
export const profitIn = ({ net }: AttackResult): Flow | undefined =>
  net.some(({ change }) => change < 0n)
    ? undefined
    : net.toSorted((left, right) => (left.change > right.change ? -1 : 1))[0];

export const changeOf = ({ net }: AttackResult, token: string): bigint =>
  net.find((flow) => flow.token === token)?.change ?? 0n;

export class Attack {
  private readonly moves: ExploitPlan[] = [];
  private readonly funding: ExploitPlan[];
  private readonly opening: ReadonlyMap<string, bigint>;
  /** The mocks that act for the attacker, with their first balances. What they gain and pay is the attacker's. */
  private readonly accomplices = new Map<string, ReadonlyMap<string, bigint>>();

  /** @param funder Hands the attacker all their `tokens`, which count as no gain. */
  constructor(
    readonly checked: CheckedContract,
    readonly attacker: string,
    funder?: string,
    tokens: readonly string[] = [],
  ) {
    if (funder !== undefined) this.fund(funder, attacker, tokens);
    this.funding = this.moves.splice(0);
    this.opening = this.balancesOf(attacker);
  }

  private balancesOf(holder: string): Map<string, bigint> {
    return new Map([...this.checked.tokens.keys()].map((token) => [token, this.checked.balanceOf(token, holder)]));
  }

  /** The tokens that the attacker began with. */
  private get funds(): string[] {
    return [...this.opening].flatMap(([token, held]) => (held > 0n ? [token] : []));
  }

  /** What the attacker has gained of a token so far. */
  netOf(token: string): bigint {
    return [[this.attacker, this.opening] as const, ...this.accomplices]
      .map(([holder, opening]) => this.checked.balanceOf(token, holder) - (opening.get(token) ?? 0n))
      .reduce((total, change) => total + change);
  }

  result(): AttackResult {
    const { checked, attacker: holder } = this;
    const funding = inTurn(...this.funding);
    const moves = inTurn(...this.moves);
    const holders = [holder, ...this.accomplices.keys()];
    const net = [...this.opening.keys()].map((token) => ({ token, holder, change: this.netOf(token) }));
    return {
      net: net.filter(({ change }) => change !== 0n),
      plan: inTurn(funding, moves),
      planGaining: (token) => inTurn(funding, payingTogether(checked, token, holders, moves)),
    };
  }

  /** Keeps the call if it is wanted and needs no signature but its sender's and the accomplices'. */
  call(trial: OwnCall, isWanted: IsWanted = () => true): ExecutedCall | undefined {
    const allowed = [trial.sender, ...this.accomplices.keys()];
    const isAlone = ({ signers }: ExecutedCall): boolean => signers.every((signer) => allowed.includes(signer));
    const { kept } = this.checked.try(trial, (made) => isAlone(made) && isWanted(made));
    if (kept) this.moves.push((script) => script.call(trial, { signers: allowed }));
    return kept;
  }

  /** Tells a mock what to do, which makes it an accomplice. */
  instruct(mock: string, name: string, args: CallArguments): void {
    const { port } = this.checked;
    const contract = port.contractAt(mock);
    const give = (): boolean => contract !== undefined && !port.read({ contract, function: name, args }).error;
    if (!this.accomplices.has(mock)) this.accomplices.set(mock, this.balancesOf(mock));
    if (give()) this.moves.push((script) => script.arrange(give));
  }

  /** For a call that others than the attacker agree to, as voters do. */
  callWithConsent(trial: ProbeCall, isWanted: IsWanted = () => true): ExecutedCall | undefined {
    const { kept } = this.checked.try(trial, isWanted);
    if (kept) this.moves.push((script) => script.call(trial));
    return kept;
  }

  /** Makes the call with about the largest amount, up to `most`, for which it is wanted. */
  callLargest(callOf: (amount: bigint) => OwnCall, most: bigint, isWanted: IsWanted): ExecutedCall | undefined {
    const whole = this.call(callOf(most), isWanted);
    if (whole) return whole;
    let accepted = 0n;
    let refused = most;
    for (let nth = 0; nth < BISECTIONS; nth++) {
      const middle = (accepted + refused) / 2n;
      if (this.wouldMake(() => this.call(callOf(middle), isWanted) !== undefined)) accepted = middle;
      else refused = middle;
    }
    return accepted > 0n ? this.call(callOf(accepted), isWanted) : undefined;
  }

  wait(ledgers: number): void {
    this.checked.port.stage.chain.advance({ ledgers, seconds: ledgers * SECONDS_PER_LEDGER });
    this.moves.push(waiting(ledgers));
  }

  /** Hands over all that one holder has of these tokens. */
  fund(from: string, to: string, tokens: readonly string[]): void {
    const { address } = this.checked;
    const isForPaying = to !== address;
    if (isForPaying) this.checked.handOverFunds(from, to, tokens);
    else for (const token of tokens) this.checked.transferAll(from, to, token);
    const funding = { from, tokens: [...tokens], spender: isForPaying ? address : undefined };
    this.moves.push((script) => script.fund(funding, to));
  }

  /** By the token's own transfer. */
  send(token: string, from: string, to: string, amount: bigint): boolean {
    const isSent = this.checked.tokens.get(token)?.transfer(from, to, amount) ?? false;
    if (isSent) this.moves.push((script) => script.send(token, from, to, amount));
    return isSent;
  }

  /** The moves by which the attacker could now take out all that they can. */
  wayOut(options?: LeavingOptions): readonly LeavingMove[] {
    const { checked, attacker } = this;
    return checked.probe(() => {
      // Funds that are another pool's shares would send the search there.
      for (const token of this.funds) checked.transferAll(attacker, checked.people.newcomer(2), token);
      return leave(this, attacker, options).moves;
    });
  }

  /**
   * Takes a way out, and tells whether any call worked. The attacker keeps the tokens that they were funded with, which
   * may be another pool's shares.
   * @param revisions The arguments to try for each call, in place of those that were found.
   */
  leave(wayOut = this.wayOut(), revisions = (args: CallArguments): CallArguments[] => [args]): boolean {
    const { attacker: sender, funds } = this;
    let hasLeft = false;
    for (const move of wayOut) {
      const earlier = funds.map((token) => this.netOf(token));
      const keepsFunds = (): boolean => funds.every((token, at) => this.netOf(token) >= (earlier[at] ?? 0n));
      if (move.kind === "wait") this.wait(move.ledgers);
      else if (revisions(move.call.args).some((args) => this.call({ ...move.call, args, sender }, keepsFunds)))
        hasLeft = true;
    }
    return hasLeft;
  }

  /** Runs `moves`, and then undoes them. What it gives must be plain data. */
  wouldMake<T>(moves: () => T): T {
    const count = this.moves.length;
    try {
      return this.checked.probe(moves);
    } finally {
      this.moves.length = count;
    }
  }
}
