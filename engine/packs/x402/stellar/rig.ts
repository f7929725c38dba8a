// Starts the sandbox, and the facilitator if it has a command, and waits until the two can be used.
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Keypair, StrKey } from "@stellar/stellar-sdk/base";
import getPort from "get-port";
import ms from "ms";
import {
  type CheckContext,
  Inconclusive,
  type Launched,
  type Send,
  SuiteError,
} from "../../../chains/soroban/index.js";
import type { X402Settings } from "../options.js";
import { Facilitator, type Supported } from "../universal/facilitator.js";
import type { Rig } from "../universal/scenario.js";
import { SIGNED_SECONDS, StellarAdapter } from "./adapter.js";
import { FEE_FUNDS, Sandbox } from "./sandbox.js";
import { serveEmptyLedger } from "../../../chains/soroban/rpc/index.js";

const USUAL_RPC_PORT = 8000;
const RETRY_MILLISECONDS = 100;

async function openChain({ defer }: CheckContext, { rpcPort, command, asset }: X402Settings): Promise<StellarAdapter> {
  const port = rpcPort ?? (command === undefined ? USUAL_RPC_PORT : 0);
  // With no tick the ledger stands still between payments, so a bound on expiry is exact.
  const served = await serveEmptyLedger({ port, tick: "never", timeBounds: "wall" }).catch((thrown: unknown) => {
    throw thrown instanceof SuiteError
      ? new Inconclusive(`the sandbox's ${thrown.message.replace("--port", "`rpcPort`, or --rpc-port")}`)
      : thrown;
  });
  defer(() => served.close());
  const sandbox = new Sandbox(served);
  const issuer = Keypair.random().publicKey();
  return new StellarAdapter(sandbox, [
    await sandbox.issue(asset),
    await sandbox.issue(`OTHER:${issuer}`),
    await sandbox.issue(`THIRD:${issuer}`),
  ]);
}

function sender(
  { request, note }: CheckContext,
  { headers, timeout }: X402Settings,
  launched: Launched | undefined,
): Send {
  return async (url, options) => {
    try {
      return await request(url, { ...options, headers, timeout });
    } catch (thrown) {
      if (!(thrown instanceof Inconclusive) || launched?.ending === undefined) throw thrown;
      throw new Inconclusive(`${thrown.message}, and its command has ended with ${launched.ending}`);
    } finally {
      const output = launched?.takeOutput().trim();
      if (output) note("its command printed", output);
    }
  };
}

/** The tries are no evidence of anything, so they go round `request`. */
async function awaitListening(url: string, wait: string, launched: Launched | undefined): Promise<void> {
  const { hostname, port, protocol } = new URL(url);
  const target = {
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || (protocol === "https:" ? 443 : 80)),
    timeout: 1000,
  };
  const isListening = (): Promise<boolean> =>
    new Promise((resolve) => {
      const socket = connect(target)
        .on("error", () => undefined)
        .on("timeout", () => socket.destroy());
      socket
        .on("close", () => resolve(false))
        .on("connect", () => {
          resolve(true);
          socket.destroy();
        });
    });
  const deadline = performance.now() + ms(wait as ms.StringValue);
  const hasFailed = (): boolean => launched?.ending !== undefined && launched.ending !== "status 0";
  while (!(await isListening())) {
    if (launched && hasFailed()) {
      const output = launched.takeOutput().trim().replace(/\s+/g, " ");
      throw new Inconclusive(
        `its command ended with ${launched.ending ?? ""} before it listened${output ? `: ${output}` : ""}`,
      );
    }
    if (performance.now() > deadline)
      throw new Inconclusive(`nothing listened at ${new URL(url).origin} within ${wait}`);
    await sleep(RETRY_MILLISECONDS);
  }
}

function accountsOf({ signers }: Supported, network: string): string[] {
  return [network, "stellar:*"]
    .flatMap((name) => signers[name] ?? [])
    .filter((it) => StrKey.isValidEd25519PublicKey(it));
}

export async function startRig(context: CheckContext, settings: X402Settings): Promise<Rig<StellarAdapter>> {
  const { command, otherAssets, maxFee, wait = command === undefined ? undefined : "30s" } = settings;
  for (const value of Object.values(settings.headers)) context.secret(value);
  const chain = await openChain(context, settings);
  const { served } = chain.sandbox;
  const key = Keypair.random();
  const url = settings.url ?? `http://127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
  context.secret(new URL(url));
  const endow = (address: string): void => served.setBalance(address, FEE_FUNDS);
  [key.publicKey(), ...settings.accounts].forEach(endow);
  const env = {
    SQUALL_RPC_URL: served.url,
    SQUALL_FACILITATOR_SECRET: key.secret(),
    SQUALL_ASSET: chain.tokens[0].contract,
    ...(new URL(url).port && { PORT: new URL(url).port }),
  };
  const launched = command === undefined ? undefined : context.launch(command, { env, cwd: settings.cwd });
  if (wait !== undefined) await awaitListening(url, wait, launched);
  const facilitator = new Facilitator(url, sender(context, settings, launched));
  const supported = await facilitator.supported();
  accountsOf(supported, chain.network).forEach(endow);
  for (const account of [...accountsOf(supported, chain.network), ...settings.accounts]) chain.accounts.add(account);
  chain.maxFee = maxFee === undefined ? undefined : BigInt(maxFee);
  const advice = `It must use the RPC at ${served.url} for ${chain.network}, take the asset ${chain.tokens[0].contract}, and list its accounts in /supported or have them in \`accounts\`.`;
  const lateMilliseconds = ms((settings.lateWait ?? `${SIGNED_SECONDS}s`) as ms.StringValue);
  return {
    context,
    chain,
    facilitator,
    supported,
    otherAssets,
    lateMilliseconds,
    advice,
    audited: [],
    knownFaults: new Set(),
  };
}
