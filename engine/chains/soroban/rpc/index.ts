// The RPC server as a pack may use it. It is loaded when it is wanted, as the Stellar SDK is slow to load.
import type { RpcOptions, RpcServer, StartOptions } from "./options.js";

export type { RpcServer, SentTransaction } from "./options.js";

/** As `serveRpc` with nothing to begin from, which needs no runner. */
export async function serveEmptyLedger(options: Omit<RpcOptions, keyof StartOptions>): Promise<RpcServer> {
  const [{ serve }, { emptyLedger }] = await Promise.all([import("./serve.js"), import("./empty-ledger.js")]);
  return serve(emptyLedger(), options);
}
