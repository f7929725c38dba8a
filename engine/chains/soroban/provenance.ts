import { createHash } from "node:crypto";
import type { Provenance } from "../../contract/driver.js";
import { integerToJson, reportKey } from "../../core/values/to-json.js";
import { addon } from "./sandbox/addon.js";
import type { SetUp } from "./set-up.js";

/** What a report says of the network and of set-up. */
export function provenanceOf(setUp: SetUp): Provenance {
  const { auth, credentials, ttl, limits, directory, sandbox, now, network } = setUp.chain;
  const { start, origins } = setUp;
  const hash = createHash("sha256").update(`${now.ledger} ${now.timestamp}`);
  for (const { entry = "", liveUntil } of sandbox.entries(false)) hash.update(entry).update(`${liveUntil}`);
  return {
    settings: {
      auth,
      credentials,
      protocol: addon().protocol(),
      network_passphrase: network.passphrase ?? `(the network whose id is ${network.id.toString("hex")})`,
      ttl: { name: ttl.name, min_persistent: ttl.minPersistent, min_temporary: ttl.minTemporary, max: ttl.max },
      limits: Object.fromEntries(Object.entries(limits).map(([name, limit]) => [reportKey(name), limit as number])),
    },
    addresses: Object.fromEntries(directory.names),
    wasm: setUp.wasm,
    setup: {
      ledger_sequence: start.ledger,
      timestamp: integerToJson(start.timestamp),
      origins: origins.length > 0 ? origins : undefined,
      ...setUp.describe(),
    },
    fingerprint: hash.digest("hex"),
  };
}
