// Starts the sandbox that a facilitator uses as its Stellar RPC.
import { Keypair, StrKey } from "@stellar/stellar-sdk/base";
import type { CheckContext } from "../../../chains/soroban/index.js";
import { serveEmptyLedger } from "../../../chains/soroban/rpc/index.js";
import type { X402Settings } from "../options.js";
import { onSandboxPort } from "../sandbox-port.js";
import type { PaymentLedger } from "../universal/adapter.js";
import { StellarAdapter } from "./adapter.js";
import { FEE_FUNDS, Sandbox } from "./sandbox.js";

/** Circle's on Testnet, which a facilitator is likeliest to take. The sandbox needs no key of its issuer. */
const TESTNET_USDC = "USDC:GBBD47IF6LWK7P7MDEVSCWR7DPUWV3NY3DTQEVFL4NAT4AQH3ZLLFLA5";

export async function openLedger(
  context: CheckContext,
  settings: X402Settings,
): Promise<PaymentLedger<StellarAdapter>> {
  // With no tick the ledger stands still between payments, so a bound on expiry is exact.
  const served = await onSandboxPort(settings, (port) => serveEmptyLedger({ port, tick: "never", timeBounds: "wall" }));
  context.defer(() => served.close());
  const sandbox = new Sandbox(served);
  const issuer = Keypair.random().publicKey();
  const adapter = new StellarAdapter(sandbox, [
    await sandbox.issue(settings.asset ?? TESTNET_USDC),
    await sandbox.issue(`OTHER:${issuer}`),
    await sandbox.issue(`THIRD:${issuer}`),
  ]);
  const asset = adapter.tokens[0].contract;
  const key = Keypair.random();
  const endow = (address: string): void => served.setBalance(address, FEE_FUNDS);
  [key.publicKey(), ...settings.accounts].forEach(endow);
  return {
    env: { SQUALL_RPC_URL: served.url, SQUALL_FACILITATOR_SECRET: key.secret(), SQUALL_ASSET: asset },
    connect({ signers }) {
      const listed = [adapter.network, "stellar:*"]
        .flatMap((name) => signers[name] ?? [])
        .filter((it) => StrKey.isValidEd25519PublicKey(it));
      listed.forEach(endow);
      for (const account of [...listed, ...settings.accounts]) adapter.accounts.add(account);
      const advice = `It must use the RPC at ${served.url} for ${adapter.network}, take the asset ${asset}, and list its accounts in /supported or have them in \`accounts\`.`;
      return Promise.resolve({ adapter, advice });
    },
  };
}
