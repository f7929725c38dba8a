// The contract that is checked, with the people and tokens around it.
import {
  addressOf,
  attempt,
  type CallError,
  callsMadeBy,
  type Contract,
  errorsOf,
  fitsFunction,
  type FunctionSignature,
  functionsOf,
  nameOf,
  type Participant,
  Refusal,
  spell,
  SuiteError,
  type World,
} from "../../../chains/soroban/index.js";
import { type Slot, slotsOf } from "./edits.js";
import { type Flow, flowsInEvents, Move, netted } from "./move.js";
import type { Cast } from "./options.js";
import { addressesIn, type Args, isWhole, withStrkeys } from "./values.js";

export type Balances = readonly Flow[];

/** A snapshot may have a record for each of a million users, and has few settings. */
const MOST_LOADED = 64;

const UNWANTED = new Refusal({
  kind: "contract_error",
  contract: "",
  function: "",
  code: undefined,
  name: "",
  message: "",
});

/** Calls a function with its arguments in order, since SEP-41 does not fix their names. */
export function callInOrder(contract: Participant, name: string, ...values: readonly unknown[]): unknown {
  const inputs = functionsOf(contract).find((it) => it.name === name)?.inputs ?? [];
  return (contract as Contract)[name]?.(Object.fromEntries(inputs.map((input, at) => [input.name, values[at]])));
}

export class Subject {
  readonly address: string;
  /** Without any that runs out of budget from the start, as trying that takes seconds and shows nothing. */
  readonly functions: readonly FunctionSignature[];
  readonly admins: readonly string[];
  /** The admins too. */
  readonly people: readonly string[];
  /** Without the contract's own, whose balances are among its records. */
  readonly tokens: ReadonlyMap<string, Participant>;
  /** Whether it has errors to refuse with. A trap in one that has none may be its way to refuse. */
  readonly declaresErrors: boolean;
  /** What set-up left in its storage, by path. */
  readonly settings: ReadonlyMap<string, unknown>;
  private readonly assets: ReadonlySet<string>;
  private readonly newcomers: string[] = [];
  private readonly personhood = new Map<string, boolean>();

  constructor(
    readonly world: World,
    readonly contract: Contract,
    { admins, actors, tokens }: Cast,
  ) {
    const exhausts = (name: string): boolean =>
      world.probe(
        { signers: "everyone", quiet: true },
        () => attempt((): unknown => contract[name]?.()).error?.kind === "over_limit",
      );
    this.address = addressOf(contract);
    this.functions = functionsOf(contract).filter(({ name, inputs }) => inputs.length > 0 || !exhausts(name));
    this.admins = admins.map(addressOf);
    this.people = [...new Set([...admins, ...actors].map(addressOf))];
    this.tokens = new Map(tokens.filter((it) => addressOf(it) !== this.address).map((it) => [addressOf(it), it]));
    this.assets = new Set([...this.tokens.keys()].filter((token) => world.wasmHash(token) === undefined));
    this.declaresErrors = errorsOf(contract).length > 0;
    this.settings = new Map(this.slots().map(({ path, value }) => [path, value]));
    // Those that messages mention get their names in set-up.
    for (const nth of [0, 1]) this.newcomer(nth);
  }

  get hasWasmTokens(): boolean {
    return this.assets.size < this.tokens.size;
  }

  /** An address that no step has ever used. */
  newcomer(nth: number): string {
    const address = (this.newcomers[nth] ??= this.world.address(nth === 0 ? "newcomer" : `newcomer_${nth + 1}`));
    this.personhood.set(address, true);
    return address;
  }

  /** An account, an actor or a newcomer. */
  readonly isPerson = (address: string): boolean =>
    address.startsWith("G") || this.people.includes(address) || this.personhood.has(address);

  /** The people whose record a slot is part of. */
  holdersOf({ about }: Slot): string[] {
    return [...new Set(about.filter(this.isPerson))];
  }

