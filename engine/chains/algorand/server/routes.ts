// The routes of algod that a payment needs.
import { setTimeout as sleep } from "node:timers/promises";
import { type Encodable, isValidAddress, modelsv2 } from "algosdk";
import type { Ledger } from "../ledger/ledger.js";
import { need, Unmodelled } from "../ledger/refusals.js";
import * as replies from "./replies.js";
import { readGroup, readSimulation } from "./requests.js";

/** Short enough not to keep a facilitator waiting, and long enough that one which follows rounds lets no payment expire. */
const EMPTY_ROUND_MILLISECONDS = 250;

export class NotFound extends Error {}

type Reply = Encodable | undefined;
/** @param parts What the route's pattern captured. */
type Route = (ledger: Ledger, parts: readonly string[], body: Uint8Array) => Reply | Promise<Reply>;

function addressOf(text: string): string {
  need(isValidAddress(text), "failed to parse the address");
  return text;
}

function found<T>(value: T | undefined, message: string): T {
  if (value === undefined) throw new NotFound(message);
  return value;
}

const send: Route = (ledger, _, body) => {
  const group = readGroup(body);
  ledger.submit(group);
  ledger.closeRound();
  return new modelsv2.PostTransactionsResponse({ txid: group[0]?.txn.txID() ?? "" });
};

const simulate: Route = (ledger, _, body) => {
  const request = readSimulation(body);
  if (request.round && request.round !== ledger.lastRound) throw new Unmodelled("simulation in an earlier round");
  return replies.simulation(ledger, request);
};

const awaitRound: Route = async (ledger, [after = ""]) => {
  if (ledger.lastRound <= BigInt(after)) await sleep(EMPTY_ROUND_MILLISECONDS, undefined, { ref: false });
  if (ledger.lastRound <= BigInt(after)) ledger.closeRound();
  return replies.status(ledger);
};

const pending: Route = (ledger, [id = ""]) => {
  const evaluated = found(ledger.find(id), "could not find the transaction in the pool or in the last 1000 rounds");
  return replies.transaction(evaluated, evaluated.round);
};

const accountAsset: Route = (ledger, [address = "", id = ""]) => {
  const amount = ledger.state.account(addressOf(address)).holdings.get(BigInt(id));
  return replies.accountAsset(ledger, BigInt(id), found(amount, "account asset info not found"));
};

const asset: Route = ({ state }, [id = ""]) =>
  replies.asset(BigInt(id), found(state.asset(BigInt(id)), "asset does not exist"));

const ROUTES: readonly (readonly [RegExp, Route])[] = [
  [/^GET \/(?:health|ready)$/, () => undefined],
  [/^GET \/versions$/, replies.versions],
  [/^GET \/v2\/status$/, replies.status],
  [/^GET \/v2\/status\/wait-for-block-after\/(\d+)$/, awaitRound],
  [/^GET \/v2\/transactions\/params$/, replies.parameters],
  [/^POST \/v2\/transactions$/, send],
  [/^POST \/v2\/transactions\/simulate$/, simulate],
  [/^GET \/v2\/transactions\/pending\/(\w+)$/, pending],
  [/^GET \/v2\/accounts\/(\w+)$/, (ledger, [address = ""]) => replies.account(ledger, addressOf(address))],
  [/^GET \/v2\/accounts\/(\w+)\/assets\/(\d+)$/, accountAsset],
  [/^GET \/v2\/assets\/(\d+)$/, asset],
];

/** @param request Such as "GET /v2/status". */
export async function answer(ledger: Ledger, request: string, body: Uint8Array): Promise<Reply> {
  for (const [pattern, route] of ROUTES) {
    const match = pattern.exec(request.replace(/\/$/, ""));
    if (match) return route(ledger, match.slice(1), body);
  }
  throw new Unmodelled(`the route ${request}`);
}
