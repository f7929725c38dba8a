// Starts the facilitator if it has a command, and waits until it can be used with its ledger.
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import ms from "ms";
import { type CheckContext, Inconclusive, type Launched, type Send } from "../../../core/index.js";
import type { PaymentAdapter, PaymentLedger } from "./adapter.js";
import { Facilitator } from "./facilitator.js";
import type { Rig } from "./scenario.js";
import type { FacilitatorSettings } from "./settings.js";

const RETRY_MILLISECONDS = 100;
/** About as long as a payer's signature is good for, after which no network would take the transfer. */
const LATE_WAIT = "30s";

function sender(
  { request, note }: CheckContext,
  { headers, timeout }: FacilitatorSettings,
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

export async function startRig<Adapter extends PaymentAdapter>(
  context: CheckContext,
  settings: FacilitatorSettings,
  openLedger: () => Promise<PaymentLedger<Adapter>>,
): Promise<Rig<Adapter>> {
  const { command, otherAssets, maxFee, lateWait = LATE_WAIT } = settings;
  const { wait = command === undefined ? undefined : "30s" } = settings;
  for (const value of Object.values(settings.headers)) context.secret(value);
  const ledger = await openLedger();
  const url = settings.url ?? `http://127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
  context.secret(new URL(url));
  const env = { ...ledger.env, ...(new URL(url).port && { PORT: new URL(url).port }) };
  const launched = command === undefined ? undefined : context.launch(command, { env, cwd: settings.cwd });
  if (wait !== undefined) await awaitListening(url, wait, launched);
  const facilitator = new Facilitator(url, sender(context, settings, launched));
  const supported = await facilitator.supported();
  const { adapter, advice } = await ledger.connect(supported);
  return {
    context,
    chain: adapter,
    facilitator,
    supported,
    otherAssets,
    maxFee: maxFee === undefined ? undefined : BigInt(maxFee),
    lateMilliseconds: ms(lateWait as ms.StringValue),
    advice,
    audited: [],
    knownFaults: new Set(),
  };
}