  /** Whether it is a total or a setting, and nobody's own. The admins are named beside many of those. */
  isPooled(slot: Slot): boolean {
    return (
      (!slot.isNumbered || (slot.about.length === 0 && this.settings.has(slot.path))) &&
      !slot.path.split(/[/ ]/).some((part) => part.length === 56 && this.isPerson(part)) &&
      this.holdersOf(slot).every((it) => this.admins.includes(it))
    );
  }

  slots(): (Slot & { readonly value: unknown })[] {
    const entries = this.world
      .entries({ contract: this.address, loaded: MOST_LOADED })
      .filter((it) => !it.isTtlKnown || it.status !== "lapsed");
    return entries.flatMap((entry) => [...slotsOf(entry, entry.value).values()]);
  }

  balanceOf(token: string, holder: string): bigint {
    const { value } = attempt(() => callInOrder(this.tokens.get(token) ?? this.contract, "balance", holder));
    // A token may refuse, or give None, for an address that has never held any.
    if (value === undefined || isWhole(value)) return BigInt(value ?? 0);
    throw new SuiteError(`${nameOf(token)}.balance returned ${spell(value)}, and the checks can judge only an integer`);
  }

  /** Those that no event can be trusted to tell of. */
  balances(args: Args): Balances {
    const tokens = [...this.tokens.keys()].filter((token) => !this.assets.has(token));
    const holders =
      tokens.length > 0 ? [...new Set([this.address, ...this.people, ...addressesIn(withStrkeys(args))])] : [];
    return tokens.flatMap((token) =>
      holders.map((holder) => ({ token, holder, change: this.balanceOf(token, holder) })),
    );
  }

  /** For a call that has just been made. */
  moveOf(call: Move["call"], before: Balances): Move {
    const read = before.map(({ token, holder, change }) => ({
      token,
      holder,
      change: this.balanceOf(token, holder) - change,
    }));
    return new Move(call, netted([...flowsInEvents(call, this.assets), ...read]), this.isPerson);
  }

  /** Makes a call within a probe. It is undone unless it is wanted. Arguments that do not fit give nothing. */
  try(name: string, args: Args, isWanted: (move: Move) => boolean = () => true): { move?: Move; error?: CallError } {
    if (!fitsFunction(this.contract, name, args)) return {};
    let result: { move?: Move; error?: CallError } = {};
    attempt(() => {
      const before = this.balances(args);
      const [call] = callsMadeBy((): unknown => this.contract[name]?.(args));
      if (!call || call.error) {
        result = { error: call?.error };
        return;
      }
      const move = this.moveOf(call, before);
      if (!isWanted(move)) throw UNWANTED;
      result = { move };
    });
    return result;
  }

  /** As `try`, for a call that needs no signature but these. */
  tryAs(signers: readonly string[], name: string, args: Args, isWanted?: (move: Move) => boolean): Move | undefined {
    return this.try(
      name,
      args,
      (move) => move.signers.every((it) => signers.includes(it)) && (isWanted?.(move) ?? true),
    ).move;
  }

  /** Within a probe, hands over all that one holder has of a token. */
  give(from: string, to: string, token: string): void {
    const amount = this.balanceOf(token, from);
    attempt(() => callInOrder(this.tokens.get(token) as Participant, "transfer", from, to, amount));
  }

  /** Within a probe, lets another pay the contract as one holder could. */
  lend(from: string, to: string, tokens: Iterable<string>): void {
    for (const token of new Set(tokens)) {
      const client = this.tokens.get(token) as Participant;
      const until = this.world.now.ledger;
      this.give(from, to, token);
      // The holder may have been paying through an allowance.
      const { value: allowed } = attempt(() => callInOrder(client, "allowance", from, this.address));
      if (allowed) attempt(() => callInOrder(client, "approve", to, this.address, allowed, until));
    }
  }

  amountText({ token, change }: Pick<Flow, "token" | "change">): string {
    const units = change < 0n ? -change : change;
    return `${units.toLocaleString("en-US")} ${units === 1n ? "unit" : "units"} of ${nameOf(token)}`;
  }
}
