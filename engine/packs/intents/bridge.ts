// The contract that is tested, and those who use it. All that the pack knows of the chain is its port.
import {
  type CallRequest,
  type ContractInterface,
  NO_OPERANDS,
  type FunctionFacts,
  type Operands,
  type WorldPort,
} from "../../contract/index.js";
import { addressOf, type Gap, type Participant } from "../../core/index.js";

/** The rival is a second solver, whom set-up gives no part. */
export type OrderParty = "depositor" | "solver" | "recipient" | "rival";

export interface BridgeUnderTest {
  readonly port: WorldPort;
  readonly contract: Participant;
  /** Its functions have the names that `methods` explains. */
  readonly shape: ContractInterface;
  /** What the port calls each function. */
  readonly methods: ReadonlyMap<string, string>;
  /** What the source shows of each function. It is empty where there is none. */
  readonly source: ReadonlyMap<string, FunctionFacts>;
  /** Why the contract could not be set up. No call is then tried. */
  readonly obstacle: string | undefined;
  readonly tokens: readonly Participant[];
  readonly parties: Readonly<Record<OrderParty, Participant>>;
  readonly admins: readonly Participant[];
}

/** The addresses of all who have a part, and are no contract of the bridge's. */
export const peopleOf = ({ parties, admins }: BridgeUnderTest): string[] =>
  [...Object.values(parties), ...admins].map(addressOf);

export const NO_WAIT: Gap = { ledgers: 0, seconds: 0 };

/** Lets time pass and runs code whose calls everyone signs. Then it undoes both. */
export function inProbe<T>({ port }: BridgeUnderTest, wait: Gap, code: () => T): T {
  // A probe copies what it returns, and a result here is known by its identity.
  let result: T | undefined;
  port.stage.quietProbe(undefined, wait, () => {
    result = code();
  });
  return result as T;
}

/** What the call would compare and verify. Nothing changes. A chain that cannot see into its contracts shows none. */
export function operandsOf({ port }: BridgeUnderTest, request: CallRequest): Operands {
  return port.operandsOf?.(() => port.read(request)) ?? NO_OPERANDS;
}
