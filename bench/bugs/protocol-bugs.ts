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

const BROKEN_LAWS: readonly ProtocolBug[] = [
  {
    name: "tontine",
    summary: "A renounced part leaves the total, and stays its member's.",
    foundBy: "tontine.Parts is the sum of tontine.Part.*",
    cases: 16,
  },
  {
    name: "till",
    others: ["till_books"],
    summary: "A treat for three guests is charged as for two.",
    foundBy: "till's USDC covers till_books.Credit.*",
    cases: 60,
  },
  {
    name: "standing_offer",
    summary: "A renewal can end an offer early.",
    foundBy: "standing_offer.Offer.*.ends_at is never brought forward",
    cases: 40,
  },
  {
    name: "change_booth",
    summary: "Any token is taken for one of the booth's two.",
    foundBy: "change_booth.change takes only a stored token as token_in",
    cases: 16,
  },
];

const MISSING_SIGNATURES: readonly ProtocolBug[] = [
  {
    name: "prize_jury",
    summary: "Anyone can hand in a juror's ranking, and the juror then cannot.",
    foundBy: "changes_need_their_signer",
    cases: 5,
  },
  {
    name: "freight_bond",
    summary:
      "A shipment's inspector is compared with the stored one and never signs, so anyone frees the carrier's fee.",
    foundBy: "changes_need_their_signer",
    cases: 12,
  },
  {
    name: "song_catalogue",
    others: ["royalty_till"],
    summary: "Anyone can change the wallet to which another contract pays a song's royalties.",
    foundBy: "changes_need_their_signer",
    cases: 40,
  },
];

const BLOCKED_EXITS: readonly ProtocolBug[] = [
  {
    name: "members_club",
    summary: "A member who is moved up the roll keeps their old place, and their resignation traps",
    foundBy: "everyone_can_leave",
    cases: 5,
  },
  {
    name: "notice_desk",
    others: ["strongbox"],
    summary: "A fee is paid on top of each withdrawal, so the last saver out cannot be paid",
    foundBy: "everyone_can_leave",
  },
  {
    name: "chip_kiosk",
    others: ["chip_cashier"],
    summary: "One contract rounds a purchase up, and another buys it back in full",
    foundBy: "no_round_trip_profit",
  },
  {
    name: "pension_pot",
    summary: "A vast deposit is taken, and its payout then returns an overflow for ever",
    foundBy: "everyone_can_leave",
  },
  { name: "spare_key", summary: "Taking a key back with a time of zero traps", foundBy: "zero_does_not_trap" },
];

const TAKEN_VALUE: readonly ProtocolBug[] = [
  {
    name: "granary",
    summary: "The first depositor withdraws all but one share, sponsors the pool, and takes a part of the next deposit",
    foundBy: "donations_rob_nobody",
    cases: 8,
  },
  {
    name: "orchard",
    others: ["fruit_stand"],
    summary: "A stake that is handed on earns its past dividends again",
    foundBy: "no_rewards_for_the_past",
    cases: 12,
  },
  {
    name: "advance_desk",
    others: ["corner_market"],
    summary: "A loan goes by a market's present price, which the borrower can move",
    foundBy: "no_price_manipulation",
    cases: 8,
  },
  {
    name: "window_fund",
    others: ["loan_window"],
    summary: "Shares are priced by a lender's balance, which a flash loan lowers",
    foundBy: "no_profit_during_a_loan",
    cases: 12,
  },
  {
    name: "parish_council",
    summary: "A motion that was carried can be enacted again",
    foundBy: "stored_calls_run_once",
    cases: 8,
  },
];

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
