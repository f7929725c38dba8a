import { once } from "node:events";
import { SuiteError } from "../core/errors.js";
import { shownUrl } from "../core/checks/request-secrets.js";
import type { Charge, ServiceOptions } from "../services/facilitator/options.js";
import { serveVerification } from "../services/servers.js";
import { printable } from "../wording/text.js";

export interface ServeFlags extends Omit<ServiceOptions, "charge" | "onOutput"> {
  readonly price?: string;
  readonly payAsset?: string;
  readonly payTo?: string;
  readonly payFacilitator?: string;
  readonly payNetwork?: string;
}

export async function serveCommand(flags: ServeFlags): Promise<void> {
  const { price: amount, payAsset: asset, payTo, payFacilitator: facilitator, payNetwork: network, ...options } = flags;
  const charge: Charge | undefined =
    amount && asset && payTo && facilitator ? { amount, asset, payTo, facilitator, network } : undefined;
  if (!charge && [amount, asset, payTo, facilitator, network].some(Boolean))
    throw new SuiteError("to charge, give all of --price, --pay-asset, --pay-to and --pay-facilitator", null);
  const service = await serveVerification({ ...options, charge, onOutput: (text) => process.stderr.write(text) });
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  for (const [url, rpc] of Object.entries(service.rpcUrls))
    console.log(printable(`${shownUrl(url)} may be tested, and must use the node at ${rpc}`));
  console.log(`Listening on ${service.url}`);
  await stopped;
  await service.close();
}
