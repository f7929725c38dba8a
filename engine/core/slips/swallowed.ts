// A failure that the suite's own code caught can fail nothing.
import type { Doubt } from "../../protocol/report.js";
import type { Activity } from "../verdict/activity.js";
import { messageOf } from "../errors.js";
import { locationOf } from "../location.js";
import type { Declared } from "../suite/suite.js";
import type { CodeMonitor, Swallowed } from "./code-monitor.js";

/** The assertion that failed in one run of a handler or an invariant, or else what its `catch` clauses caught. */
export function swallowedIn(
  { failedAssertion: thrown }: Activity,
  monitor: CodeMonitor | undefined,
): Swallowed | undefined {
  return thrown === undefined ? monitor?.swallowed : { thrown, location: locationOf(thrown) };
}

export function swallowedDoubt({ name, label, location }: Declared, swallowed: Swallowed): Doubt {
  const [what] = messageOf(swallowed.thrown).split("\n");
  const advice = "Let it be thrown. To catch only a contract's refusal, use attempt().";
  return {
    kind: "assertion_swallowed",
    source: name,
    location: swallowed.location ?? location,
    message: `${label} caught a failure and went on (${what ?? ""}), so that could not fail the run. ${advice}`,
  };
}
