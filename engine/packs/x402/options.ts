import * as z from "zod";
import type { Duration } from "../../chains/soroban/index.js";
import { listOf } from "../options.js";
import { facilitatorUrl } from "./facilitator-url.js";

/** Circle's on Testnet, which a facilitator is likeliest to take. The sandbox needs no key of its issuer. */
const TESTNET_USDC = "USDC:GBBD47IF6LWK7P7MDEVSCWR7DPUWV3NY3DTQEVFL4NAT4AQH3ZLLFLA5";

export interface X402Options {
  /** Where it serves /verify, /settle and /supported. With a command, the default is a free port of this machine. */
  readonly url?: string;
  /** Starts it, with PORT, SQUALL_RPC_URL, SQUALL_FACILITATOR_SECRET and SQUALL_ASSET set. */
  readonly command?: string;
  /** Where the command runs. The default is the suite's folder. */
  readonly cwd?: string;
  /** Where the sandbox serves Stellar RPC. The default is 8000, or any that is free if there is a command. */
  readonly rpcPort?: number;
  /** How long it may take to listen. The default is 30 s with a command, and otherwise no time. */
  readonly wait?: Duration;
  /** For each request. The default is 10 s. */
  readonly timeout?: Duration;
  /** How long L2 watches for a transfer after the last reply. The default is 30 s, for which its payments are signed. */
  readonly lateWait?: Duration;
  /** Sent with each request, and removed from the evidence. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Accounts that it signs or pays with, and that /supported does not list. They are funded. */
  readonly accounts?: string | readonly string[];
  /** The asset to pay in, as CODE:ISSUER. The default is Testnet's USDC. */
  readonly asset?: string;
  /** Whether it is meant to take any other. Unless this says, to take one is a warning. */
  readonly otherAssets?: "accepted" | "refused";
  /** The most that it should bid, in stroops. The default is ten times its bid for an honest payment. */
  readonly maxFee?: number;
  /** The ids of the checks to declare, such as "U1". The default is all. */
  readonly only?: string | readonly string[];
  /** Draws each check's requests from the seed, in place of its fixed ones. */
  readonly fuzz?: boolean;
}

const DURATION = 'expected a duration with its unit, such as "30s"';
const duration = z
  .string(DURATION)
  .regex(/^(?=.*[1-9])\d+(\.\d+)? ?(ms|s|m|h)$/, DURATION)
  .optional();
const PORT = "expected a number up to 65535";

export const x402Options = z.strictObject({
  url: facilitatorUrl.optional(),
  command: z.string().min(1, "expected a command").optional(),
  cwd: z.string().optional(),
  rpcPort: z.int(PORT).min(0, PORT).max(65_535, PORT).optional(),
  wait: duration,
  timeout: duration,
  lateWait: duration,
  headers: z
    .record(z.string().regex(/^[\w-]+$/), z.string("expected text").regex(/^[\t -~]*$/, "expected one line of ASCII"))
    .default({}),
  accounts: listOf(z.string().regex(/^G[A-Z2-7]{55}$/, "expected an address that starts with G")).default([]),
  asset: z
    .string()
    .regex(/^[A-Za-z0-9]{1,12}:G[A-Z2-7]{55}$/, "expected CODE:ISSUER")
    .default(TESTNET_USDC),
  otherAssets: z.enum(["accepted", "refused"], 'expected "accepted" or "refused"').optional(),
  maxFee: z.int("expected a whole number of stroops").min(0).optional(),
  only: listOf(z.string()).optional(),
  fuzz: z.boolean().optional(),
});

export type X402Settings = z.output<typeof x402Options>;
