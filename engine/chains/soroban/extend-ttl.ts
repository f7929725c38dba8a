import * as z from "zod";
import type { ChainCall } from "./call-types.js";
import { Refusal, SuiteError } from "../../core/errors.js";
import { callerLocation } from "../../core/location.js";
import { validate } from "../../core/validate.js";
import type { SorobanChain } from "./chain.js";
import { labelOf, type LedgerEntry } from "./ledger-entries.js";

/** What stands for a function's name among a step's calls. */
const EXTEND_TTL = "(extend TTL)";

const listedEntry = z.custom<LedgerEntry>(
  (entry) => typeof (entry as Partial<LedgerEntry> | undefined)?.id === "string",
  "expected one of world.entries()",
);

/** The network's own operation, which needs nobody's signature. It is recorded as a call is. */
export function extendTtl(chain: SorobanChain, entry: LedgerEntry, ledgers: number): void {
  const { id, kind, owner, key } = validate(listedEntry, entry, "world.extendTtl");
  const most = chain.ttl.max - 1;
  validate(
    z.int("expected a whole number of ledgers").min(0).max(most, `the network allows up to ${most} ledgers`),
    ledgers,
    "world.extendTtl",
  );
  if (chain.scope?.access !== "write" && chain.scope?.access !== "set-up") {
    throw new SuiteError("world.extendTtl changes the ledger: call it in a handler's `call`, in a probe or in set-up");
  }
  const request = Buffer.from(id, "base64");
  const wanted = chain.now.ledger + ledgers;
  const label = labelOf(entry, chain);
  const before = chain.sandbox.extendTtl(request, wanted);
  if (chain.isMirrored) chain.onTwin(() => chain.sandbox.extendTtl(request, wanted));
  const message = `${label} is not live, so it cannot be extended`;
  const error = {
    kind: "contract_error",
    contract: label,
    function: EXTEND_TTL,
    code: undefined,
    name: "NotLive",
    message,
  } as const;
  const sides = {
    before: { value: undefined, liveUntil: before ?? 0, isTtlKnown: true },
    after: { value: undefined, liveUntil: wanted, isTtlKnown: true },
  };
  const call: ChainCall = {
    operation: "extend_ttl",
    contract: owner ?? "",
    contractName: label,
    codeHash: undefined,
    now: chain.now,
    probes: chain.scope.probes,
    function: EXTEND_TTL,
    args: { ledgers },
    value: undefined,
    error: before === null ? error : undefined,
    changedState: false,
    didWork: before !== null,
    rolledBack: false,
    touched: [],
    events: [],
    auth: [],
    storage:
      before !== null && wanted > before
        ? [{ id, kind, owner, key, valueChanged: false, restored: false, ...sides }]
        : [],
    resources: undefined,
    tree: [],
    location: chain.tracing ? callerLocation() : undefined,
    request,
    reportBytes: () => ({ xdr: { request: Buffer.from(request).toString("base64") } }),
  };
  chain.scope.calls?.push(call);
  if (call.error) throw new Refusal(call.error);
}
