// Finds a set-up for a repro that carries none, when the one that is learned today does not show what it records.
//
// Such a file was played on whatever the learner of its day found: the barest set-up that the contract accepted, under
// the usual names and mostly with the likeliest settings. So the search undoes whatever today's learner adds to that.
import { dirname } from "node:path";
import { loadScaffolder } from "../../../chains/registry.js";
import { buildSuite } from "../../../contract/build-suite.js";
import type { Overrides } from "../../../contract/overrides.js";
import type { Scaffolder } from "../../../contract/scaffolder.js";
import { contractsOf, type SetupPlan } from "../../../contract/set-up-plan.js";
import type { ContractsTarget, PlannedTarget } from "../../../contract/target.js";
import { nameCodeFiles } from "../../../contract/usual-names.js";
import { SuiteError } from "../../../core/errors.js";
import { PlanRunner, withSettings } from "../../../infer/set-up/index.js";
import { LIKELIEST, solve, type Trial } from "../../../infer/solver/index.js";
import type { FittedPlan } from "../../../protocol/messages.js";
import { type Played, playRepro } from "../../../repro/play.js";
import { printPlan } from "../../../repro/print-plan.js";
import { recordedSources, showsRecord, stepsEndingAsRecorded } from "../../../repro/record.js";
import type { Repro } from "../../../repro/syntax.js";
import { loadGenerated } from "../../loader.js";
import { generatedSource } from "../../no-suite/generated-source.js";
import { planContracts } from "../../no-suite/learn.js";
import { barest } from "./barest.js";
import { namesMeantBy, namingsFor } from "./names.js";

/** A setting that the contract refuses costs one call. One that it accepts costs a whole set-up and a replay. */
const MOST_SETTINGS_TRIED = 300;
const MOST_SETTINGS_PLAYED = 32;
/** The intents pack searches in its own set-up, which makes each play far slower. */
const MOST_SETTINGS_PLAYED_WITH_PACK = 6;

/** The scores below that of a play in which no step ended as recorded. */
const REFUSED = -2;
const MISFIT = -1;

interface ScoredPlan extends FittedPlan {
  readonly score: number;
}

const bestOf = (plans: readonly ScoredPlan[]): ScoredPlan =>
  plans.reduce((best, other) => (other.score > best.score ? other : best));

class PlanFitter {
  private readonly scored = new Map<string, ScoredPlan>();

  constructor(
    private readonly scaffolder: Scaffolder,
    private readonly target: PlannedTarget,
    private readonly repro: Repro,
    private readonly overrides: Overrides,
  ) {}

  fit(): FittedPlan {
    const { target, repro } = this;
    const bare: SetupPlan[] = [];
    for (const learned of this.learnedPlans()) {
      const namings = namingsFor({ ...target, plan: learned }, repro);
      const barestOnes = namings.map((plan) => barest(plan, namesMeantBy(repro)));
      bare.push(...barestOnes);
      for (const plan of [...barestOnes, ...namings]) {
        const scored = this.score(plan);
        if (scored.showsRecord) return scored;
      }
    }
    const nearest = bestOf([...this.scored.values()]);
    // Other settings are only ever a way to show a violation. They must not be used to make a file pass.
    if (target.kind !== "contracts" || recordedSources(repro).length === 0) return nearest;
    return this.varySettings(target, bestOf(bare.map((plan) => this.score(plan))).plan) ?? nearest;
  }

  /** The file's day deployed every contract itself. If a factory makes the main one now, that is learned without the others too. */
  private *learnedPlans(): Generator<SetupPlan> {
    const { target, scaffolder } = this;
    // Laws came later than any such file, and would name what fitting takes out.
    yield { ...target.plan, laws: [] };
    const [main] = nameCodeFiles([target.file]);
    const isMade = contractsOf(target.plan).some((it) => it.kind === "adopt" && it.code === main?.name);
    if (target.kind === "contracts" && isMade) yield planContracts(scaffolder, { ...target, others: [] });
  }

  private varySettings(target: ContractsTarget, plan: SetupPlan): FittedPlan | undefined {
    const ledger = this.scaffolder.openLedger(nameCodeFiles([target.file, ...target.others]));
    const runner = new PlanRunner(ledger);
    const interfaces = new Map(ledger.codes.map((code) => [code.name, code.interface]));
    const { now } = ledger.port;
    const limit = this.scored.size + (target.pack ? MOST_SETTINGS_PLAYED_WITH_PACK : MOST_SETTINGS_PLAYED);

    const attempt = (varied: SetupPlan): Trial & { readonly scored?: ScoredPlan } => {
      const refused = runner.tryRun(varied);
      if (refused) return { effects: refused.effects, depth: REFUSED };
      const scored = this.score(varied);
      const isAccepted = scored.showsRecord;
      const endsSearch = isAccepted || this.scored.size >= limit;
      return { effects: { error: undefined, progress: 0 }, depth: scored.score, isAccepted, endsSearch, scored };
    };
    const { isAccepted, trial } = solve(
      withSettings(plan, interfaces, now, LIKELIEST).parameters,
      (assignment) => attempt(withSettings(plan, interfaces, now, assignment).plan),
      { mostTries: MOST_SETTINGS_TRIED },
    );
    return isAccepted ? trial.scored : undefined;
  }

  private score(plan: SetupPlan): ScoredPlan {
    const key = printPlan(plan).join("\n");
    const known = this.scored.get(key);
    if (known) return known;
    const played = this.play(plan);
    let score = REFUSED;
    if (played) score = played.problems.length > 0 ? MISFIT : stepsEndingAsRecorded(this.repro, played);
    const scored = { plan, score, showsRecord: played !== undefined && showsRecord(this.repro, played) };
    this.scored.set(key, scored);
    return scored;
  }

  /** Undefined if the plan cannot be run. */
  private play(plan: SetupPlan): Played | undefined {
    const { scaffolder, target } = this;
    try {
      const [definition] = loadGenerated(generatedSource(scaffolder, { ...target, plan }));
      if (!definition) return undefined;
      const { suite } = buildSuite(
        definition,
        dirname(target.file),
        { ...this.overrides, guide: false },
        () => undefined,
      );
      return playRepro(suite, this.repro);
    } catch (thrown) {
      if (thrown instanceof SuiteError) return undefined;
      throw thrown;
    }
  }
}

/** @param target With the plan that was learned. */
export async function fitPlan(target: PlannedTarget, repro: Repro, overrides: Overrides): Promise<FittedPlan> {
  const { plan, showsRecord: shows } = new PlanFitter(await loadScaffolder(), target, repro, overrides).fit();
  return { plan, showsRecord: shows };
}
