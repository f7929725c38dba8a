import type { JSX } from "preact";
import type { Finding } from "../engine/protocol/report.js";
import { SourceLink } from "./source-link.js";
import { useShow } from "./words.js";

/** The place in the contract's source: that of the finding's trap, or else that of its function. */
export function ContractPlace({
  finding: { trap, function: called },
}: {
  readonly finding: Finding;
}): JSX.Element | null {
  const show = useShow();
  if (trap) {
    return (
      <div class="place">
        At <SourceLink location={trap.location} open={undefined} />
        {trap.message !== undefined && (
          <>
            : <code class="printed">{trap.message.split("\n").map(show).join("\n")}</code>
          </>
        )}
        {trap.callers?.map((caller) => (
          <div class="quiet">
            called from <SourceLink location={caller} open={undefined} />
          </div>
        ))}
      </div>
    );
  }
  if (!called) return null;
  return (
    <div class="place">
      In <code>{show(`${called.contract}.${called.name}`)}</code>, at{" "}
      <SourceLink location={called.location} open={undefined} />
    </div>
  );
}
