// Puts a facilitator to one rule: in its fixed scenarios, or in drawn ones.
import { Concern, fc, Inconclusive } from "../../../core/index.js";
import { type PaymentAdapter, TERM_TAMPERINGS } from "./adapter.js";
import { RECEIPT_FAULTS } from "./judge.js";
import { play, playOrdinary, Refused, Unclear } from "./play.js";
import {
  honest,
  type Request,
  type Rig,
  type RequestRounds,
  type Procedure,
  type Scenario,
  SETTLE,
  tamperingText,
  VERIFY,
} from "./scenario.js";

const LONGEST_ROUND = 4;
const MOST_ROUNDS = 4;
const MOST_TAMPERINGS = 3;
/** Each of a silent facilitator's checks would wait out the timeout. */
const MOST_SILENCES = 2;

const silences = new WeakMap<object, Unclear[]>();

/** A facilitator that refuses everything would pass every other part. Says whether it answered. */
async function control(rig: Rig, name: string): Promise<boolean> {
  const earlier = silences.get(rig) ?? [];
  let silence = earlier.at(MOST_SILENCES - 1);
  await rig.context.part(name, async () => {
    try {
      if (silence) throw silence;
      const excused = RECEIPT_FAULTS.filter((kind) => rig.knownFaults.has(kind));
      return await play(rig, { ...(await honest(rig)), excused }, [[VERIFY], [SETTLE]], true);
    } catch (thrown) {
      if (thrown instanceof Unclear) silence = thrown;
      if (!(thrown instanceof Concern) || thrown.isWarning) throw thrown;
      if (rig.knownFaults.has(thrown.subject)) throw new Inconclusive("it went wrong, as an earlier finding shows");
      rig.knownFaults.add(thrown.subject);
      throw thrown;
    }
  });
  silences.set(rig, silence ? [...earlier, silence] : []);
  return silence === undefined;
}

/** The second control shows that the refusals were not those of a facilitator that had broken down. */
async function controlled(rig: Rig, trial: () => Promise<unknown>): Promise<void> {
  if (!(await control(rig, "an honest payment"))) return;
  await trial();
  await control(rig, "an honest payment afterwards");
}

/** A refusal is a fault only in a facilitator that is working, so an ordinary payment must go through just after it. */
async function accuseOfRefusal(rig: Rig, name: string, { endpoint, reason }: Refused): Promise<never> {
  await playOrdinary(rig, [[VERIFY], [SETTLE]]);
  throw new Concern("wrongly refused", `/${endpoint} refused ${name} (${reason}), and then took an ordinary one.`);
}

async function playScenario<Chain extends PaymentAdapter>(rig: Rig<Chain>, scenario: Scenario<Chain>): Promise<void> {
  const { name, prepare, rounds = [[SETTLE], [VERIFY]], isRequired } = scenario;
  await rig.context.part(name, async () => {
    const subjects = [await prepare(rig)].flat();
    try {
      for (const subject of subjects) await play(rig, subject, rounds, true);
    } catch (thrown) {
      if (isRequired && thrown instanceof Refused) await accuseOfRefusal(rig, name, thrown);
      throw thrown;
    }
    return subjects.length > 0 || undefined;
  });
}

export async function examine<Chain extends PaymentAdapter>(rig: Rig<Chain>, rule: Procedure<Chain>): Promise<void> {
  await controlled(rig, async () => {
    for (const scenario of rule.scenarios) await playScenario(rig, scenario);
    await rule.afterwards?.(rig);
  });
}

const requestsOn = ({ feePayerTamperings = [] }: PaymentAdapter): fc.Arbitrary<Request> =>
  fc.record({
    endpoint: fc.constantFrom("settle", "verify"),
    isAnother: fc.constantFrom(false, false, false, true),
    tamperings: fc.oneof(
      { withCrossShrink: true },
      fc.constant([]),
      fc.subarray([...TERM_TAMPERINGS, ...feePayerTamperings], { minLength: 1, maxLength: MOST_TAMPERINGS }),
    ),
  });

function roundsText(rounds: RequestRounds): string {
  const requestText = ({ endpoint, isAnother, tamperings = [] }: Request): string =>
    `${endpoint} ${isAnother ? "another payment" : "it"}${tamperings.length > 0 ? ` with ${tamperings.map(tamperingText).join(" and ")}` : ""}`;
  return rounds
    .map((round, at) => `${at + 1}. ${round.length > 1 ? "at once: " : ""}${round.map(requestText).join("; ")}`)
    .join("\n");
}

export async function fuzz<Chain extends PaymentAdapter>(rig: Rig<Chain>, rule: Procedure<Chain>): Promise<void> {
  const lasting = rule.scenarios.filter(({ isFleeting }) => !isFleeting);
  if (lasting.length === 0) return examine(rig, rule);
  const cases = fc.record({
    scenario: fc.constantFrom<Scenario<Chain>[]>(...lasting),
    rounds: fc.array(fc.array(requestsOn(rig.chain), { minLength: 1, maxLength: LONGEST_ROUND }), {
      minLength: 1,
      maxLength: MOST_ROUNDS,
    }),
  });
  await controlled(rig, async () => {
    // In drawn rounds any request may rightly be refused, so they cannot show that a payment is taken.
    for (const scenario of rule.scenarios.filter(({ isRequired }) => isRequired)) await playScenario(rig, scenario);
    await rig.context.forAll(cases, async ({ scenario, rounds }) => {
      const subjects = [await scenario.prepare(rig)].flat();
      try {
        for (const subject of subjects) await play(rig, subject, rounds, false);
      } catch (thrown) {
        if (thrown instanceof Concern)
          thrown.message += `\nFor a payment ${subjects[0]?.flaw ?? "that is honest"}:\n${roundsText(rounds)}`;
        throw thrown;
      }
      return subjects.length > 0 || undefined;
    });
    await rule.afterwards?.(rig);
  });
}
