// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface LotAuction {
  appraise(args: { keep: boolean }): void;
  /** Frees the storage of a finished sale. */
  archive(): void;
  bid(args: { bidder: Address; price: bigint }): void;
  /** Pays out losing bids, and to the seller the proceeds too. */
  collect(args: { who: Address }): bigint;
  hammer(args: { accept: boolean }): void;
  init(args: { seller: Address; coin: Address }): void;
  lead(): [string, bigint] | undefined;
  open(): void;
  phase(): Phase;
  receive(args: { intact: boolean }): void;
  refundable(args: { who: Address }): bigint;
  seller(): string;
  ship(): void;
}

export type LotAuctionConstructor = Record<string, never>;

/** 0 is Draft. 1 is Bidding. 2 is Won. 3 is Shipped. 4 is Received. 5 is Kept. 6 is Archived. */
export type Phase = 0 | 1 | 2 | 3 | 4 | 5 | 6;
