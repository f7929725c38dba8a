// JSON-RPC and the friendbot over HTTP, on loopback.
import { createServer, type IncomingMessage, type Server } from "node:http";
import { createJSONRPCErrorResponse, JSONRPCErrorCode, JSONRPCServer } from "json-rpc-2.0";
import readBody from "raw-body";
import * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import { clipped } from "../../../wording/text.js";
import { bind, SLOW_CLIENT_LIMITS } from "../../../io/listening.js";
import { Friendbot, type Reply } from "./friendbot.js";
import type { LocalNetwork } from "./local-network.js";
import { methodsFor } from "./methods.js";

const FRIENDBOT_ROUTE = "/friendbot";
const HOST = "127.0.0.1";
/** As Stellar RPC has it. */
const LARGEST_BODY = 512 << 10;
const LONGEST_BATCH = 100;
/** Any page on the web can send to loopback, and the state may show a bug that is not yet fixed. */
const LOCAL_ORIGIN =
  /^(https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?|(chrome|moz|safari-web)-extension:\/\/[\w-]+)$/;

const request = z.object({
  jsonrpc: z.literal("2.0"),
  method: z.string(),
  id: z.union([z.string(), z.number()]).nullable().optional(),
  params: z.unknown().optional(),
});

const refusal = (status: number, code: number, message: string): Reply => ({
  status,
  body: createJSONRPCErrorResponse(null, code, message),
});

class HttpEndpoint {
  private readonly rpc: JSONRPCServer;
  private readonly friendbot: Friendbot;
  private readonly methods: readonly string[];

  constructor(network: LocalNetwork, urlOf: () => string) {
    this.friendbot = new Friendbot(network);
    this.rpc = new JSONRPCServer({ errorListener: (): void => undefined });
    const methods = methodsFor(() => urlOf() + FRIENDBOT_ROUTE);
    for (const [name, answer] of Object.entries(methods)) this.rpc.addMethod(name, (params) => answer(params, network));
    this.rpc.mapErrorToJSONRPCErrorResponse = (id, error: { code?: unknown }) =>
      createJSONRPCErrorResponse(
        id,
        typeof error.code === "number" ? error.code : JSONRPCErrorCode.InternalError,
        messageOf(error),
      );
    this.methods = Object.keys(methods);
  }

  async answer(incoming: IncomingMessage): Promise<Reply | undefined> {
    const { pathname, searchParams } = new URL(`http://${HOST}${incoming.url?.replace(/^(?!\/)/, "/") ?? ""}`);
    const isFriendbot = [FRIENDBOT_ROUTE, `${FRIENDBOT_ROUTE}/`].includes(pathname);
    if (incoming.method !== "POST" && !(isFriendbot && incoming.method === "GET"))
      return refusal(405, JSONRPCErrorCode.InvalidRequest, "send JSON-RPC requests with POST");
    const limits = { limit: LARGEST_BODY, length: incoming.headers["content-length"], encoding: "utf-8" };
    const body = await readBody(incoming, limits).catch(() => undefined);
    if (body === undefined)
      return refusal(413, JSONRPCErrorCode.InvalidRequest, `a request may have up to ${LARGEST_BODY} bytes`);
    if (isFriendbot)
      return this.friendbot.fund(searchParams.get("addr") ?? new URLSearchParams(body).get("addr") ?? "");
    let json: unknown;
    try {
      json = JSON.parse(body);
    } catch {
      return refusal(200, JSONRPCErrorCode.ParseError, "the request is not JSON");
    }
    const batch: unknown[] = Array.isArray(json) ? json : [json];
    if (batch.length === 0 || batch.length > LONGEST_BATCH)
      return refusal(200, JSONRPCErrorCode.InvalidRequest, `a batch has 1 to ${LONGEST_BATCH} requests`);
    const answers = (await Promise.all(batch.map((it) => this.answerOne(it)))).filter((it) => it !== null);
    return answers[0] && { status: 200, body: Array.isArray(json) ? answers : answers[0] };
  }

  private async answerOne(json: unknown): Promise<object | null> {
    const { data, error } = request.safeParse(json);
    if (error) {
      const message = `not a JSON-RPC 2.0 request: ${error.issues[0]?.path.join(".") || "it"} is wrong`;
      return createJSONRPCErrorResponse(
        request.pick({ id: true }).safeParse(json).data?.id ?? null,
        JSONRPCErrorCode.InvalidRequest,
        message,
      );
    }
    if (this.methods.includes(data.method)) return this.rpc.receive(data);
    const message = `method not found: squall rpc has no ${clipped(data.method, 80)}. It has ${this.methods.join(", ")}.`;
    return data.id === undefined ? null : createJSONRPCErrorResponse(data.id, JSONRPCErrorCode.MethodNotFound, message);
  }
}

export async function listen(
  network: LocalNetwork,
  port: number,
  origins: readonly string[],
): Promise<{ server: Server; url: string }> {
  let url = "";
  const endpoint = new HttpEndpoint(network, () => url);
  const server = createServer(SLOW_CLIENT_LIMITS, (incoming, response) => {
    const send = (reply: Reply | undefined): void => {
      // What is left of a body that was refused is not waited for.
      response.writeHead(reply?.status ?? 204, {
        "content-type": "application/json",
        ...(incoming.complete ? {} : { connection: "close" }),
      });
      response.end(reply && JSON.stringify(reply.body));
    };
    const { origin } = incoming.headers;
    if (origin !== undefined && !LOCAL_ORIGIN.test(origin) && !origins.includes(origin))
      return send(
        refusal(403, JSONRPCErrorCode.InvalidRequest, "this page's origin is not local. Name it with --allow-origin."),
      );
    if (origin !== undefined)
      response.setHeader("access-control-allow-origin", origin).setHeader("access-control-allow-headers", "*");
    if (incoming.method === "OPTIONS") return send(undefined);
    endpoint
      .answer(incoming)
      .then(send, (error: unknown) => send(refusal(500, JSONRPCErrorCode.InternalError, messageOf(error))));
  });
  url = await bind(server, HOST, port);
  return { server, url };
}
