// What fetch will take. It is checked first, because fetch's own errors quote the URL or the header.
import * as z from "zod";

export function isHttpUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && username + password === "";
}

export function httpUrlLike(example: string): z.ZodString {
  const expected = `expected a URL such as ${example}, with no user name or password`;
  return z.string(expected).refine(isHttpUrl, expected);
}

export const headerValue = z
  .string("expected text")
  .regex(/^[\r\n]*[\t -~\x80-\xff]*[\r\n]*$/, "expected one line of ASCII");

export const requestHeaders = z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), headerValue, "expected a record");
