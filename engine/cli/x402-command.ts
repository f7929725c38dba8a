import { existsSync } from "node:fs";
import { SuiteError } from "../core/errors.js";
import { facilitatorUrl } from "../packs/x402/facilitator-url.js";
import { writeWhole } from "../io/files.js";
import { testFacilitator, type TestFacilitatorOptions } from "../services/facilitator/test-facilitator.js";
import { linkTypes } from "./init-command.js";
import type { OutputFlags } from "./outputs.js";
import { headerOf } from "./flags.js";
import { configFor } from "./x402-config.js";
import { present } from "./run-command.js";

const CONFIG = "x402.squall.ts";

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

export function x402Init(url: string | undefined, { chain, command, algod }: X402Flags): void {
  checkUrl(url);
  if (algod !== undefined && chain !== "algorand") throw new SuiteError("--algod needs --chain algorand", null);
  const isNew = !existsSync(CONFIG);
  if (isNew) writeWhole(CONFIG, configFor({ url, chain, command, algod }));
  console.log(isNew ? `Wrote ${CONFIG}.` : `Left ${CONFIG} as it is.`);
  linkTypes();
  const isReady = isNew && (url ?? command) !== undefined;
  console.log(`Next: ${isReady ? "" : "say in it how to reach or start the facilitator, then "}squall x402 test`);
}
