// The planted bugs that have no suite, and that the ready-made checks are to find. Summaries are model-labelled.

export interface ProtocolBug {
  /** Names the crate with the bug. The corrected version's Wasm adds `_fixed`. */
  readonly name: string;
  /** The other crates of its protocol. */
  readonly others?: readonly string[];
  readonly summary: string;
  /** The invariant that is to report it. */
  readonly foundBy: string;
  /** For those that `npm test` runs: the cases in which seed 1 finds it, with some to spare. */
  readonly cases?: number;
}

const BROKEN_LAWS: readonly ProtocolBug[] = [];

const MISSING_SIGNATURES: readonly ProtocolBug[] = [];

const BLOCKED_EXITS: readonly ProtocolBug[] = [];

const TAKEN_VALUE: readonly ProtocolBug[] = [];

const BROKEN_STANDARDS: readonly ProtocolBug[] = [
  {
    name: "gauge_board",
    others: ["gauge"],
    summary: "Each token's listing goes in the factory's instance, and anyone can make tokens.",
    foundBy: "growth_is_bounded",
    cases: 2,
  },
  {
    name: "season_pass",
    summary: "A membership is sold at a feed's last price, however old.",
    foundBy: "prices_are_fresh",
    cases: 4,
  },
  {
    name: "seat_map",
    summary: "An item's approval survives its sale, so the seller's agent can take it from the buyer.",
    foundBy: "token_allowances",
    cases: 16,
  },
];

export const PROTOCOL_BUGS: readonly ProtocolBug[] = [
  ...BROKEN_LAWS,
  ...MISSING_SIGNATURES,
  ...BLOCKED_EXITS,
  ...TAKEN_VALUE,
  ...BROKEN_STANDARDS,
];

/** From the root of the project, with the contract that has the bug first. */
export function wasmFilesOf(name: string, isFixed: boolean): string[] {
  const others = PROTOCOL_BUGS.find((bug) => bug.name === name)?.others ?? [];
  return [isFixed ? `${name}_fixed` : name, ...others].map((stem) => `bench/bugs/wasm/${stem}.wasm`);
}
