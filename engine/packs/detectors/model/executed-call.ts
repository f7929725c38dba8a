// One call that succeeded, as the rules see it: who signed, what it stored, and which tokens it moved.
import type { Effects, EntryWrite } from "../../../contract/index.js";
import { nameOf } from "../../../core/index.js";
import { changesIn, type SlotChange } from "../../../infer/state/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { type CallArguments, type ScalarArgument, scalarsOf, withBaseAddresses } from "../../arguments.js";
import type { CheckedContract } from "./checked-contract.js";

export class ExecutedCall {
  readonly function: string;
  /** Each address is its base address, as text. */
  readonly args: CallArguments;
  readonly signers: readonly string[];
  /** What people gained, and what they lost. */
  readonly receipts: readonly Flow[];
  readonly payments: readonly Flow[];
  private knownChanges: SlotChange[] | undefined;
  private knownAddresses: string[] | undefined;
  private knownScalars: ScalarArgument[] | undefined;

  constructor(
    private readonly checked: CheckedContract,
    readonly effects: Effects,
    readonly flows: readonly Flow[],
  ) {
    const { isPerson } = checked.people;
    this.function = effects.function;
    this.args = withBaseAddresses(effects.args, checked.port.addresses);
    this.signers = effects.authorizers;
    this.receipts = flows.filter(({ holder, change }) => change > 0n && isPerson(holder));
    this.payments = flows.filter(({ holder, change }) => change < 0n && isPerson(holder));
  }

  /** Its writes to any checked contract. Those of the tokens that it deals in are left to `flows`. */
  get writes(): EntryWrite[] {
    const { contracts, tokens } = this.checked;
    return this.effects.writes.filter(({ contract }) => contracts.has(contract) && !tokens.has(contract));
  }

  /** What those writes changed. */
  get changes(): readonly SlotChange[] {
    return (this.knownChanges ??= this.changesOf(this.writes));
  }

  /** Those in the contract that was called. */
  get ownChanges(): SlotChange[] {
    return this.changes.filter(({ write }) => write.contract === this.checked.address);
  }

  /** What it changed in contracts that are neither checked nor tokens. That can excuse a call, and never accuses it. */
  get uncheckedChanges(): SlotChange[] {
    const { contracts, tokens } = this.checked;
    return this.changesOf(
      this.effects.writes.filter(({ contract }) => !contracts.has(contract) && !tokens.has(contract)),
    );
  }

  get scalars(): readonly ScalarArgument[] {
    return (this.knownScalars ??= scalarsOf(this.args));
  }

  /** The same text for calls that changed like records and balances in like directions, whoever's and by however much. */
  get kind(): string {
    const direction = (before: unknown, after: unknown, delta: bigint): string =>
      before === undefined ? "new" : after === undefined || after === 0n ? "gone" : String(Math.sign(Number(delta)));
    const changes = this.changes.map(
      ({ slot, before, after, delta }) => `${slot.name} ${direction(before, after, delta)}`,
    );
    const flows = this.flows.map(
      ({ token, holder, change }) => `${token} ${this.signers.includes(holder)} ${change > 0n}`,
    );
    return `${this.function} ${[...new Set([...changes, ...flows])].sort().join()}`;
  }

  /** The addresses among its arguments. */
  get addresses(): readonly string[] {
    return (this.knownAddresses ??= this.scalars
      .map(({ value }) => value)
      .filter(this.checked.port.addresses.isAddress));
  }

  /** The people whom it paid. */
  get payees(): string[] {
    return this.receipts.map(({ holder }) => holder);
  }

  /** A mock gives money away as no user would. */
  get isPaidByMock(): boolean {
    return this.flows.some(({ holder, change }) => change < 0n && this.checked.port.mockAt?.(holder) !== undefined);
  }

  /** By a person, or by a mock that stands in for one. */
  get isPaidFor(): boolean {
    return this.payments.length > 0 || this.isPaidByMock;
  }

  changeFor(holder: string, token: string): bigint {
    return this.flows.find((flow) => flow.holder === holder && flow.token === token)?.change ?? 0n;
  }

  /** Where a change was, for a message. Another contract's slot is given with that contract's name. */
  placeOf({ slot, write }: Pick<SlotChange, "slot" | "write">): string {
    return write.contract === this.checked.address ? slot.text : `${nameOf(write.contract)}.${slot.text}`;
  }

  private changesOf(writes: readonly EntryWrite[]): SlotChange[] {
    return writes.flatMap((write) => changesIn(write, this.checked.port.addresses.isAddress));
  }
}
