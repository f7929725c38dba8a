import { existsSync } from "node:fs";
import { SuiteError } from "../core/errors.js";
import { facilitatorUrl } from "../packs/x402/facilitator-url.js";
import { writeWhole } from "../io/files.js";
import { testFacilitator, type TestFacilitatorOptions } from "../services/facilitator/test-facilitator.js";
import { linkTypes } from "./init-command.js";
import type { OutputFlags } from "./outputs.js";
import { headerOf } from "./flags.js";
import { present } from "./run-command.js";

const CONFIG = "x402.squall.ts";
/** On Windows a command is run by cmd.exe. */
const SAMPLE_COMMAND =
  process.platform === "win32"
    ? `'set "RPC_URL=%SQUALL_RPC_URL%" && set "SECRET_KEY=%SQUALL_FACILITATOR_SECRET%" && npm start'`
    : "'RPC_URL=$SQUALL_RPC_URL SECRET_KEY=$SQUALL_FACILITATOR_SECRET npm start'";

export interface X402Flags extends Omit<TestFacilitatorOptions, "headers" | "accounts">, OutputFlags {
  readonly header?: readonly string[];
  readonly account?: readonly string[];
  readonly color: boolean;
}

/** The error does not repeat what was given, which may be a secret. */
function checkUrl(url: string | undefined): void {
  const issue = facilitatorUrl.optional().safeParse(url).error?.issues[0];
  if (issue) throw new SuiteError(`the facilitator's URL: ${issue.message}`, null);
}

export async function x402Test(url: string | undefined, flags: X402Flags): Promise<void> {
  const {
    json,
    html,
    junit,
    color,
    header = [],
    account,
    config = existsSync(CONFIG) ? CONFIG : undefined,
    ...options
  } = flags;
  checkUrl(url);
  if ([url, config, options.command].every((it) => it === undefined))
    throw new SuiteError(
      "name the facilitator's URL or its --command, or write a configuration with `squall x402 init`",
      null,
    );
  const headers = Object.fromEntries(header.map(headerOf));
  await present({ json, html, junit, color }, ({ signal, onEvent }) =>
    testFacilitator({ ...options, signal, onEvent, url, config, headers, accounts: account }),
  );
}

function configFor(url: string | undefined, command: string | undefined): string {
  const line = (name: string, value: string | undefined, example: string): string =>
    value === undefined ? `// ${name}: ${example},` : `${name}: ${JSON.stringify(value)},`;
  return `import { suite } from "squall-fuzz";
import { x402 } from "squall-fuzz/packs";

suite("facilitator", (context) => {
  x402(context, {
    // Where it serves /verify, /settle and /supported. With a command and no URL, it is given a free PORT.
    ${line("url", url ?? (command === undefined ? "http://127.0.0.1:4022" : undefined), '"http://127.0.0.1:4022"')}

    // It must use the sandbox as its RPC for stellar:testnet. Unless Squall starts it, that is http://127.0.0.1:8000.
    // A command is given PORT, SQUALL_RPC_URL, SQUALL_ASSET, and a funded key in SQUALL_FACILITATOR_SECRET.
    ${line("command", command, SAMPLE_COMMAND)}

    // headers: { authorization: \`Bearer \${process.env.FACILITATOR_KEY}\` },
    // asset: "CODE:ISSUER", // the default is Testnet's USDC
    // otherAssets: "refused", // or "accepted"
    // maxFee: 50_000, // the most that it should bid, in stroops
  });
});
`;
}

export function x402Init(url: string | undefined, { command }: X402Flags): void {
  checkUrl(url);
  const isNew = !existsSync(CONFIG);
  if (isNew) writeWhole(CONFIG, configFor(url, command));
  console.log(isNew ? `Wrote ${CONFIG}.` : `Left ${CONFIG} as it is.`);
  linkTypes();
  console.log("Next: say in it how to reach or start the facilitator, then squall x402 test");
}
