import type { TestContext } from "node:test";
import { Keypair } from "@stellar/stellar-sdk";
import { Algodv2, generateAccount } from "algosdk";
import { type Report, run } from "../../engine/index.js";
import type { Fault as AlgorandFault } from "../../examples/x402-algorand/faults.js";
import { HomeMade as AlgorandHomeMade } from "../../examples/x402-algorand/home-made.js";
import type { Fault } from "../../examples/x402/faults.js";
import { HomeMade } from "../../examples/x402/home-made.js";
import { listen } from "../../examples/x402/http.js";
import { project } from "./project.js";
import { urlOf } from "./servers.js";

export const homeMade = async (t: TestContext, rpcPort: number, fault?: Fault, key = Keypair.random()) =>
  urlOf(t, await listen(new HomeMade(`http://127.0.0.1:${rpcPort}`, key, fault), 0));

export const SUPPORTED = { kinds: [{ x402Version: 2, scheme: "exact", network: "stellar:testnet" }], signers: {} };

export const homeMadeOnAlgorand = async (
  t: TestContext,
  port: number,
  fault?: AlgorandFault,
  account = generateAccount(),
) => urlOf(t, await listen(new AlgorandHomeMade(new Algodv2("", `http://127.0.0.1:${port}`), account, fault), 0));

/** Runs a suite for each facilitator, in one worker. */
export const examinerOn =
  (common: object) =>
  async (t: TestContext, facilitators: Record<string, object>, options = {}) => {
    const { folder } = project(t, {
      "a.squall.ts": `import { suite } from "squall-fuzz";
        import { x402 } from "squall-fuzz/packs";
        for (const [name, options] of Object.entries(${JSON.stringify(facilitators)}))
          suite(name, (context) => x402(context, { ...${JSON.stringify(common)}, ...options }));`,
    });
    return Object.fromEntries((await run(folder, { workers: 1, ...options })).map((report) => [report.suite, report]));
  };

export const said = ({ findings, doubts }: Report) =>
  [...findings.map((it) => it.violation), ...doubts].map((it) => it.message).join("\n");

export const idsThat = (status: string, { invariants }: Report) =>
  invariants.filter((it) => it.status === status).map(({ name }) => name.split(" ")[0]);
