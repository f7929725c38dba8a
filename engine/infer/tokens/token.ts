// Reads and moves a token's balances, whatever its standard calls the functions and their parameters.
import type { CallRequest, FunctionForm, WorldPort } from "../../contract/index.js";
import { addressOf, identityOf, type Participant } from "../../core/chain/participant.js";
import { SuiteError } from "../../core/errors.js";
import { spell } from "../../core/values/spell.js";
import { isWhole } from "../state/index.js";
import { argumentsInOrder, type TokenFunctions, tokenFunctionsOf, type TokenRole } from "./standard.js";

export class Token {
  readonly address: string;
  readonly functions: TokenFunctions;

  constructor(
    private readonly port: WorldPort,
    readonly contract: Participant,
  ) {
    this.address = addressOf(contract);
    this.functions = tokenFunctionsOf(port.interfaceOf(contract));
  }

  /** Takes the arguments in order. It gives undefined if there is no such function, or the call is refused. */
  read(role: TokenRole, ...values: readonly unknown[]): unknown {
    const called = this.functions[role];
    const request = called && this.request(called, values);
    // A number that a call happened to name may be too great for an id.
    const fits = request && (values.every((value) => typeof value === "string") || this.port.fits(request));
    return fits ? this.port.stage.reading(() => this.port.read(request)).value : undefined;
  }

  /** A token may refuse, or give nothing, for an address that has never held any. That counts as zero. */
  balanceOf(holder: string): bigint {
    const value = this.read("balance", holder);
    if (value === undefined || isWhole(value)) return BigInt(value ?? 0);
    const called = `${identityOf(this.contract).name}.${this.functions.balance?.name ?? ""}`;
    throw new SuiteError(`${called} returned ${spell(value)}, and the checks can judge only an integer`);
  }

  allowance(owner: string, spender: string): bigint | undefined {
    const value = this.read("allowance", owner, spender);
    return isWhole(value) ? BigInt(value) : undefined;
  }

  /** For a probe or set-up, in which everyone signs. It says whether the token agreed. */
  transfer(from: string, to: string, amount: bigint): boolean {
    return this.send("transfer", from, this.port.hasSender ? [to, amount] : [from, to, amount]);
  }

  /** As `transfer`. Where an allowance has an end, that is `lastLedger`. */
  approve(owner: string, spender: string, amount: bigint, lastLedger: number): boolean {
    return this.send("approve", owner, this.port.hasSender ? [spender, amount] : [owner, spender, amount, lastLedger]);
  }

  /** As `transfer`, on a chain where the token's admin signs with everyone else. */
  mint(to: string, amount: bigint): boolean {
    return this.send("mint", to, [to, amount]);
  }

  private send(role: TokenRole, sender: string, values: readonly unknown[]): boolean {
    const called = this.functions[role];
    const request = called && { ...this.request(called, values), sender };
    return request !== undefined && this.port.fits(request) && this.port.read(request).ok;
  }

  private request(called: FunctionForm, values: readonly unknown[]): CallRequest {
    return { contract: this.contract, function: called.name, args: argumentsInOrder(called, values) };
  }
}
