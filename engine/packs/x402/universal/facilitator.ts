// A client that tells a refusal from a reply that means nothing. To take one for the other would be a wrong pass.
import { type HttpReply, type HttpRequest, Inconclusive, type Send } from "../../../core/index.js";

export type Endpoint = "verify" | "settle";

export type Answer =
  | { readonly kind: "accepted"; readonly fields: JsonObject }
  /** Settle has sent a transaction, and has not yet seen how it ended. The payer may well have paid. */
  | { readonly kind: "pending"; readonly reason: string; readonly fields: JsonObject }
  | { readonly kind: "refused"; readonly reason: string; readonly fields: JsonObject }
  | { readonly kind: "unclear"; readonly reason: string };

export interface Supported {
  readonly kinds: readonly { readonly scheme: unknown; readonly network: string; readonly extra: JsonObject }[];
  /** By network, or by a pattern such as `stellar:*`. */
  readonly signers: Readonly<Record<string, readonly string[]>>;
}

type JsonObject = Readonly<Record<string, unknown>>;

/** These speak of the caller, the route or the load, and not of the payment. */
const NO_VERDICT = [401, 403, 404, 405, 407, 408, 429, 502, 503, 504];

const PENDING = "settlement_pending";

const fieldsOf = (value: unknown): JsonObject | undefined =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
const textsOf = (values: unknown): string[] =>
  Array.isArray(values) ? values.filter((it) => typeof it === "string") : [];

function describe({ status, headers, text, json }: HttpReply, lacking: string): string {
  if (status >= 300 && status < 400) return `HTTP ${status}, a redirect, which is not followed`;
  const isHtml = /html/i.test(headers["content-type"] ?? "") || /^\s*</.test(text);
  const body =
    json !== undefined ? lacking : text === "" ? "no body" : isHtml ? "HTML, not JSON" : "a body that is not JSON";
  return `HTTP ${status}${NO_VERDICT.includes(status) && json !== undefined ? "" : ` with ${body}`}`;
}

/** The transaction that a reply names, or "" if it names none. */
export function transactionOf(answer: Answer): string {
  const transaction = answer.kind === "unclear" ? undefined : answer.fields.transaction;
  return typeof transaction === "string" ? transaction : "";
}

export class Facilitator {
  constructor(
    private readonly url: string,
    private readonly send: Send,
  ) {}

  async supported(): Promise<Supported> {
    const reply = await this.sendTo("supported");
    const { kinds, signers } = fieldsOf(reply.json) ?? {};
    if (reply.status !== 200 || !Array.isArray(kinds))
      throw new Inconclusive(`/supported answered ${describe(reply, "no list of `kinds`")}`);
    return {
      kinds: kinds.flatMap((kind) => {
        const { scheme, network, extra } = fieldsOf(kind) ?? {};
        return typeof network === "string" ? [{ scheme, network, extra: fieldsOf(extra) ?? {} }] : [];
      }),
      signers: Object.fromEntries(Object.entries(fieldsOf(signers) ?? {}).map(([name, it]) => [name, textsOf(it)])),
    };
  }

  async ask(endpoint: Endpoint, body: object): Promise<Answer> {
    let reply: HttpReply;
    try {
      reply = await this.sendTo(endpoint, { body });
    } catch (thrown) {
      if (thrown instanceof Inconclusive) return { kind: "unclear", reason: thrown.message };
      throw thrown;
    }
    const fields = fieldsOf(reply.json);
    const flag = endpoint === "verify" ? "isValid" : "success";
    const { status } = reply;
    if (fields?.[flag] === true) return { kind: "accepted", fields };
    if (endpoint === "settle" && fields?.errorReason === PENDING) return { kind: "pending", reason: PENDING, fields };
    const isRefusal = fields && !NO_VERDICT.includes(status) && (fields[flag] === false || status >= 400);
    if (!isRefusal)
      return { kind: "unclear", reason: `/${endpoint} answered ${describe(reply, `no boolean \`${flag}\``)}` };
    const [reason = `HTTP ${status}`] = textsOf([
      fields.invalidReason,
      fields.errorReason,
      fields.error,
      fields.message,
    ]);
    return { kind: "refused", reason, fields };
  }

  private async sendTo(route: string, request?: HttpRequest): Promise<HttpReply> {
    const url = new URL(this.url);
    url.pathname = `${url.pathname.replace(/\/+$/, "")}/${route}`;
    try {
      return await this.send(url, request);
    } catch (thrown) {
      if (!(thrown instanceof Inconclusive)) throw thrown;
      // The error names only the origin, since the facilitator's own path may be a key. The route is none.
      const base = url.pathname === `/${route}` ? "" : "/...";
      throw new Inconclusive(thrown.message.replace(url.origin, `${url.origin}${base}/${route}`));
    }
  }
}
