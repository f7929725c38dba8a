import * as z from "zod";

/** @param example It follows "a URL such as". */
export function httpUrl(example: string): z.ZodType<string> {
  const wanted = `expected a URL such as ${example}`;
  return z.string(wanted).refine((text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    return url !== undefined && /^https?:$/.test(url.protocol) && url.username + url.password === "";
  }, wanted);
}

export const facilitatorUrl = httpUrl("http://127.0.0.1:4022, with any password in a header");
