import type { JSX } from "preact";
import type { Mutant, MutationReport } from "../../engine/protocol/mutation.js";
import { functionsText, placeOfMutant } from "../../engine/wording/mutation.js";
import { namer, printable } from "../../engine/wording/text.js";
import { SourceLink } from "../source-link.js";
import { Steps } from "../steps.js";
import { spelledText, Terms } from "../words.js";

interface Props {
  readonly report: MutationReport;
  readonly mutant: Mutant;
  readonly isOpen: boolean;
  /** Opens its line, where there is an editor. */
  readonly open: (() => void) | undefined;
}

export function MutantPlace({ report, mutant, open }: Omit<Props, "isOpen">): JSX.Element {
  return mutant.location ? (
    <SourceLink location={mutant.location} open={open} />
  ) : (
    <>{printable(placeOfMutant(report, mutant))}</>
  );
}

export function SurvivorView({ report, mutant, isOpen, open }: Props): JSX.Element {
  const terms = { addresses: report.suites[mutant.suite ?? 0]?.addresses ?? {} };
  const show = namer(terms.addresses);
  const [first, ...others] = (mutant.differences ?? []).map(({ text }) => show(spelledText(text)));
  const steps = mutant.log?.steps ?? [];
  return (
    <Terms.Provider value={terms}>
      <details class="survivor" id={mutant.id} open={isOpen}>
        <summary>
          <span class="kind refused">{mutant.kind}</span>
          <span class="what">
            <b>{printable(mutant.description)}</b> in <code>{printable(functionsText(report, mutant))}</code>
            <small>{first}</small>
          </span>
        </summary>
        <div class="survival">
          {others.map((text) => (
            <p class="quiet">{text}</p>
          ))}
          <p>
            No invariant noticed. <MutantPlace report={report} mutant={mutant} open={open} />
          </p>
          {steps.length > 0 && <Steps steps={steps} failing={null} />}
        </div>
      </details>
    </Terms.Provider>
  );
}
