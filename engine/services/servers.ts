// Each server is loaded when it is wanted, as the Stellar SDK takes longer to load than a short run does.
import type { ServiceOptions, VerificationService } from "./facilitator/options.js";
import { validate } from "../core/validate.js";
import { type RpcOptions, rpcOptions, type RpcServer } from "../chains/soroban/rpc/options.js";

/** Serves a sandbox through Stellar RPC's interface, on loopback. */
export async function serveRpc(given: RpcOptions = {}): Promise<RpcServer> {
  const options = validate(rpcOptions, given, "serveRpc");
  const [{ serve }, { startingState }] = await Promise.all([
    import("../chains/soroban/rpc/serve.js"),
    import("./starting-state.js"),
  ]);
  return serve(await startingState(options, options.onOutput ?? ((): void => undefined)), options);
}

/** Serves `POST /verify-facilitator`, which runs the x402 checks and replies with their report. */
export const serveVerification = async (options: ServiceOptions): Promise<VerificationService> =>
  (await import("./facilitator/service.js")).serve(options);
