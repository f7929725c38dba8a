// A worker's end of a fork.
import { resolve } from "node:path";
import * as z from "zod";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { validate } from "../../../core/validate.js";
import { rpcHeaders, rpcUrl } from "../../../io/server-options.js";
import type { EvmForkHead, ForkSource } from "../../../protocol/fork.js";
import { integerOf, WORD_DIGITS } from "../hex.js";
import type { EvmSetUp } from "../set-up.js";
import type { ForkOptions } from "../world.js";

const TIMEOUT_MILLISECONDS = 30_000;
const RETRIES = 4;

const forkOptions = z.strictObject({
  cache: z.string("expected a path").min(1, "expected a path"),
  rpc: rpcUrl.optional(),
  headers: rpcHeaders.default({}),
  refresh: z.boolean().default(false),
});

export function beginFromFork(setUp: EvmSetUp, options: ForkOptions): void {
  const { cache, rpc, ...rest } = validate(forkOptions, options, "world.fork");
  const { chain, site } = setUp;
  const { link } = site;
  if (setUp.fork || setUp.calls.length > 0 || chain.slots.length > 1)
    throw new SuiteError("world.fork must come once, before anything is deployed, and before world.addChain");
  if (!link) throw new SuiteError("world.fork works only in a suite that Squall runs");
  const source: ForkSource = {
    ...rest,
    chain: "evm",
    rpc,
    cache: resolve(site.folder, cache),
    timeoutMilliseconds: TIMEOUT_MILLISECONDS,
    retries: RETRIES,
  };
  const { chain_id, ledger, timestamp, doubt } = link.open(source) as EvmForkHead;
  const read = (key: string): string => link.fetch(source, [key]).entry ?? "";
  chain.first.chainId = chain_id;
  chain.setTimeOn(chain.first, { ledger, timestamp: BigInt(timestamp) });
  chain.sandbox.fork({
    account(address) {
      const entry = read(address);
      const wordAt = (index: number): bigint => integerOf(entry.slice(index * WORD_DIGITS, (index + 1) * WORD_DIGITS));
      return { balance: wordAt(0), nonce: wordAt(1), code: entry.slice(2 * WORD_DIGITS) };
    },
    slot: (address, slot) => read(`${address} ${slot}`),
  });
  // The hash and the count are known when the run ends.
  const notes = doubt === undefined ? [] : [doubt];
  setUp.fork = {
    origin: { kind: "fork", file: displayPath(source.cache), hash: "", ledger, entries: 0, notes },
    doubt,
  };
}
