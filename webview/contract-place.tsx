import type { JSX } from "preact";
import type { Finding } from "../engine/protocol/report.js";
import { useControls } from "./controls.js";
import { SourceLink } from "./source-link.js";
import { useShow } from "./words.js";

/** The place in the contract's source: that of the finding's trap, or else that of its function. */
export function ContractPlace({ finding }: { readonly finding: Finding }): JSX.Element | null {
  const { trap, function: called } = finding;
  const show = useShow();
  const controls = useControls(finding);
  const opener = (depth: number): (() => void) | undefined => controls && ((): void => controls.openPlace(depth));
  if (trap) {
    return (
      <div class="place">
        At <SourceLink location={trap.location} open={opener(0)} />
        {trap.message !== undefined && (
          <>
            : <code class="printed">{trap.message.split("\n").map(show).join("\n")}</code>
          </>
        )}
        {trap.callers?.map((caller, at) => (
          <div class="quiet">
            called from <SourceLink location={caller} open={opener(at + 1)} />
          </div>
        ))}
      </div>
    );
  }
  if (!called) return null;
  return (
    <div class="place">
      In <code>{show(`${called.contract}.${called.name}`)}</code>, at{" "}
      <SourceLink location={called.location} open={opener(0)} />
    </div>
  );
}
