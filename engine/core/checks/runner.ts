// Runs a suite's checks. What reaches outside the process is handed in.
import * as z from "zod";
import type { Evidence, Exchange, Finding } from "../../protocol/report.js";
import { restsOn } from "../chain/assumption-watch.js";
import { type Assumption, assuming, assumptionLists, firstMaterial } from "../chain/assumptions.js";
import { messageOf, SuiteError } from "../errors.js";
import { isHttpUrl, requestHeaders } from "./request-options.js";
import { shownUrl } from "./request-secrets.js";
import { searchOptionFields, toMilliseconds } from "../suite/settings.js";
import type { Check, Suite } from "../suite/suite.js";
import { toJson } from "../values/to-json.js";
import { validate } from "../validate.js";
import { type CheckContext, type CheckStatus, type HttpReply, type HttpRequest, Inconclusive } from "./declarations.js";
import { follow, noteCalls, Skip } from "./follow.js";
import { searchAll } from "./for-all.js";
import { Secrets } from "./secrets.js";
import { Trail, trails } from "./trail.js";
import type { CheckResult } from "./verdict.js";

const LONGEST_BODY_KEPT = 16_384;
const LONGEST_TIMER = 2 ** 31 - 1;

export interface CheckIo {
  readonly send: (url: URL, request: HttpRequest, signal: AbortSignal) => Promise<HttpReply>;
  readonly launch: (
    ...terms: Parameters<CheckContext["launch"]>
  ) => ReturnType<CheckContext["launch"]> & { stop(): Promise<void> };
  /** What the chain's secret keys look like. */
  readonly secretKeys: RegExp;
  /** The values of the run's environment variables. */
  readonly environment: () => readonly string[];
}

const httpRequest = z.strictObject({
  method: z.string().optional(),
  headers: requestHeaders.default({}),
  body: z.unknown().optional(),
  timeout: searchOptionFields.timeout,
});

function here(): Trail {
  const trail = trails.getStore();
  if (!trail) throw new SuiteError("what a check is given works only while a check runs");
  noteCalls(trail);
  return trail;
}

function clipBodies(evidence: Evidence): Evidence {
  const clip = <T extends { body?: string }>(message: T): T =>
    message.body !== undefined && message.body.length > LONGEST_BODY_KEPT
      ? { ...message, body: message.body.slice(0, LONGEST_BODY_KEPT), length: message.body.length }
      : message;
  if (evidence.kind === "note") return evidence;
  return { ...evidence, request: clip(evidence.request), reply: evidence.reply && clip(evidence.reply) };
}

export class CheckRunner {
  private readonly secrets: Secrets;
  private readonly started = new Map<unknown, Promise<unknown>>();
  private readonly cleanUps: (() => unknown)[] = [];

  /** @param interruption Its reason is an `Inconclusive`. */
  constructor(
    private readonly suite: Suite,
    private readonly seed: number,
    private readonly io: CheckIo,
    private readonly interruption: AbortSignal,
  ) {
    this.secrets = new Secrets(io.environment);
    this.secrets.add(io.secretKeys);
  }

  /** All at once. Contracts can be read meanwhile, and written to in a probe. */
  run(names: readonly string[]): Promise<CheckResult[]> {
    const { stage, start, checks } = this.suite;
    const scope = {
      access: "read" as const,
      signers: undefined,
      get calls() {
        return trails.getStore()?.calls;
      },
    };
    stage.restore(start);
    stage.chain.forgetCalls();
    const chosen = checks.filter(({ name }) => names.includes(name));
    return stage.during(scope, () => Promise.all(chosen.map((check) => this.runOne(check))));
  }

  /** The last to be deferred goes first. One that fails keeps no other from running. */
  async cleanUp(): Promise<string[]> {
    const faults: string[] = [];
    for (const cleanUp of this.cleanUps.splice(0).reverse()) {
      try {
        await cleanUp();
      } catch (thrown) {
        faults.push(this.secrets.removeFrom(messageOf(thrown)));
      }
    }
    return faults;
  }

  private async runOne(check: Check): Promise<CheckResult> {
    const { timeout = "60s" } = check;
    const lateness = new AbortController();
    const late = new Inconclusive(`it did not end within ${timeout}`);
    const timer = setTimeout(() => lateness.abort(late), Math.min(toMilliseconds(timeout), LONGEST_TIMER));
    const trail = new Trail(undefined, AbortSignal.any([lateness.signal, this.interruption]), () => timer.refresh());
    if (this.suite.blindSpot) trail.doubts.push(this.suite.blindSpot.reason);
    const assumptions: Assumption[] = [];
    await assumptionLists.run(assumptions, () => follow(trail, () => check.run(this.context)));
    // Parts that were cut short have still to hand in what they had.
    await Promise.allSettled(trail.pending);
    clearTimeout(timer);
    const result = this.resultOf(check, trail);
    const first = firstMaterial(assumptions);
    if (first && result.status === "held") return { ...result, status: "inconclusive", doubts: [restsOn(first.text)] };
    if (result.status !== "violated" || assumptions.length === 0) return result;
    return { ...result, status: "inconclusive", findings: result.findings.map((it) => assuming(it, assumptions)) };
  }

