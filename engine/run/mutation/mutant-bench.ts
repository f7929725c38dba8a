// A worker's part in mutation, on the suite that it has open.
import type { BuiltSuite } from "../../contract/build-suite.js";
import type { MutatedCode, Mutator } from "../../contract/mutator.js";
import { portOf } from "../../contract/port.js";
import type { Tracer } from "../../core/chain/tracer.js";
import { SuiteError } from "../../core/errors.js";
import { casesWithChecks } from "../../core/mutation/case-plans.js";
import type { MutationCase } from "../../core/mutation/case-steps.js";
import type { Sides } from "../../core/mutation/contrast.js";
import { MutantTrial, type TrialResult, type TrialTerms, unscored } from "../../core/mutation/mutant-trial.js";
import { startDifferences } from "../../core/mutation/start-differences.js";
import {
  type Contact,
  type ContactReader,
  contactsOf,
  emptySurvey,
  type Survey,
  surveyCase,
} from "../../core/mutation/survey.js";
import type { Suite } from "../../core/suite/suite.js";
import type { MutantSite } from "../../protocol/mutation.js";

export class MutantBench {
  private readonly mutator: Mutator;
  private read: ContactReader = () => [];

  constructor(private readonly built: BuiltSuite) {
    const { mutator } = built.opened;
    if (!mutator)
      throw new SuiteError("only Soroban's Wasm can be mutated, and this suite is for another chain", built.location);
    this.mutator = mutator;
  }

  mutantsOf(hash: string, withLines: Uint8Array | undefined): MutantSite[] {
    return this.mutator.mutantsOf(hash, withLines);
  }

  /** Readies the survey, and gives what set-up reached. No call may have been made since set-up. */
  watch(hashes: readonly string[]): Contact[] {
    this.read = this.mutator.watch(hashes);
    return contactsOf(this.built.suite.tracer as Tracer, this.read);
  }

  *survey(seed: number, cases: readonly MutationCase[]): Generator<void, Survey> {
    const { suite } = this.built;
    const survey = emptySurvey();
    for (const it of cases)
      yield* surveyCase(suite, seed, it, it.index < casesWithChecks(suite.sequences.length), this.read, survey);
    return survey;
  }

  codeOf(site: Pick<MutantSite, "id" | "hash">): MutatedCode {
    return this.mutator.codeOf(site);
  }

  /** The mutant takes the original's place once set-up is over. */
  *tryMutant(code: MutatedCode, terms: TrialTerms): Generator<void, TrialResult> {
    this.mutator.install(code);
    return yield* new MutantTrial(
      this.sides(() => this.built.suite),
      terms,
    ).run();
  }

  /** @param onMutant The same suite, set up on the mutant, or the error with which that failed. */
  *trySetUp(code: MutatedCode, terms: TrialTerms, onMutant: BuiltSuite | SuiteError): Generator<void, TrialResult> {
    if (onMutant instanceof SuiteError) return unscored("traps", "set-up fails on it");
    const { suite } = this.built;
    const { stage, start } = suite;
    stage.restore(start);
    const change = this.mutator.changeTo(onMutant.opened.mutator as Mutator);
    if (!change) return unscored("no_difference", "only set-up reaches it, and leaves the same state");
    const differences = startDifferences(stage.chain.holdings(), onMutant.suite.stage.chain.holdings());
    this.mutator.install(code);
    const fromMutantsState = (): Suite => {
      stage.restore(start);
      stage.chain.release(start.chain + 1);
      change();
      return { ...suite, start: stage.save(start.ghosts) };
    };
    return yield* new MutantTrial(this.sides(fromMutantsState), terms, differences).run();
  }

  private sides(onMutant: () => Suite): Sides {
    const { mutator, built } = this;
    const port = portOf(built.opened.context.world, "mutation");
    return {
      original() {
        mutator.use(false);
        return built.suite;
      },
      mutant() {
        mutator.use(true);
        return onMutant();
      },
      paymentsOf: (call) => port.effectsOf(call)?.transfers ?? [],
    };
  }
}
