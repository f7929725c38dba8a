import type { Authorization, Call, ChainCall, ChainTypes, ContractEvent, StorageChange } from "../chain/call.js";
import type { Now } from "../chain/chain.js";
import type { CallError } from "../errors.js";
import type { Gap } from "../time/gap.js";
import type { Participant } from "../chain/participant.js";
import { deepCopy, type Fields } from "../values/plain-data.js";

export type Outcome =
  | { readonly kind: "success"; readonly value: unknown; readonly error?: undefined }
  | { readonly kind: CallError["kind"]; readonly value?: undefined; readonly error: CallError }
  | {
      readonly kind: "handler_error";
      readonly value?: undefined;
      readonly error?: undefined;
      readonly thrown: unknown;
      /** Which function threw, if it was not `call`. */
      readonly part?: "when" | "args" | "signers";
    }
  | { readonly kind: "no_call"; readonly value?: undefined; readonly error?: undefined };

/** A step that has run, as an invariant sees it. */
export interface LoggedStep<Types extends ChainTypes = ChainTypes> extends Now {
  readonly index: number;
  readonly handler: string;
  readonly actor: Participant;
  /** The actor, its handler's `signers`, and then whoever signed the entries that it handed in. */
  readonly signers: readonly (Participant | string)[];
  readonly args: Fields;
  readonly gap: Gap;
  readonly outcome: Outcome;
  /** Every call that the handler made, refused ones too. */
  readonly calls: readonly Call<Types>[];
  /** These three hold only what took effect. */
  readonly events: readonly ContractEvent[];
  readonly auth: readonly Authorization[];
  readonly storage: readonly StorageChange<Types>[];
}

export const tookEffect = (call: Call): boolean => !call.error && !call.rolledBack;

/** The call whose failure a step ended in. */
export const failedCallOf = ({ outcome, calls }: StepRecord): ChainCall | undefined =>
  outcome.error && calls.find(({ error }) => error === outcome.error);

export const trappedCallOf = (record: StepRecord): ChainCall | undefined =>
  record.outcome.error?.kind === "panic" ? failedCallOf(record) : undefined;

export class StepRecord implements LoggedStep {
  readonly ledger: number;
  readonly timestamp: bigint;

  constructor(
    readonly index: number,
    readonly handler: string,
    readonly actor: Participant,
    readonly signers: readonly (Participant | string)[],
    private readonly drawn: Fields,
    readonly gap: Gap,
    now: Now,
    readonly outcome: Outcome,
    readonly calls: readonly ChainCall[],
  ) {
    this.ledger = now.ledger;
    this.timestamp = now.timestamp;
  }

  /** A copy, since shrinking will play the same values again. */
  get args(): Fields {
    return deepCopy(this.drawn);
  }

  get events(): ContractEvent[] {
    return this.calls.filter(tookEffect).flatMap((call) => call.events);
  }

  get auth(): Authorization[] {
    return this.calls.filter(tookEffect).flatMap((call) => call.auth);
  }

  get storage(): StorageChange[] {
    return this.calls.filter(tookEffect).flatMap((call) => call.storage);
  }
}