  private resultOf({ name, source, location }: Check, trail: Trail): CheckResult {
    const clean = (evidence: readonly Evidence[]): Evidence[] => this.secrets.removeFrom(evidence).map(clipBodies);
    const findings = trail.failures.map(({ subject, message, isWarning, evidence, found_in, shrinking }): Finding => {
      const texts = this.secrets.removeFrom({ subject, message });
      return {
        violation: { kind: "invariant", source: name, ...texts, ...(isWarning && { warning: true }) },
        failing_step: null,
        log: { steps: [] },
        location,
        rests_on: source,
        reads: [],
        starting_watches: {},
        found_in,
        shrinking,
        evidence: clean(evidence),
      };
    });
    const { status, decisions, cases } = trail;
    const reasons = this.secrets.removeFrom({ doubts: [...new Set(trail.doubts)], skips: trail.skips });
    return { name, status, decisions, cases, findings, ...reasons, evidence: clean(trail.evidence) };
  }

  private async request(url: string | URL, given: HttpRequest = {}): Promise<HttpReply> {
    const { secrets } = this;
    const trail = here();
    const { body: content, ...rest } = validate(httpRequest, given, "request");
    if (!isHttpUrl(String(url)))
      throw new SuiteError(
        "request takes a whole URL, such as http://127.0.0.1:4022/verify, with any password in a header",
      );
    const isJson = content !== undefined && typeof content !== "string";
    const body = isJson
      ? JSON.stringify(content, (_, it: unknown) => (typeof it === "bigint" ? String(it) : it))
      : content;
    const isTyped = Object.keys(rest.headers).some((name) => /^content-type$/i.test(name));
    const headers = { ...(isJson && !isTyped && { "content-type": "application/json" }), ...rest.headers };
    const method = rest.method ?? (body === undefined ? "GET" : "POST");
    const route = secrets.ofUrl(new URL(url));
    // Until a reply comes, this is the record of an error, which shows no path or query.
    const request = { method, url: shownUrl(url), headers: secrets.ofRequestHeaders(headers), body };
    const exchange: Exchange = { kind: "exchange", part: trail.name, request };
    trail.evidence.push(exchange);
    try {
      const reply = await this.io.send(new URL(url), { ...rest, method, headers, body }, trail.signal);
      request.url = route;
      exchange.reply = { status: reply.status, headers: secrets.ofReplyHeaders(reply.headers), body: reply.text };
      return reply;
    } catch (thrown) {
      exchange.fault = messageOf(thrown);
      throw thrown;
    }
  }

  /** The check does not end before it, even if nothing awaits it. */
  private within(begin: (parent: Trail) => Promise<Trail>): Promise<CheckStatus> {
    const parent = here();
    const status = begin(parent).then((trail) => {
      parent.absorb(trail);
      return trail.status;
    });
    parent.pending.push(status);
    return status;
  }

  private readonly context: CheckContext = {
    request: (url, request) => {
      const reply = this.request(url, request);
      here().pending.push(reply);
      return reply;
    },
    note: (title, value) => {
      const trail = here();
      trail.evidence.push({
        kind: "note",
        part: trail.name,
        title,
        ...(value !== undefined && { value: toJson(value) }),
      });
    },
    secret: (secret) =>
      this.secrets.add(
        validate(
          z.union([z.string(), z.instanceof(RegExp), z.instanceof(URL)], "expected text, a RegExp or a URL"),
          secret,
          "secret",
        ),
      ),
    part: (name, run) => {
      const named = validate(z.string("expected a name").min(1, "expected a name"), name, "part");
      return this.within((parent) => follow(parent.branch(named), run));
    },
    forAll: (values, run) =>
      this.within((parent) => searchAll({ ...this.suite.settings.budget, seed: this.seed, values, run }, parent)),
    skip: (reason) => {
      throw new Skip(reason);
    },
    shared: <T>(start: (context: CheckContext) => T | Promise<T>) => {
      if (!this.started.has(start)) this.started.set(start, (async () => start(this.context))());
      return this.started.get(start) as Promise<T>;
    },
    defer: (cleanUp) => void this.cleanUps.push(cleanUp),
    launch: (command, options) => {
      const launched = this.io.launch(command, options);
      this.cleanUps.push(() => launched.stop());
      return launched;
    },
  };
}
