// The verdict of several shards. It is never better than one run of all their cases would have got.
import { isSameViolation, isSurpassed } from "../../core/verdict/judgement.js";
import { byCause } from "../../core/verdict/causes.js";
import { idleDoubt, unexercisedDoubt } from "../../core/verdict/idle-handlers.js";
import { outcomeOf, type Verdict } from "../../core/verdict/verdict.js";
import type { Doubt, Finding, HandlerReport, InvariantReport, ShardReport } from "../../protocol/report.js";
import { total } from "../../core/values/arithmetic.js";
import { ungrouped } from "../../wording/every-finding.js";
import { keyOfCallDoubt } from "../suite-code/review.js";

/** These say that something was never seen, so one shard that saw it answers them. */
const LACKS: readonly Doubt["kind"][] = [
  "handler_never_succeeded",
  "invariant_undecided",
  "nothing_to_check",
  "never_met",
];
/** These leave every invariant unsettled. */
const isGeneral = ({ kind, source }: Doubt, invariants: readonly InvariantReport[]): boolean =>
  kind === "handler_never_succeeded" ||
  kind === "never_met" ||
  (kind !== "stale_repro" && kind !== "nondeterministic" && !invariants.some(({ name }) => name === source));

const isSameDoubt = (left: Doubt, right: Doubt): boolean =>
  left.kind === right.kind &&
  left.source === right.source &&
  left.location?.line === right.location?.line &&
  (left.kind === "handler_never_succeeded" || left.message === right.message);

const distinct = <T>(all: readonly T[], isSame: (left: T, right: T) => boolean): T[] =>
  all.filter((it, at) => all.findIndex((other) => isSame(other, it)) === at);

/** Each violation once, in the fewest steps that any shard took. */
function shortest(shards: readonly ShardReport[], list: "findings" | "warnings"): Finding[] {
  const all = shards.flatMap((report) => ungrouped(report[list]).map((it) => ({ ...it, shard: report.shard.index })));
  return distinct(all, isSameViolation).map((first) =>
    all
      .filter((it) => isSameViolation(it, first))
      .reduce((best, it) => (it.log.steps.length < best.log.steps.length ? it : best)),
  );
}

function doubtsOf(shards: readonly ShardReport[], handlers: readonly HandlerReport[]): Doubt[] {
  const isEverywhere = (doubt: Doubt): boolean =>
    shards.every(({ doubts }) => doubts.some((it) => isSameDoubt(it, doubt)));
  const all = shards.flatMap(({ shard: { index, finished }, doubts }) =>
    finished || doubts.some(({ kind }) => kind === "interrupted")
      ? doubts.map((it) => (it.kind === "interrupted" ? { ...it, message: `shard ${index}: ${it.message}` } : it))
      : [{ kind: "interrupted", message: `shard ${index} stopped before its last suite` } as const, ...doubts],
  );
  const callsRun = new Set(shards.flatMap(({ shard }) => shard.calls_run ?? []));
  return distinct(all, isSameDoubt)
    .filter((doubt) => doubt.kind !== "functions_unexercised")
    .filter((doubt) => doubt.kind !== "call_never_ran" || !callsRun.has(keyOfCallDoubt(doubt)))
    .filter((doubt) => !LACKS.includes(doubt.kind) || isEverywhere(doubt))
    .map((doubt) => {
      const handler = handlers.find(({ name }) => doubt.kind === "handler_never_succeeded" && name === doubt.source);
      return (handler && idleDoubt(handler)) ?? doubt;
    })
    .concat(unexercisedDoubt(handlers) ?? []);
}

function mergeInvariant(copies: readonly InvariantReport[], isDoubted: boolean): InvariantReport {
  const find = (wanted: InvariantReport["status"]): InvariantReport | undefined =>
    copies.find(({ status }) => status === wanted);
  const worst = (find("violated") ?? find("inconclusive") ?? find("held") ?? copies[0]) as InvariantReport;
  const merged = { ...worst, checks: total(copies.map(({ checks }) => checks)) };
  if (worst.status === "violated" || worst.status === "skipped") return merged;
  return { ...merged, status: isDoubted ? "inconclusive" : worst.kind === "check" ? worst.status : "held" };
}

/** @param missing The numbers of the shards that gave no report. */
export function mergeVerdicts(
  shards: readonly ShardReport[],
  handlers: HandlerReport[],
  missing: readonly number[],
): Verdict {
  const [{ invariants, shard, sometimes }] = shards as [ShardReport];
  const findings = shortest(shards, "findings");
  const warnings = shortest(shards, "warnings").filter((it) => !isSurpassed(it, findings));
  const absence: Doubt = {
    kind: "missing_shard",
    message: `there is no report from ${missing.length === 1 ? "shard" : "shards"} ${missing.join(", ")} of ${shard.of}`,
  };
  const doubts = [...(missing.length > 0 ? [absence] : []), ...doubtsOf(shards, handlers)];
  return byCause({
    outcome: outcomeOf({ findings, warnings, doubts }),
    doubts,
    findings,
    warnings,
    handlers,
    sometimes: sometimes?.map((it, at) => ({
      ...it,
      times: total(shards.map((own) => own.sometimes?.[at]?.times ?? 0)),
    })),
    invariants: invariants.map(({ name }, at) =>
      mergeInvariant(
        shards.map((it) => it.invariants[at] as InvariantReport),
        doubts.some((doubt) => doubt.source === name || isGeneral(doubt, invariants)),
      ),
    ),
  });
}
