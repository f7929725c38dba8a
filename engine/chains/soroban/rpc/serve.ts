import { SuiteError } from "../../../core/errors.js";
import { toGap } from "../../../core/time/gap.js";
import { toMilliseconds } from "../../../core/suite/settings.js";
import { NETWORK_PASSPHRASE, PUBLIC_PASSPHRASE } from "../network.js";
import type { LedgerImage } from "../origins/image.js";
import { printable } from "../../../wording/text.js";
import { shut } from "../../../io/listening.js";
import { directAccessTo } from "./direct-access.js";
import { listen } from "./http.js";
import { LocalNetwork } from "./local-network.js";
import type { RpcOptions, RpcServer } from "./options.js";

/** The longest that a timer can wait. */
const LONGEST_TICK = 2 ** 31 - 1;

export async function serve(image: LedgerImage, options: RpcOptions): Promise<RpcServer> {
  const { port = 0, timeBounds = "ledger", allowOrigins = [], onOutput = (): void => undefined } = options;
  const { tick = options.from === undefined ? "5s" : "never" } = options;
  const log = (line: string): void => onOutput(`${printable(line)}\n`);
  // What a wallet signed for this server could be sent on to the public network.
  const isPublic = image.passphrase === PUBLIC_PASSPHRASE;
  const passphrase = options.passphrase ?? (isPublic ? undefined : image.passphrase) ?? NETWORK_PASSPHRASE;
  if (passphrase === PUBLIC_PASSPHRASE)
    log("Warning: whatever is signed for this server is valid on the public network too.");
  else if (options.from !== undefined && passphrase !== image.passphrase)
    log("This state is of another network than the passphrase, so addresses that contracts work out will differ.");
  const tickMilliseconds = tick === "never" ? 0 : Math.min(toMilliseconds(tick), LONGEST_TICK);
  const network = new LocalNetwork(image, { passphrase, timeBounds, tickMilliseconds, log });
  const { server, url } = await listen(network, port, allowOrigins);
  const ticker = tickMilliseconds > 0 ? setInterval(() => network.tick(), tickMilliseconds) : undefined;
  return {
    ...directAccessTo(network),
    url,
    passphrase,
    addresses: Object.fromEntries(
      [...image.names].filter(([, name]) => name !== "(set-up)").map(([at, name]) => [name, at]),
    ),
    get now() {
      return network.history.latest;
    },
    advance(gap) {
      const { ledgers, seconds } = toGap(gap, "advance");
      if (ledgers === 0) throw new SuiteError("advance: time passes only as ledgers close, so give at least one");
      network.advance({ ledgers, seconds });
    },
    async close() {
      clearInterval(ticker);
      await shut(server);
    },
  };
}
