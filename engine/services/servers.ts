// Each server is loaded when it is wanted, as the Stellar SDK takes longer to load than a short run does.
import type { ServiceOptions, VerificationService } from "./facilitator/options.js";
import type { RpcOptions, RpcServer } from "./rpc/options.js";

/** Serves a sandbox through Stellar RPC's interface, on loopback. */
export const serveRpc = async (options: RpcOptions = {}): Promise<RpcServer> =>
  (await import("./rpc/serve.js")).serve(options);

/** Serves `POST /verify-facilitator`, which runs the x402 checks and replies with their report. */
export const serveVerification = async (options: ServiceOptions): Promise<VerificationService> =>
  (await import("./facilitator/service.js")).serve(options);
