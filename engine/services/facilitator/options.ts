import * as z from "zod";
import { type Duration, positiveCount, searchOptionFields } from "../../core/suite/settings.js";
import { rpcOptions } from "../../chains/soroban/rpc/options.js";
import { chainName } from "../../packs/x402/options.js";

/** What each request costs, through x402's exact scheme. */
export interface Charge {
  /** In the asset's smallest unit. */
  readonly amount: string;
  /** Its contract's address. */
  readonly asset: string;
  readonly payTo: string;
  /** The facilitator that settles these payments, which is trusted. */
  readonly facilitator: string;
  /** The default is stellar:testnet. */
  readonly network?: string;
}

/** The flags of `squall serve`. */
export interface ServiceOptions {
  /** The URLs of the only facilitators that may be tested. */
  readonly allow: readonly string[];
  /** For a request that names none. The default is "stellar". */
  readonly chain?: "stellar" | "algorand";
  /** The default is 127.0.0.1. */
  readonly host?: string;
  /** The default is any that is free. The command's is 8402. */
  readonly port?: number;
  /** Where the first allowed facilitator finds the sandbox, by default 8000. The next has the port after, and so on. */
  readonly rpcPort?: number;
  /** How many tests may run at once. The default is 2. */
  readonly jobs?: number;
  /** How long one may take. The default is 2 minutes. */
  readonly time?: Duration;
  readonly charge?: Charge;
  /** Hears of each test. */
  readonly onOutput?: (text: string) => void;
}

export interface VerificationService {
  readonly url: string;
  /** The RPC or algod that each allowed facilitator must use. It is served only while that one is tested. */
  readonly rpcUrls: Readonly<Record<string, string>>;
  close(): Promise<void>;
}

const URL_WANTED = "expected a URL such as http://127.0.0.1:4022, with no password or query";
const plainUrl = z.string(URL_WANTED).refine((it) => URL.canParse(it) && /^https?:\/\/[^@?#]+$/i.test(it), URL_WANTED);

export const chargeOptions = z.strictObject({
  amount: z
    .string("expected an amount")
    .regex(/^[1-9]\d{0,37}$/, "expected a whole number of the asset's smallest unit"),
  asset: z.string("expected a contract's address").regex(/^C[A-Z2-7]{55}$/, "expected a contract's address"),
  payTo: z.string("expected an address").regex(/^[GC][A-Z2-7]{55}$/, "expected an address"),
  facilitator: plainUrl,
  network: z
    .string()
    .regex(/^stellar:\w+$/, "expected a network such as stellar:testnet")
    .optional(),
});

export const serviceOptions = z.strictObject({
  allow: z.array(plainUrl, "expected a list of URLs").min(1, "expected at least one facilitator's URL"),
  chain: chainName.optional(),
  host: z.string().min(1, "expected an address").optional(),
  port: rpcOptions.shape.port,
  rpcPort: rpcOptions.shape.port.refine((port) => port !== 0, "expected a port that the facilitator knows, and not 0"),
  jobs: positiveCount.optional(),
  time: searchOptionFields.time,
  charge: chargeOptions.optional(),
  onOutput: rpcOptions.shape.onOutput,
});
