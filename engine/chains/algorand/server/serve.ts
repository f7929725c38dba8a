// Serves a ledger through algod's REST interface, on loopback. It takes any token.
import { createServer, type IncomingMessage } from "node:http";
import { encodeJSON, encodeMsgpack } from "algosdk";
import readBody from "raw-body";
import { messageOf } from "../../../core/errors.js";
import { bind, shut, SLOW_CLIENT_LIMITS } from "../../../io/listening.js";
import { clipped } from "../../../wording/text.js";
import type { Ledger } from "../ledger/ledger.js";
import { Rejection, Unmodelled } from "../ledger/refusals.js";
import { answer, NotFound } from "./routes.js";

const LARGEST_BODY = 1 << 20;
/** A message may quote what was sent. */
const LONGEST_MESSAGE = 500;

export interface AlgodServer {
  readonly url: string;
  /** What it has been asked and could not answer, in order. Its error then is no word on what a network would do. */
  readonly gaps: readonly string[];
  close(): Promise<void>;
}

type HttpReply = [status: number, format: "json" | "msgpack", body: string | Uint8Array];

const failure = (status: number, message: string): HttpReply => [
  status,
  "json",
  JSON.stringify({ message: clipped(message, LONGEST_MESSAGE) }),
];

async function reply(ledger: Ledger, incoming: IncomingMessage): Promise<HttpReply> {
  const [path = "", query] = (incoming.url ?? "").split("?");
  const body = await readBody(incoming, { limit: LARGEST_BODY }).catch(() => {
    throw new Rejection(`a request may have up to ${LARGEST_BODY} bytes`);
  });
  const model = await answer(ledger, `${incoming.method ?? ""} ${path}`, new Uint8Array(body));
  if (!model) return [200, "json", "null"];
  const isMsgpack = new URLSearchParams(query).get("format") === "msgpack";
  return isMsgpack ? [200, "msgpack", encodeMsgpack(model)] : [200, "json", encodeJSON(model)];
}

export async function serveAlgod(ledger: Ledger, port: number): Promise<AlgodServer> {
  const gaps: string[] = [];
  function failed(thrown: unknown): HttpReply {
    if (thrown instanceof Rejection) return failure(400, thrown.message);
    if (thrown instanceof NotFound) return failure(404, thrown.message);
    const isKnown = thrown instanceof Unmodelled;
    const gap = `the embedded ledger ${isKnown ? "does not model" : "failed:"} ${clipped(messageOf(thrown))}`;
    gaps.push(gap);
    return failure(isKnown ? 501 : 500, gap);
  }
  const server = createServer(SLOW_CLIENT_LIMITS, (incoming, response) => {
    void reply(ledger, incoming)
      .catch(failed)
      .then(([status, format, body]) =>
        response.writeHead(status, { "content-type": `application/${format}` }).end(body),
      );
  });
  return { url: await bind(server, "127.0.0.1", port), gaps, close: () => shut(server) };
}
