/** The pack's options that mean the same on every chain, once they have been checked. */
export interface FacilitatorSettings {
  readonly url?: string;
  readonly command?: string;
  readonly cwd?: string;
  readonly wait?: string;
  readonly timeout?: string;
  readonly lateWait?: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly otherAssets?: "accepted" | "refused";
  readonly maxFee?: number;
}
