export interface Profile {
  readonly cases: number;
  readonly largestInput: number;
  readonly soakRounds: number;
  /** The files of test/ that a soak repeats. */
  readonly soaked: readonly string[];
  readonly minutes: number;
  readonly isSanitized: boolean;
}

/** Every input follows from it. */
export const SEED = 20_261_229;

const IN_PROCESS = ["core/ghosts", "chains/soroban/world", "core/sequences"];
const ALL = [
  ...IN_PROCESS,
  "core/steps",
  "core/verdict/verdicts",
  "chains/soroban/shortcuts",
  "chains/soroban/snapshots",
  "run/workers",
  "repro/replay",
  "run/faults",
];

export const PROFILES = {
  fast: { cases: 500, largestInput: 4 << 10, soakRounds: 1, soaked: IN_PROCESS, minutes: 2, isSanitized: false },
  sanitizer: {
    cases: 2500,
    largestInput: 16 << 10,
    soakRounds: 1,
    soaked: [...IN_PROCESS, "core/steps"],
    minutes: 45,
    isSanitized: true,
  },
  campaign: { cases: 25_000, largestInput: 64 << 10, soakRounds: 3, soaked: ALL, minutes: 45, isSanitized: false },
} as const satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;
