// Steps and calls as the report holds them.
import type {
  AuthorizedReport,
  CallReport,
  FrameReport,
  OutcomeReport,
  ResourcesReport,
  StepReport,
} from "../../protocol/report.js";
import type { AuthorizedCall, ChainCall, ChainTypes, Frame, StorageChange, StoredValue } from "../chain/call.js";
import type { Chain } from "../chain/chain.js";
import { messageOf } from "../errors.js";
import { locationOf } from "../location.js";
import { failedCallOf, type Outcome, type StepRecord, tookEffect } from "../suite/log.js";
import { identityOf } from "../chain/participant.js";
import { type Fields, mapFields } from "../values/plain-data.js";
import { spell, spellFields, spellIn } from "../values/spell.js";
import type { Handler } from "../suite/suite.js";
import { fieldsToJson, integerToJson, reportKey, toJson } from "../values/to-json.js";

const listToJson = (values: readonly unknown[]): unknown[] => values.map((value) => toJson(value));

function describeOutcome(outcome: Outcome): OutcomeReport {
  const { kind, error } = outcome;
  if (outcome.kind === "handler_error")
    return { kind, value: messageOf(outcome.thrown), message: messageOf(outcome.thrown) };
  if (!error) return { kind };
  const { contract, code, name, message } = error;
  return {
    kind,
    value: code ?? message,
    error: { contract, function: error.function, code: code ?? null, name },
    message,
  };
}

function describeReturn(value: unknown): Pick<StepReport, "return_value" | "return_text"> {
  return value === undefined ? {} : { return_value: toJson(value), return_text: spell(value) };
}

/** The sum of each of the named resources. */
function describeResources(
  names: readonly string[],
  all: readonly (ChainTypes["resources"] | undefined)[],
): ResourcesReport {
  const total = (name: string): number => all.reduce((sum, resources) => sum + (resources?.[name] ?? 0), 0);
  return Object.fromEntries(names.map((name) => [reportKey(name), total(name)]));
}

function describeFrame(frame: Frame): FrameReport {
  return {
    contract: frame.contract,
    function: frame.function,
    args: fieldsToJson(frame.args),
    ...(frame.error === undefined ? { return_value: toJson(frame.value) } : { error: frame.error, trap: frame.trap }),
    logs: listToJson(frame.logs),
    logs_before: frame.logsBefore === 0 ? undefined : frame.logsBefore,
    calls: frame.calls.map(describeFrame),
  };
}

function describeAuthorized(call: AuthorizedCall): AuthorizedReport {
  const calls = call.calls.map(describeAuthorized);
  return { contract: call.contract ?? null, function: call.function, args: listToJson(call.args), calls };
}

function describeChange(change: StorageChange): Omit<StepReport["storage"][number], "call"> {
  const side = (stored: StoredValue | undefined): StepReport["storage"][number]["before"] =>
    stored
      ? { ...(change.valueChanged && { value: toJson(stored.value) }), live_until: stored.liveUntil ?? null }
      : null;
  const { kind, owner = null, restored } = change;
  return { kind, owner, key: toJson(change.key), restored, before: side(change.before), after: side(change.after) };
}

/** @param metered False leaves out the resources, which take longer to work out than the call took. */
export function describeCall(call: ChainCall, metered = true): CallReport {
  const { error, operation } = call;
  const resources = metered ? call.resources : undefined;
  const { tree, trap } = call.explain?.() ?? { tree: call.tree };
  const outcome = describeOutcome(error ? { kind: error.kind, error } : { kind: "success", value: undefined });
  return {
    operation,
    contract: call.contract,
    function: call.function,
    args: fieldsToJson(call.args),
    text: `${call.contractName}${operation === "invoke" ? "." : " "}${call.function}(${spellFields(call.args)})`,
    location: call.location,
    outcome: { ...outcome, ...(trap && { trap }), ...(call.missingSigner && { missing_signer: call.missingSigner }) },
    ...describeReturn(call.value),
    wasm: call.codeHash,
    signers: [...new Set(call.auth.map(({ signer }) => signer))],
    ledger_sequence: call.now.ledger,
    timestamp: integerToJson(call.now.timestamp),
    probes: call.probes && [...call.probes],
    rolled_back: call.rolledBack,
    ...call.reportBytes(),
    resources: resources && describeResources(Object.keys(resources), [resources]),
    tree: tree.map(describeFrame),
  };
}

/** The line that best explains how a step ended. */
function decidingLocation({ outcome, calls }: StepRecord, handler: Handler): StepReport["location"] {
  if (outcome.kind === "handler_error") return locationOf(outcome.thrown) ?? handler.location;
  const deciding = calls.find((call) => (outcome.error ? call.error === outcome.error : call.changedState));
  return (deciding ?? calls.at(-1))?.location ?? handler.location;
}

export function describeStep(
  record: StepRecord,
  handler: Handler,
  watches: Fields,
  { cast, reporting }: Chain,
): StepReport {
  const effects = <T extends object>(of: (call: ChainCall) => T[]): (T & { call: number })[] =>
    record.calls.flatMap((call, index) => (tookEffect(call) ? of(call).map((item) => ({ call: index, ...item })) : []));
  const calls = record.calls.map((call) => describeCall(call));
  const failed = failedCallOf(record);
  return {
    index: record.index,
    handler: record.handler,
    actor: reporting.actor(identityOf(record.actor)),
    args: fieldsToJson(record.args),
    args_text: mapFields(record.args, (value) => spellIn(value, cast)),
    gap: record.gap,
    ledger_sequence: record.ledger,
    timestamp: integerToJson(record.timestamp),
    // The step's kind stands, as a suite may take a trap for a refusal.
    outcome: { ...(failed && calls[record.calls.indexOf(failed)]?.outcome), ...describeOutcome(record.outcome) },
    ...describeReturn(record.outcome.value),
    location: decidingLocation(record, handler),
    calls,
    auth: effects((call) =>
      call.auth.map((it) => ({ signer: it.signer, invocation: describeAuthorized(it.invocation) })),
    ),
    events: effects((call) =>
      call.events.map((it) => ({
        ...it,
        fields: fieldsToJson(it.fields),
        topics: listToJson(it.topics),
        data: toJson(it.data),
      })),
    ),
    storage: effects((call) => call.storage.map(describeChange)),
    resources: describeResources(
      reporting.resources,
      record.calls.map((call) => call.resources),
    ),
    watches: fieldsToJson(watches),
  };
}
