// The three routes of a facilitator, on loopback.
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { json } from "node:stream/consumers";
import type { x402Facilitator } from "@x402/core/facilitator";
import type { PaymentPayload, PaymentRequirements } from "@x402/core/types";

interface Requirements {
  readonly scheme: string;
  readonly network: string;
  readonly asset: string;
  readonly payTo: string;
  readonly amount: string;
  readonly maxTimeoutSeconds: number;
}

export interface Request<Payload> {
  readonly paymentPayload: { x402Version: number; accepted: Requirements; payload: Payload };
  readonly paymentRequirements: Requirements;
}

/** The reason is the one that the reply gives. */
export function need(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Error(reason);
}

export interface Routes<Body> {
  supported(): object;
  verify(request: Body): Promise<object>;
  settle(request: Body): Promise<object>;
}

export async function listen<Body>(routes: Routes<Body>, port: number): Promise<Server> {
  async function answer(incoming: IncomingMessage): Promise<[status: number, body: object]> {
    try {
      if (incoming.url === "/supported") return [200, routes.supported()];
      if (incoming.url === "/verify") return [200, await routes.verify((await json(incoming)) as Body)];
      if (incoming.url === "/settle") return [200, await routes.settle((await json(incoming)) as Body)];
      return [404, { error: "no such route" }];
    } catch (error) {
      return [500, { error: String(error) }];
    }
  }
  const server = createServer((incoming, response) => {
    void answer(incoming).then(([status, body]) => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}

/** For a facilitator of the x402 packages, which leave the server to their user. */
export const serveFacilitator = (facilitator: x402Facilitator, port: number): Promise<Server> =>
  listen<{ paymentPayload: PaymentPayload; paymentRequirements: PaymentRequirements }>(
    {
      supported: () => facilitator.getSupported(),
      verify: (request) => facilitator.verify(request.paymentPayload, request.paymentRequirements),
      settle: (request) => facilitator.settle(request.paymentPayload, request.paymentRequirements),
    },
    port,
  );
