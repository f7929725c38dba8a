// The three routes of a facilitator, on loopback.
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { json } from "node:stream/consumers";

export interface Routes<Request> {
  supported(): object;
  verify(request: Request): Promise<object>;
  settle(request: Request): Promise<object>;
}

export async function listen<Request>(routes: Routes<Request>, port: number): Promise<Server> {
  async function answer(incoming: IncomingMessage): Promise<[status: number, body: object]> {
    try {
      if (incoming.url === "/supported") return [200, routes.supported()];
      if (incoming.url === "/verify") return [200, await routes.verify((await json(incoming)) as Request)];
      if (incoming.url === "/settle") return [200, await routes.settle((await json(incoming)) as Request)];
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
