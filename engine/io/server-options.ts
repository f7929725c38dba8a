// What names a server, in a suite and on the command line alike.
import * as z from "zod";

export const rpcUrl = z
  .url({ protocol: /^https?$/, error: "expected a URL that starts with http:// or https://" })
  .refine(
    (url) => !URL.canParse(url) || new URL(url).username + new URL(url).password === "",
    "expected no user name or password in it: use `headers`",
  );

export const rpcHeaders = z.record(
  z.string().regex(/^[\w-]+$/),
  z.string().regex(/^[\t -~]*$/, "expected one line of ASCII"),
);
