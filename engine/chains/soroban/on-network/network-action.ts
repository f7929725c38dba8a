// Apart from the enactment, so that the library's types do not lead to the Stellar SDK's.

/** One thing that was done on the network. */
export interface NetworkAction {
  /** Null in set-up. */
  readonly step: number | null;
  readonly text: string;
  /** Absent if nothing was sent: for a read, or a call that simulation refused. */
  readonly hash?: string;
  /** How it ended on each, in words. */
  readonly network: string;
  readonly sandbox: string;
  readonly agrees: boolean;
}
