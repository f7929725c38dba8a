// `squall serve`. A caller chooses only among the operator's facilitators and Squall's checks.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import readBody from "raw-body";
import * as z from "zod";
import { messageOf, SuiteError } from "../../core/errors.js";
import { shownUrl } from "../../core/checks/request-secrets.js";
import { toMilliseconds } from "../../core/suite/settings.js";
import { validate } from "../../core/validate.js";
import { checksOn, chooseRules } from "../../packs/x402/catalogue.js";
import { chainName } from "../../packs/x402/options.js";
import type { Report } from "../../protocol/report.js";
import { jsonOf } from "../../run/checks/send.js";
import { printable } from "../../wording/text.js";
import { bind, shut, SLOW_CLIENT_LIMITS } from "../../io/listening.js";
import { type ServiceOptions, serviceOptions, type VerificationService } from "./options.js";
import { Paywall } from "./paywall.js";
import { HttpRefusal } from "./refusal.js";
import { testFacilitator } from "./test-facilitator.js";

const ROUTE = "/verify-facilitator";
const LARGEST_BODY = 16 << 10;
const LONGEST_TIMER = 2 ** 31 - 1;

const order = z.strictObject(
  {
    url: z.string("expected a URL").refine((it) => URL.canParse(it), "expected a URL"),
    chain: chainName.optional(),
    only: z.array(z.string()).min(1).optional(),
  },
  'expected JSON such as { "url": "http://127.0.0.1:4022" }',
);

type Order = z.output<typeof order>;

/** Spellings of one URL compare equal. */
const canonical = (url: string): string => new URL(url).href.replace(/\/+$/, "");

async function readOrder(incoming: IncomingMessage, usualChain: Order["chain"]): Promise<Order> {
  const limits = { limit: LARGEST_BODY, length: incoming.headers["content-length"], encoding: "utf-8" };
  const body = await readBody(incoming, limits).catch(() => {
    throw new HttpRefusal(413, `a request may have up to ${LARGEST_BODY} bytes`);
  });
  try {
    const { url, chain = usualChain, only } = validate(order, jsonOf(body), "the request");
    return { url: canonical(url), chain, only: only && chooseRules(checksOn(chain), only).map(({ id }) => id) };
  } catch (error) {
    throw new HttpRefusal(400, messageOf(error));
  }
}

class Service {
  url = "";
  readonly rpcPorts: ReadonlyMap<string, number>;
  readonly closing = new AbortController();
  /** By facilitator, since each has one sandbox. */
  readonly jobs = new Map<string, Promise<unknown>>();
  private readonly paywall: Paywall | undefined;

  constructor(private readonly options: ServiceOptions) {
    const { allow, rpcPort = 8000, charge } = options;
    this.rpcPorts = new Map([...new Set(allow.map(canonical))].map((url, at) => [url, rpcPort + at]));
    if (rpcPort + this.rpcPorts.size > 65_536) throw new SuiteError(`there are too few ports after ${rpcPort}`, null);
    this.paywall = charge && new Paywall(charge, () => this.url + ROUTE, this.closing.signal);
  }

  /** All that can refuse a request comes before its payment is settled. */
  async answer(incoming: IncomingMessage, response: ServerResponse): Promise<Report> {
    const { paywall, jobs, options } = this;
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    if (incoming.url?.split("?")[0] !== ROUTE) throw new HttpRefusal(404, `there is only POST ${ROUTE}`);
    if (incoming.method !== "POST") throw new HttpRefusal(405, "send it with POST", { headers: { allow: "POST" } });
    // Any page on the web can send to loopback.
    if (incoming.headers.origin !== undefined) throw new HttpRefusal(403, "a web page may not call this service");
    const payment = paywall?.read(incoming.headers["payment-signature"]);
    const ordered = await readOrder(incoming, options.chain);
    const { url } = ordered;
    if (!this.rpcPorts.has(url)) throw new HttpRefusal(403, "that facilitator is not on this service's allow-list");
    if (payment) await paywall?.verify(payment);
    if (jobs.has(url) || jobs.size >= (options.jobs ?? 2)) {
      const reason = jobs.has(url) ? "that facilitator is being tested" : "as many tests are running as may";
      throw new HttpRefusal(429, reason, { headers: { "retry-after": "10" } });
    }
    const job = (async () => {
      gone.signal.throwIfAborted();
      if (payment) response.setHeaders(new Map(Object.entries((await paywall?.settle(payment, gone.signal)) ?? {})));
      return this.test(ordered, gone.signal);
    })();
    jobs.set(url, job);
    return job.finally(() => jobs.delete(url));
  }

  private async test({ url, chain, only }: Order, gone: AbortSignal): Promise<Report> {
    const { time = "2m", onOutput } = this.options;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), Math.min(toMilliseconds(time), LONGEST_TIMER));
    const signal = AbortSignal.any([late.signal, gone]);
    try {
      const report = await testFacilitator({ url, chain, only, rpcPort: this.rpcPorts.get(url), signal });
      onOutput?.(`${shownUrl(url)}: ${report?.outcome.status ?? "not begun"}\n`);
      if (!report) throw new HttpRefusal(504, `the test did not begin within ${time}`);
      return report;
    } finally {
      clearTimeout(timer);
    }
  }
}

export async function serve(given: ServiceOptions): Promise<VerificationService> {
  const options = validate(serviceOptions, given, "serveVerification");
  const service = new Service(options);
  const server = createServer(SLOW_CLIENT_LIMITS, (incoming, response) => {
    const reply = (status: number, body: object, headers = {}): void => {
      // What is left of a body that was refused is not waited for.
      response.writeHead(status, { "content-type": "application/json", connection: "close", ...headers });
      response.end(JSON.stringify(body));
    };
    service.answer(incoming, response).then(
      (report) => reply(200, report),
      (fault: unknown) => {
        if (fault instanceof HttpRefusal)
          return reply(fault.status, { error: fault.message, ...fault.more.body }, fault.more.headers);
        options.onOutput?.(`${printable(messageOf(fault))}\n`);
        reply(500, { error: "the test could not be run" });
      },
    );
  });
  service.url = await bind(server, options.host ?? "127.0.0.1", options.port ?? 0);
  return {
    url: service.url,
    rpcUrls: Object.fromEntries([...service.rpcPorts].map(([url, port]) => [url, `http://127.0.0.1:${port}`])),
    async close() {
      service.closing.abort();
      await shut(server);
      await Promise.allSettled(service.jobs.values());
    },
  };
}
