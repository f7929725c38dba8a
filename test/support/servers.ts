// HTTP servers on loopback, which end with their test.
import { once } from "node:events";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { TestContext } from "node:test";
import getPort from "get-port";

export function urlOf(t: TestContext, server: Server) {
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function serving(t: TestContext, listener: (...exchange: Parameters<RequestListener>) => unknown) {
  const server = createServer((incoming, response) => void listener(incoming, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return urlOf(t, server);
}

let taken = 0;

/** Below those that the system hands out, so that no other test is given it while it is free. */
export const sparePort = () => getPort({ host: "127.0.0.1", port: 10_000 + (process.pid % 400) * 50 + 2 * taken++ });

export const replyWith = (response: ServerResponse, body: object, status = 200) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

export function pourOut(response: ServerResponse) {
  const pour = () => !response.destroyed && response.write("x".repeat(65_536), () => setImmediate(pour));
  pour();
}
