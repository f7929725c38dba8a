// A check, as its author writes it: a scenario, where an invariant is a search.
import type { Arbitrary } from "fast-check";
import type { Duration } from "../suite/settings.js";

export type CheckStatus = "held" | "violated" | "inconclusive" | "skipped";

/** Returns a boolean, or uses `assert`. Throwing is failing. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a function that only asserts returns void
export type Ruling = boolean | void | Promise<boolean | void>;

export interface HttpRequest {
  /** The default is POST with a body, and GET without. */
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Text is sent as it is, and anything else as JSON. */
  readonly body?: unknown;
  /** For the whole reply. The default is 10 s. */
  readonly timeout?: Duration;
}

export interface HttpReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly text: string;
  /** Undefined if the text is not JSON. */
  readonly json: unknown;
}

/** Follows no redirect. Where no whole reply comes, it throws `Inconclusive`. */
export type Send = (url: string | URL, request?: HttpRequest) => Promise<HttpReply>;

export interface LaunchOptions {
  /** Added to the run's own. */
  readonly env?: Readonly<Record<string, string>>;
  /** The default is the suite's folder. */
  readonly cwd?: string;
}

export interface Launched {
  /** Such as "status 1". It is undefined while the command runs. */
  readonly ending: string | undefined;
  /** The last of what it has printed since this was last called. */
  takeOutput(): string;
}

export interface CheckContext {
  /** Keeps the request and its reply as evidence. */
  readonly request: Send;
  /** Adds to the evidence. */
  readonly note: (title: string, value?: unknown) => void;
  /** Removes this from all evidence and messages. Of a URL, it removes all but the origin. */
  readonly secret: (secret: string | RegExp | URL) => void;
  /** Runs a part that has a verdict and a finding of its own. The check goes on however it ends. */
  readonly part: (name: string, run: () => Ruling) => Promise<CheckStatus>;
  /** Runs it on values drawn from the run's seed, one for each case, and shrinks the first that fails. */
  readonly forAll: <T>(values: Arbitrary<T>, run: (value: T) => Ruling) => Promise<CheckStatus>;
  /** Ends the check, or the part, as one that does not apply. */
  readonly skip: (reason: string) => never;
  /** Calls `start` once in a run, and gives its result to every check that passes the same function. */
  readonly shared: <T>(start: (context: CheckContext) => T | Promise<T>) => Promise<T>;
  /** Runs it once every check has ended. */
  readonly defer: (cleanUp: () => unknown) => void;
  /** Starts a shell command. It is ended with the checks, and with all that it started, even if Squall is killed. */
  readonly launch: (command: string, options?: LaunchOptions) => Launched;
}

export interface CheckDeclaration {
  readonly run: (context: CheckContext) => Ruling;
  /** The spec or report that it rests on. It is printed with a failure. */
  readonly source?: string;
  /** The chain that it is about, if not the suite's. A report of such checks alone names that chain. */
  readonly chain?: string;
  /** Checks run in turn, except that neighbours with this run at once. */
  readonly concurrent?: boolean;
  /** For the check, and afresh for each part and case. The default is 60 s. */
  readonly timeout?: Duration;
}

/** A check or an invariant throws this when it could not put its property to the test. */
export class Inconclusive extends Error {
  override name = "Inconclusive";
}
