// How long a large snapshot takes to load, and how fast steps run on it beside the same steps on an empty ledger.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { StrKey } from "@stellar/stellar-sdk";
import { run } from "squall-fuzz";
import { addressOf } from "../engine/index.js";
import { sha256 } from "../engine/chains/soroban/network.js";
import { snapshotOf } from "../test/support/snapshots.js";
import { median, printTable, ROOT, spreadOf } from "./figures.js";

const ENTRIES = 100_000;
const CASES = 4000;
const WASM = `${ROOT}bench/contracts/minimal_token.wasm`;

/** Nearly all of its entries are other holders' balances of the token that the steps call. */
function writeSnapshot(file: string): string {
  const { made, json } = snapshotOf(({ world }) => {
    const [to] = world.actors("someone");
    const token = world.deploy("token", WASM);
    token.mint?.({ to, amount: 0n });
    return { token: addressOf(token), holder: to.address };
  });
  const crowded = json((all) => {
    const balance = JSON.stringify(all.find((it) => JSON.stringify(it.entry).includes(`"address":"${made.holder}"`)));
    const others = Array.from({ length: ENTRIES - all.length }, (_, at) => {
      const holder = StrKey.encodeEd25519PublicKey(sha256(String(at)));
      return JSON.parse(balance.replaceAll(made.holder, holder)) as (typeof all)[number];
    });
    return [...all, ...others].map(({ key, entry, live_until }): unknown => [key, [entry, live_until]]);
  });
  writeFileSync(file, crowded);
  return made.token;
}

export async function snapshot(rounds: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "squall-bench-"));
  const state = join(folder, "state.json");
  const loaded = join(folder, "a.squall.ts");
  const empty = `${ROOT}bench/transfer.squall.ts`;
  const loads = [] as number[];
  const ratios = [] as number[];
  try {
    const token = writeSnapshot(state);
    const load = `const began = performance.now(); world.load("state.json"); console.log(performance.now() - began);`;
    const source = readFileSync(empty, "utf8").replace("const holders", `${load} $&`);
    writeFileSync(loaded, source.replace(/world\.deploy.*/, `world.contract<Token>("${token}");`));
    const rateOf = async (file: string, seed: number): Promise<number> => {
      const onEvent = (event: { type: string; text?: string }): unknown => event.text && loads.push(Number(event.text));
      const [report] = await run(file, { suite: "minimal", cases: CASES, workers: 1, seed, onEvent });
      if (report?.outcome.status !== "held") throw new Error(`${file} did not hold`);
      return report.timing.steps_per_second;
    };
    for (let seed = 1; seed <= rounds; seed++) ratios.push((await rateOf(loaded, seed)) / (await rateOf(empty, seed)));
    const megabytes = (statSync(state).size / 1e6).toFixed(0);
    const ratioRow = [Math.min(...ratios), median(ratios), Math.max(...ratios)].map((it) => it.toFixed(2));
    printTable(
      [`${ENTRIES} entries, ${megabytes} MB`, "least", "median", "most", "target"],
      [
        ["world.load, in ms", ...spreadOf(loads), "5000"],
        ["steps per second, against an empty ledger", ...ratioRow, "0.80"],
      ],
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
