import * as z from "zod";
import type { Now } from "../../../core/chain/chain.js";
import type { GapLike } from "../../../core/time/gap.js";
import { type Duration, searchOptionFields } from "../../../core/suite/settings.js";

export interface StartOptions {
  /** A snapshot, a suite, a Wasm file or a repro. Without one the ledger is empty, and its time is the clock's. */
  readonly from?: string;
  /** For a file that has several. */
  readonly suite?: string;
  /** The repro's step after which to stop, counted from 0. The default is its last. */
  readonly step?: number | "start";
}

/** The flags of `squall rpc`. */
export interface RpcOptions extends StartOptions {
  /** The default is any that is free. The command's is 8000. */
  readonly port?: number;
  /** The default is Testnet's, or that of the snapshot's network unless it is the public one. */
  readonly passphrase?: string;
  /** How often a ledger closes by itself, or "never". The default is 5 s on an empty ledger, and otherwise never. */
  readonly tick?: Duration;
  /** The clock by which a transaction's time bounds are judged. The default is the ledger's, as on a network. */
  readonly timeBounds?: "ledger" | "wall";
  /** Origins of pages that may call it, besides those on this machine. */
  readonly allowOrigins?: readonly string[];
  /** Hears of each transaction, and what a suite's own code prints. */
  readonly onOutput?: (text: string) => void;
}

export interface SentTransaction {
  readonly hash: string;
  /** The same, unless it is a fee bump. */
  readonly innerHash: string;
  readonly ledger: number;
  /** Undefined if it succeeded. */
  readonly failure: string | undefined;
  readonly feePayer: string;
  readonly feeBid: bigint;
  readonly feeCharged: bigint;
  /** As XDR. */
  readonly envelope: Uint8Array;
}

/** These need no key, make no transaction and close no ledger. An asset is CODE:ISSUER, and the default is XLM. */
export interface DirectAccess {
  /** Undefined without an account or a trustline. */
  balance(account: string, asset?: string): bigint | undefined;
  /** Makes the account, the trustline and the issuer if need be. */
  setBalance(account: string, stroops: bigint, asset?: string): void;
  /** Leaves the account with this one signer. */
  setSigner(account: string, signer: string): void;
  /** Those that have entered a ledger after this one, failed ones too. */
  transactions(afterLedger?: number): SentTransaction[];
}

export interface RpcServer extends DirectAccess {
  readonly url: string;
  readonly passphrase: string;
  /** The address of each actor and contract that the suite named. */
  readonly addresses: Readonly<Record<string, string>>;
  readonly now: Now;
  /** Closes at least one ledger. */
  advance(gap: GapLike): void;
  close(): Promise<void>;
}

export const rpcOptions = z.strictObject({
  from: z.string().min(1, "expected a file").optional(),
  suite: z.string().optional(),
  step: z.union([z.int().min(0), z.literal("start")], 'expected a step\'s number, from 0, or "start"').optional(),
  port: z.int("expected a number up to 65535").min(0).max(65_535, "expected a number up to 65535").optional(),
  passphrase: z.string().min(1, "expected a passphrase").optional(),
  tick: z
    .union([z.literal("never"), searchOptionFields.timeout], 'expected a duration such as 5s, or "never"')
    .optional(),
  timeBounds: z.enum(["ledger", "wall"], 'expected "ledger" or "wall"').optional(),
  allowOrigins: z
    .array(
      z
        .string()
        .refine(
          (it) => URL.canParse(it) && new URL(it).origin === it,
          "expected an origin, such as https://example.com",
        ),
    )
    .optional(),
  onOutput: z.custom<RpcOptions["onOutput"]>((value) => typeof value === "function", "expected a function").optional(),
});
