// The digests by which a repro records what it was found on.
import { createHash } from "node:crypto";
import { spellFields } from "../../../core/values/spell.js";
import { says } from "../../../infer/words/says.js";
import { version } from "../../../package/info.js";
import type { PresentBasis } from "../../../repro/disappearance.js";
import { evaluateFields } from "../../../repro/evaluate.js";
import { printPlan } from "../../../repro/print-plan.js";
import type { Repro } from "../../../repro/syntax.js";
import type { Provenance } from "../../../contract/driver.js";
import type { SuiteJob, OpenedSuite } from "../../open-suite.js";
import { type Selection, sliceOf } from "./source-slice.js";
import { SuiteModules } from "./suite-modules.js";

const digestOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 8);

/** Real state holds both code and data, and new state may differ in either. A fork's cache grows as it is read. */
const originsOf = ({ origins }: Provenance["setup"]): unknown[] | undefined =>
  origins?.map(({ kind, hash, ledger }) => (kind === "snapshot" ? hash : ledger));

export const codeDigestOf = ({ wasm, setup }: Provenance): string =>
  digestOf([...wasm.map(({ hash }) => hash), ...(originsOf(setup) ?? [])]);

/** What set-up did, which its source does not show if Squall wrote that, or if it loads a snapshot. */
function effectsOfSetUp({ settings, setup, wasm }: Provenance): string {
  const actions = setup.actions.map((it) => {
    if (it.kind === "call") return [it.call.contract, it.call.function, it.call.args];
    if (it.kind === "advance") return [it.gap.ledgers, it.gap.seconds];
    return [it.kind, "strkey" in it && it.strkey, "hash" in it && it.hash];
  });
  const text = JSON.stringify([settings.auth, settings.ttl?.name, originsOf(setup), actions]);
  return wasm.reduce((rest, { hash }) => rest.replaceAll(hash, "a Wasm"), text);
}

/** Code that has gained one of these may refuse every step until it is called, which an older plan does not do. */
const settersOf = ({ outline }: OpenedSuite): string[] =>
  outline.handlers
    .map(({ name }) => name)
    .filter((name) => says(name.split(".").at(-1) ?? "", "initializer", "perhaps an initializer"));

function stepsOf({ lines, found }: Repro): unknown[] {
  const steps = lines.map((line) => {
    if (line.kind === "wait") return [line.gap.ledgers, line.gap.seconds];
    const args = evaluateFields(line.args, ({ name, address }) => ({ name, address }));
    // A stated outcome replaces the handler's `expect`, so it can hide a violation. To demand success cannot hide an invariant's.
    const isAboutHandler = found.some(({ text }) => text === line.handler.text);
    const stated = isAboutHandler ? [line.outcome?.kind.text, line.outcome?.error?.text] : [];
    return [line.actor.text, line.handler.text, spellFields(args), ...stated];
  });
  return [steps, found.map(({ text }) => text)];
}

/** Works out the basis of any steps on one suite. */
export class SuiteBasis {
  private readonly modules: SuiteModules;

  constructor(
    private readonly job: Pick<SuiteJob, "target" | "suite">,
    private readonly opened: OpenedSuite,
  ) {
    this.modules = new SuiteModules(opened.sources);
  }

  /** The test whose state the suite begins from. */
  get test(): string | undefined {
    return this.opened.provenance.setup.origins?.find(({ test }) => test !== undefined)?.test;
  }

  of(repro: Repro): PresentBasis {
    const { target } = this.job;
    const { file } = target;
    const { provenance } = this.opened;
    const code = codeDigestOf(provenance);
    const effects = effectsOfSetUp(provenance);
    const steps = digestOf(stepsOf(repro));
    if (target.kind !== "suite") {
      // The rest of a generated suite follows from the code, and from the release of Squall.
      const setup = digestOf(printPlan(target.plan), effects, ...settersOf(this.opened));
      const digests = { code, setup, handlers: digestOf(version), invariant: digestOf(), steps };
      return { digests, unseenInput: undefined, isGenerated: true };
    }
    const sources = repro.found.map(({ text }) => text);
    const called = repro.lines.flatMap((line) => (line.kind === "call" ? line.handler.text : []));
    const setUp = sliceOf(this.modules, file, this.selecting("", []));
    const handlers = sliceOf(this.modules, file, this.selecting("handler", [...called, ...sources]));
    const invariant = sliceOf(this.modules, file, this.selecting("invariant", sources));
    const digests = {
      code,
      setup: digestOf(setUp.text, effects),
      handlers: digestOf(handlers.text),
      invariant: digestOf(invariant.text),
      steps,
    };
    return { digests, unseenInput: handlers.unseenInput ?? invariant.unseenInput, isGenerated: false };
  }

  /** Keeps the suite's set-up, and of its declarations only these. */
  private selecting(wantedKind: string, wantedNames: readonly string[]): Selection {
    const { handlers, invariants, checks, watches, measures, objectives, milestones } = this.opened.outline;
    const labels = [handlers, invariants, checks, watches, measures, objectives, milestones]
      .flat()
      .map(({ label }) => label);
    return (kind, name) => {
      if (kind === "suite") return name === this.job.suite ? "keep" : "drop";
      // A function of the user's may be called `check` too. Only what the suite did declare is taken for a declaration.
      if (!labels.includes(`${kind} ${JSON.stringify(name)}`)) return undefined;
      return kind === wantedKind && wantedNames.includes(name) ? "keep" : "drop";
    };
  }
}
