import * as z from "zod";
import { checkOptions, type Duration, SuiteError } from "../../core/index.js";
import { listOf } from "../options.js";
import { facilitatorUrl, httpUrl } from "./facilitator-url.js";
import type { PaymentChain } from "./universal/adapter.js";

export interface X402Options {
  /** The default is "stellar". A chain of your own gets the checks that know no chain. */
  readonly chain?: "stellar" | "algorand" | PaymentChain;
  /** On Algorand, a real node in place of the embedded one. SQUALL_ALGOD_TOKEN is its token, and SQUALL_ALGOD_KEY pays. */
  readonly algod?: string;
  /** Where it serves /verify, /settle and /supported. With a command, the default is a free port of this machine. */
  readonly url?: string;
  /** Starts it, with PORT, SQUALL_RPC_URL or SQUALL_ALGOD_URL, SQUALL_FACILITATOR_SECRET and SQUALL_ASSET set. */
  readonly command?: string;
  /** Where the command runs. The default is the suite's folder. */
  readonly cwd?: string;
  /** Where the sandbox serves Stellar RPC, or algod. The default is 8000, or any that is free if there is a command. */
  readonly rpcPort?: number;
  /** How long it may take to listen. The default is 30 s with a command, and otherwise no time. */
  readonly wait?: Duration;
  /** For each request. The default is 10 s. */
  readonly timeout?: Duration;
  /** How long L2 watches for a transfer after the last reply. The default is 30 s. */
  readonly lateWait?: Duration;
  /** Sent with each request, and removed from the evidence. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Accounts that it signs or pays with, and that /supported does not list. They are funded. */
  readonly accounts?: string | readonly string[];
  /** The asset to pay in, as CODE:ISSUER, or on Algorand its id. The default is the test network's USDC. */
  readonly asset?: string | number;
  /** Whether it is meant to take any other. Unless this says, to take one is a warning. */
  readonly otherAssets?: "accepted" | "refused";
  /** The most that it should bid, in stroops or microAlgos. The default is ten times its bid for an honest payment. */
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

export const chainName = z.enum(["stellar", "algorand"], 'expected "stellar" or "algorand"');
const isOwnChain = (value: unknown): boolean => {
  const { name, open } = (value ?? {}) as Partial<PaymentChain>;
  return typeof name === "string" && name !== "" && typeof open === "function";
};

export const x402Options = z.strictObject({
  chain: z
    .custom<NonNullable<X402Options["chain"]>>(
      (value) => chainName.safeParse(value).success || isOwnChain(value),
      'expected "stellar", "algorand", or a chain of your own as { name, open }',
    )
    .optional(),
  algod: httpUrl("http://127.0.0.1:4001, with its token in SQUALL_ALGOD_TOKEN").optional(),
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
  accounts: listOf(z.string().regex(/^(G[A-Z2-7]{55}|[A-Z2-7]{58})$/, "expected an account's address")).default([]),
  asset: z.union([z.string(), z.int().transform(String)], "expected CODE:ISSUER, or on Algorand an id").optional(),
  otherAssets: z.enum(["accepted", "refused"], 'expected "accepted" or "refused"').optional(),
  maxFee: z.int("expected a whole number of stroops or microAlgos").min(0).optional(),
  only: listOf(z.string()).optional(),
  fuzz: z.boolean().optional(),
});

export type X402Settings = z.output<typeof x402Options>;

const notFor = (chain: string): z.ZodType => z.never(`expected none ${chain}`).optional();

/** What only the chain can judge, which a flag may choose after the suite has given the rest. */
const CHAIN_OPTIONS = {
  stellar: z.looseObject({
    algod: notFor('unless the chain is "algorand"'),
    accounts: z.array(z.string().length(56, "expected an address that starts with G")),
    asset: z
      .string()
      .regex(/^[A-Za-z0-9]{1,12}:G[A-Z2-7]{55}$/, "expected CODE:ISSUER")
      .optional(),
  }),
  algorand: z.looseObject({
    accounts: z.array(z.string().length(58, "expected an Algorand address")),
    asset: z
      .string()
      .regex(/^[1-9]\d{0,14}$/, "expected an asset's id, such as 10458941")
      .optional(),
  }),
  own: z.looseObject({
    algod: notFor("for a chain of your own"),
    rpcPort: notFor("for a chain of your own"),
    asset: notFor("for a chain of your own"),
    accounts: z.array(z.string()).max(0, "expected none for a chain of your own"),
  }),
};

export function checkForChain(settings: X402Settings): void {
  const { chain = "stellar", algod } = settings;
  checkOptions(CHAIN_OPTIONS[typeof chain === "string" ? chain : "own"], settings, "x402");
  if (algod !== undefined && !process.env.SQUALL_ALGOD_KEY?.trim())
    throw new SuiteError("with `algod`, set SQUALL_ALGOD_KEY to a funded account's 25 words, or its key in base64");
}
