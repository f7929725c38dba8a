// What Squall's HTTP servers have in common.
import { once } from "node:events";
import type { Server, ServerOptions } from "node:http";
import type { AddressInfo } from "node:net";
import { fileFault, SuiteError } from "../core/errors.js";

/** A client has ten seconds in which to send its request. */
export const SLOW_CLIENT_LIMITS: ServerOptions = {
  requestTimeout: 10_000,
  headersTimeout: 10_000,
  connectionsCheckingInterval: 1000,
};

/** Gives the server's URL. */
export async function bind(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new SuiteError(
      `port ${port} of ${host} cannot be used: ${fileFault(error)}. Choose another with --port.`,
      null,
    );
  }
  return `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

export async function shut(server: Server): Promise<void> {
  if (!server.listening) return;
  const closed = once(server.close(), "close");
  server.closeAllConnections();
  await closed;
}
