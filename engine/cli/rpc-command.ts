import { once } from "node:events";
import { Keypair } from "@stellar/stellar-sdk/base";
import { SuiteError } from "../core/errors.js";
import type { RpcOptions } from "../chains/soroban/rpc/options.js";
import { serveRpc } from "../services/servers.js";
import { seedOf } from "../chains/soroban/keys.js";
import { colorsFor, table } from "../terminal/text.js";
import { grouped, printable } from "../wording/text.js";

export interface RpcFlags extends Omit<RpcOptions, "from" | "onOutput"> {
  readonly snapshot?: string;
  readonly keys?: boolean;
  readonly color: boolean;
}

/** Anyone can work these out from the names, so they are no secrets. */
function secretOf(name: string, address: string): string {
  const keys = [seedOf("actor", name), seedOf("issuer", name.replace(/ issuer$/, ""))].map((it) =>
    Keypair.fromRawEd25519Seed(it),
  );
  return keys.find((key) => key.publicKey() === address)?.secret() ?? "";
}

export async function rpcCommand(
  file: string | undefined,
  { snapshot, keys, color, ...options }: RpcFlags,
): Promise<void> {
  if (file !== undefined && snapshot !== undefined) throw new SuiteError(`give either ${file} or --snapshot`, null);
  const server = await serveRpc({ ...options, from: file ?? snapshot, onOutput: (text) => process.stderr.write(text) });
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const { url, passphrase, addresses, now } = server;
  const colors = colorsFor(process.stdout, color);
  const rows = Object.entries(addresses).map(([name, address]) => [
    printable(name),
    address,
    keys ? secretOf(name, address) : "",
  ]);
  const lines = [
    ...table(["name", "address", keys ? "key, for this sandbox alone" : ""], rows, [], colors),
    `Passphrase  ${printable(passphrase)}`,
    `Ledger      ${grouped(now.ledger)}, at ${now.timestamp} s`,
    `Friendbot   ${url}/friendbot?addr=G...`,
    `Listening on ${colors.bold(url)}`,
  ];
  console.log(lines.join("\n"));
  await stopped;
  await server.close();
}
