// Finds broken guards in an intent bridge or an escrow.
import {
  advance,
  type Asset,
  attempt,
  checkOptions,
  Inconclusive,
  type Participant,
  type SuiteContext,
} from "../../chains/soroban/index.js";
import { suiteContext } from "../options.js";
import { checkNames, type IntentsOptions, intentsOptions, type Options, requireKnown } from "./options.js";
import { stellarBridge } from "./stellar.js";
import type { Bridge } from "./universal/adapter.js";
import { analyse } from "./universal/analysis.js";
import { bookOf, Declarer, momentsIn } from "./universal/declare.js";
import type { Deed } from "./universal/model.js";
import { NO_ORDER, noOrderNote } from "./universal/no-order.js";
import { noteRecovery } from "./universal/notes.js";
import { candidatesOf } from "./universal/orders.js";
import { recover, type Recovery, withDeadline } from "./universal/recover.js";
import { AMOUNT } from "./universal/sources.js";
import { says } from "../../infer/words/says.js";

const SPARE_FUNDS = 10n * AMOUNT;
const ALLOWANCE = 1_000_000n * AMOUNT;

/** Makes the tokens ready for a bridge that pulls or mints them, and says whether its refusals showed the need. */
function readyTokens({ world }: SuiteContext, { stuck }: Recovery, { parties, self, tokens }: Bridge): boolean {
  const errors = stuck.flatMap(({ deed }) => deed?.effect.error ?? []);
  const pulls = errors.some(({ name }) => says(name, "allowance"));
  const mints = errors.some((it) => it.function === "mint");
  const terms = { spender: self, amount: ALLOWANCE, expiration_ledger: world.now.ledger + world.settings.ttl.max - 1 };
  for (const token of tokens as Asset[]) {
    if (pulls) {
      for (const from of Object.values(parties)) attempt(() => token.approve({ from, ...terms }));
    }
    if (mints && "set_admin" in token) attempt(() => token.set_admin({ new_admin: self }));
  }
  return pulls || mints;
}

function recoverPrepared(context: SuiteContext, bridge: Bridge, options: Options): Recovery {
  const prepared = [] as Deed[];
  const { depositor } = bridge.parties;
  const once = (onTrial?: string): Recovery => {
    const setting = { bridge, pins: options.arguments, hints: options.hints, chains: { own: [], foreign: [] } };
    const recovery = recover(candidatesOf(bridge.shape, { ...options, onTrial }), setting, options);
    prepared.push(...recovery.prepared);
    return { ...recovery, prepared };
  };
  // They stand for other people's deposits. An empty contract would refuse a second payout for want of funds.
  if (options.prepare) {
    for (const token of bridge.tokens as Asset[])
      attempt(() => token.transfer({ from: depositor, to: bridge.self, amount: SPARE_FUNDS }));
  }
  const first = once();
  return withDeadline(options.prepare && readyTokens(context, first, bridge) ? once() : first, bridge, once);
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

  const analysis = analyse(recoverPrepared(context, bridge, options), bridge);
  requireKnown("accept", "invariant", options.accept, [
    "gated_fill",
    ...analysis.templates.map((it) => `${it.function}.${it.violation}`),
  ]);
  noteRecovery(context, analysis);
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
