// The planted bugs. Classes and summaries are model-labelled.

export type Kind =
  | "missing auth"
  | "aliased addresses"
  | "negative amounts"
  | "rounding"
  | "share inflation"
  | "supply accounting"
  | "stale reward checkpoints"
  | "re-initialisation"
  | "replay"
  | "temporary-storage lifetime"
  | "allowance expiry"
  | "unbounded storage"
  | "overflow";

export interface Bug {
  /** Names the crate, its suite and its proof. The corrected version's Wasm and suite add `_fixed`. */
  readonly name: string;
  readonly kind: Kind;
  /** Whether it needs an exact value, or so many ordered steps that random search seldom gets there. */
  readonly deep: boolean;
  readonly summary: string;
}

export const BUGS: readonly Bug[] = [
  {
    name: "custody",
    kind: "missing auth",
    deep: false,
    summary: "Ownership moves with only the new owner's signature.",
  },
  {
    name: "job_escrow",
    kind: "missing auth",
    deep: true,
    summary: "Anyone can decide an appeal, seven stages into a job.",
  },
  { name: "points_token", kind: "aliased addresses", deep: false, summary: "A transfer to oneself mints the amount." },
  {
    name: "swap_pair",
    kind: "aliased addresses",
    deep: false,
    summary: "Swapping a token for itself overstates its reserve.",
  },
  {
    name: "prepaid_card",
    kind: "negative amounts",
    deep: false,
    summary: "A negative payment takes the payee's credit.",
  },
  { name: "payroll", kind: "negative amounts", deep: false, summary: "A negative line in a batch pays for another." },
  { name: "yield_vault", kind: "rounding", deep: false, summary: "A withdrawal rounds the burned shares down." },
  {
    name: "bullion_desk",
    kind: "rounding",
    deep: true,
    summary: "An order of exactly one bar is priced by dividing first.",
  },
  {
    name: "share_vault",
    kind: "share inflation",
    deep: false,
    summary: "A donation raises the share price until a deposit mints nothing.",
  },
  {
    name: "stability_pool",
    kind: "share inflation",
    deep: false,
    summary: "Exit fees inflate the last unit until a deposit mints nothing.",
  },
  { name: "stable_token", kind: "supply accounting", deep: false, summary: "burn_from leaves the supply as it was." },
  {
    name: "bridge_token",
    kind: "supply accounting",
    deep: true,
    summary: "Bridging to the home chain's id lowers the supply and no balance.",
  },
  {
    name: "reward_farm",
    kind: "stale reward checkpoints",
    deep: false,
    summary: "A new stake earns the rewards of the past.",
  },
  {
    name: "validator_set",
    kind: "stale reward checkpoints",
    deep: true,
    summary: "A pardoned validator is paid for its time in jail.",
  },
  {
    name: "price_feed",
    kind: "re-initialisation",
    deep: false,
    summary: "The initialiser's guard reads the wrong storage.",
  },
  {
    name: "lot_auction",
    kind: "re-initialisation",
    deep: true,
    summary: "Archiving a finished sale removes the key that guards init.",
  },
  {
    name: "airdrop",
    kind: "replay",
    deep: false,
    summary: "A claim marks the receiving wallet, so it can be repeated.",
  },
  {
    name: "invoice_book",
    kind: "replay",
    deep: true,
    summary: "An invoice paid at exactly its discount can be collected again.",
  },
  {
    name: "time_lock",
    kind: "temporary-storage lifetime",
    deep: false,
    summary: "A short lock lapses with its tokens inside.",
  },
  {
    name: "crowdfund",
    kind: "temporary-storage lifetime",
    deep: false,
    summary: "The mark of a refund lapses, and the refund is paid again.",
  },
  {
    name: "game_token",
    kind: "allowance expiry",
    deep: false,
    summary: "An allowance lasts as long as its entry, past its expiry.",
  },
  {
    name: "vetted_token",
    kind: "allowance expiry",
    deep: true,
    summary: "The allowances of a fully vetted holder can be spent after they expire.",
  },
  { name: "name_registry", kind: "unbounded storage", deep: false, summary: "Released names stay in the directory." },
  {
    name: "unbonding_queue",
    kind: "unbounded storage",
    deep: false,
    summary: "The shared queue of withdrawals has no limit.",
  },
  {
    name: "vesting",
    kind: "overflow",
    deep: false,
    summary: "A large grant times the elapsed time overflows, and is stuck.",
  },
  {
    name: "savings_account",
    kind: "overflow",
    deep: true,
    summary: "One bank and product code make the withdrawal fee underflow.",
  },
];
