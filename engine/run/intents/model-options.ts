import * as z from "zod";
import { headerValue, httpUrlLike } from "../../core/checks/request-options.js";
import { type Duration, positiveCount, searchOptionFields } from "../../core/suite/settings.js";

/** A model to ask for arguments. There is no default one. */
export interface ModelOptions {
  /** The base of an OpenAI-compatible API, to which `/chat/completions` is added. */
  readonly url: string;
  readonly name: string;
  /** It is sent as a bearer token. */
  readonly key?: string;
  /** The most questions for one function. The default is 3. */
  readonly tries?: number;
  /** For one reply. The default is 60 s. */
  readonly timeout?: Duration;
}

export const modelOptions = z.strictObject({
  url: httpUrlLike("http://127.0.0.1:8080/v1"),
  name: z.string("expected the model's name").min(1, "expected the model's name"),
  key: z.string().trim().pipe(headerValue).optional(),
  tries: positiveCount.max(10, "expected at most 10").optional(),
  timeout: searchOptionFields.timeout,
});
