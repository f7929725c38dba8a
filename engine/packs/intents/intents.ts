// Finds broken guards in an intent bridge or an escrow.
import {
  advance,
  type Asset,
  attempt,
  checkOptions,
  Inconclusive,
  type Participant,
  type SuiteContext,
} from "../../index.js";
import { suiteContext } from "../options.js";
import { checkNames, type IntentsOptions, intentsOptions, type Options, requireKnown } from "./options.js";
import { stellarBridge } from "./stellar.js";
import type { Bridge } from "./universal/adapter.js";
import { analyse } from "./universal/analysis.js";
import { bookOf, Declarer, momentsIn } from "./universal/declare.js";
import { NO_ORDER, noOrderNote } from "./universal/no-order.js";
import { noteRecovery } from "./universal/notes.js";
import { type Candidate, candidatesOf } from "./universal/orders.js";
import { recover, type Recovery } from "./universal/recover.js";
import { AMOUNT } from "./universal/sources.js";

const [SPARE_FUNDS, ALLOWANCE] = [10n * AMOUNT, 1_000_000n * AMOUNT];

function recoverPrepared(
  { world }: SuiteContext,
  bridge: Bridge,
  candidates: readonly Candidate[],
  options: Options,
): Recovery {
  const { contract, prepare } = options;
  const [tokens, parties] = [options.tokens as Asset[], Object.values(bridge.parties)];
  const once = (): Recovery =>
    recover(
      candidates,
      { bridge, pins: options.arguments, hints: options.hints, chains: { own: [], foreign: [] } },
      options,
    );
  if (!prepare) return once();
  // They stand for other people's deposits. An empty contract would refuse a second payout for want of funds.
  for (const token of tokens)
    attempt(() => token.transfer({ from: bridge.parties.depositor, to: contract, amount: SPARE_FUNDS }));
  const first = once();
  const errors = first.stuck.flatMap(({ deed }) => deed?.effect.error ?? []);
  const [pulls, mints] = [
    errors.some(({ name }) => /allowance/i.test(name)),
    errors.some((it) => it.function === "mint"),
  ];
  const terms = {
    spender: contract,
    amount: ALLOWANCE,
    expiration_ledger: world.now.ledger + world.settings.ttl.max - 1,
  };
  for (const token of tokens) {
    for (const from of pulls ? parties : []) attempt(() => token.approve({ from, ...terms }));
    if (mints && "set_admin" in token) attempt(() => token.set_admin({ new_admin: contract }));
  }
  const second = pulls || mints ? once() : undefined;
  return second ? { ...second, prepared: [...first.prepared, ...second.prepared] } : first;
}

/** Works out a bridge's order and functions by calling it, and then tries to replay, misroute and mistime orders. */
export function intents(context: SuiteContext, given: IntentsOptions): void {
  checkOptions(suiteContext, context, "intents");
  const options = checkOptions(intentsOptions, given, "intents");
  const [depositor, solver, recipient, rival] = options.actors as [Participant, Participant, Participant, Participant];
  const bridge = stellarBridge(context.world, { ...options, parties: { depositor, solver, recipient, rival } });
  const candidates = candidatesOf(bridge.shape, options);
  checkNames(options, bridge.shape, candidates);
  if (!candidates.some(({ takesOrder }) => takesOrder)) {
    context.note(...noOrderNote(candidates));
    return context.check("intents", { run: () => Promise.reject(new Inconclusive(NO_ORDER)) });
  }

  const analysis = analyse(recoverPrepared(context, bridge, candidates, options), bridge);
  requireKnown("accept", "invariant", options.accept, [
    "gated_fill",
    ...analysis.templates.map((it) => `${it.function}.${it.violation}`),
  ]);
  noteRecovery(context, analysis, candidates);
  const book = context.world.ghost(bookOf({ history: [], latest: undefined }), "the calls that took effect");
  new Declarer(context, analysis, book).declare(options.accept);
  context.prefer({
    steps: [2, 8],
    advance: advance.oneOf(
      0,
      advance.aimed(() => momentsIn(book.value)),
    ),
  });
}
