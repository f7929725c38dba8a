// A client that tells a refusal from a reply that means nothing. To take one for the other would be a wrong pass.
import { type HttpReply, Inconclusive, type Send } from "../../../core/index.js";

export type Endpoint = "verify" | "settle";

export type Answer =
  | { readonly kind: "accepted"; readonly fields: Fields }
  | { readonly kind: "refused" | "unclear"; readonly reason: string };

export interface Supported {
  readonly networks: readonly string[];
  /** By network, or by a pattern such as `stellar:*`. */
  readonly signers: Readonly<Record<string, readonly string[]>>;
}

type Fields = Readonly<Record<string, unknown>>;

/** These speak of the caller, the route or the load, and not of the payment. */
const NO_VERDICT = [401, 403, 404, 405, 407, 408, 429, 502, 503, 504];

const fieldsOf = (value: unknown): Fields | undefined =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : undefined;
const textsOf = (values: unknown): string[] =>
  Array.isArray(values) ? values.filter((it) => typeof it === "string") : [];

function describe({ status, headers, text, json }: HttpReply, lacking: string): string {
  if (status >= 300 && status < 400) return `HTTP ${status}, a redirect, which is not followed`;
  const isHtml = /html/i.test(headers["content-type"] ?? "") || /^\s*</.test(text);
  const body =
    json !== undefined ? lacking : text === "" ? "no body" : isHtml ? "HTML, not JSON" : "a body that is not JSON";
  return `HTTP ${status}${NO_VERDICT.includes(status) && json !== undefined ? "" : ` with ${body}`}`;
}

export class Facilitator {
  constructor(
    private readonly url: string,
    private readonly send: Send,
  ) {}

  async supported(): Promise<Supported> {
    const reply = await this.send(this.urlOf("supported"));
    const { kinds, signers } = fieldsOf(reply.json) ?? {};
    if (reply.status !== 200 || !Array.isArray(kinds))
      throw new Inconclusive(`/supported answered ${describe(reply, "no list of `kinds`")}`);
    return {
      networks: textsOf(kinds.map((kind) => fieldsOf(kind)?.network)),
      signers: Object.fromEntries(Object.entries(fieldsOf(signers) ?? {}).map(([name, it]) => [name, textsOf(it)])),
    };
  }

  async ask(endpoint: Endpoint, body: object): Promise<Answer> {
    let reply: HttpReply;
    try {
      reply = await this.send(this.urlOf(endpoint), { body });
    } catch (thrown) {
      if (thrown instanceof Inconclusive) return { kind: "unclear", reason: thrown.message };
      throw thrown;
    }
    const [fields, flag, { status }] = [fieldsOf(reply.json), endpoint === "verify" ? "isValid" : "success", reply];
    if (fields?.[flag] === true) return { kind: "accepted", fields };
    const isRefusal = fields && !NO_VERDICT.includes(status) && (fields[flag] === false || status >= 400);
    if (!isRefusal)
      return { kind: "unclear", reason: `/${endpoint} answered ${describe(reply, `no boolean \`${flag}\``)}` };
    const [reason = `HTTP ${status}`] = textsOf([
      fields.invalidReason,
      fields.errorReason,
      fields.error,
      fields.message,
    ]);
    return { kind: "refused", reason };
  }

  private urlOf(route: string): URL {
    const url = new URL(this.url);
    url.pathname = `${url.pathname.replace(/\/+$/, "")}/${route}`;
    return url;
  }
}
