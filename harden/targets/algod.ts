// Bodies for the embedded Algorand ledger, over HTTP on loopback. Each is tried as a simulation and as a group to send.
import assert from "node:assert/strict";
import { encodeJSON, encodeMsgpack, decodeSignedTransaction, modelsv2 } from "algosdk";
import { Key, Ledger, serveAlgod, TESTNET } from "../../engine/chains/algorand/index.js";
import { groupOf, pay, transfer, validFrom } from "../../engine/packs/x402/algorand/transactions.js";
import { type MakeTarget, texts } from "../target.js";

/** msgpack's nil, its lists, maps and bytes of each width, and its widest numbers. */
const DELIMITERS = [
  "c0",
  "90",
  "80",
  "a0",
  "c400",
  "dcffff",
  "ddffffffff",
  "dfffffffff",
  "c6ffffffff",
  "cfffffffffffffffff",
  "ff",
  "cb",
];

export const target: MakeTarget = async (isPlanted) => {
  const key = new Key(new Uint8Array(32).fill(1));
  const { address } = key;
  const ledger = new Ledger(TESTNET.genesis, 5n);
  ledger.state.accounts.set(address, { microAlgos: 10_000_000n, holdings: new Map([[7n, 10n]]) });
  // Nothing is kept, so that each input can be sent twice.
  ledger.submit = (group): void => void ledger.simulate(group);
  ledger.closeRound = (): void => undefined;
  const server = await serveAlgod(ledger, 0);
  const drafts = [{ ...pay(address, address, 1n), fee: 2000n }, transfer(address, address, 7n, 5n)];
  const signed = groupOf(
    drafts.map((it) => ({ ...it, key, note: undefined })),
    validFrom(1n, TESTNET),
  ).map(({ bytes }) => bytes);
  const txnGroups = [new modelsv2.SimulateRequestTransactionGroup({ txns: signed.map(decodeSignedTransaction) })];
  const simulation = new modelsv2.SimulateRequest({ txnGroups, allowEmptySignatures: true });
  return {
    seeds: [Buffer.concat(signed), encodeMsgpack(simulation), ...texts(encodeJSON(simulation))],
    delimiters: DELIMITERS.map((hex) => Buffer.from(hex, "hex")),
    nested: (depth) => Buffer.from(`81a374786e${"91".repeat(depth)}c0`, "hex"),
    async evaluate(body) {
      const refusals: string[] = [];
      for (const route of ["transactions", "transactions/simulate"]) {
        const response = await fetch(`${server.url}/v2/${route}`, { method: "POST", body: new Uint8Array(body) });
        const text = await response.text();
        assert.ok(response.status !== (isPlanted ? 400 : 500), `the server itself failed: ${text}`);
        if (response.ok) return { digest: text };
        refusals.push((JSON.parse(text) as { message: string }).message);
      }
      return { refusals };
    },
    close: () => server.close(),
  };
};
