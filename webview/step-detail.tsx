import type { JSX } from "preact";
import type { AuthorizedReport, CallReport, FrameReport, StepReport } from "../engine/protocol/report.js";
import { blockNoun, grouped, place } from "../engine/wording/text.js";
import { frameErrorText, inOrder, logText } from "../engine/wording/frames.js";
import { trapText } from "../engine/wording/traps.js";
import { eventFieldsText, fieldsText, valueText } from "../engine/wording/values.js";
import type { Controls } from "./controls.js";
import { Link } from "./link.js";
import { PrintLine } from "./print-line.js";
import { ABSENT, changedFields, keyText } from "./storage-changes.js";
import { Table } from "./table.js";
import { useChain, useShow } from "./words.js";
import { resourcesInWords } from "../engine/wording/chain-terms.js";

type Change = StepReport["storage"][number];

/** Opens the function of the frame that lies this way down a tree. */
type OpenFrame = ((frames: number[]) => void) | undefined;

function Frame({
  frame,
  path,
  open,
}: {
  readonly frame: FrameReport;
  readonly path: number[];
  readonly open: OpenFrame;
}): JSX.Element {
  const show = useShow();
  const { contract, args, error, return_value: value, trap } = frame;
  const inside = inOrder(frame);
  return (
    <li>
      <code>
        <Link open={open && (() => open(path))} title="Open the function">
          {show(contract)}.<b>{show(frame.function)}</b>
        </Link>
        ({show(fieldsText(args))})
      </code>
      {error === undefined ? (
        value !== null && <code> → {show(valueText(value))}</code>
      ) : (
        <span class="bad"> ✗ {show(frameErrorText(error))}</span>
      )}
      {trap && <div class="quiet">at {show(trapText(trap))}</div>}
      {inside.length > 0 && (
        <ul>
          {inside.map((it) =>
            "call" in it ? (
              <Frame frame={it.call} path={[...path, it.index]} open={open} />
            ) : (
              <li class="quiet">log: {show(logText(it.log))}</li>
            ),
          )}
        </ul>
      )}
    </li>
  );
}

function Call({ call, open }: { readonly call: CallReport; readonly open: OpenFrame }): JSX.Element {
  const show = useShow();
  return (
    <>
      {call.tree.length > 0 ? (
        call.tree.map((frame, at) => <Frame frame={frame} path={[at]} open={open} />)
      ) : (
        <li>
          <code>{show(call.text)}</code>
        </li>
      )}
      {call.rolled_back && <li class="refused">○ That call succeeded, and was rolled back.</li>}
    </>
  );
}

function Authorized({ call }: { readonly call: AuthorizedReport }): JSX.Element {
  const show = useShow();
  return (
    <li>
      <code>
        {call.contract !== null && `${show(call.contract)}.`}
        {show(call.function)}({show(call.args.map(valueText).join(", "))})
      </code>
      {call.calls.length > 0 && (
        <ul>
          {call.calls.map((child) => (
            <Authorized call={child} />
          ))}
        </ul>
      )}
    </li>
  );
}

function entryText({ kind, owner, key }: Change): string {
  if (kind === "balance") return `${owner} balance`;
  // The EVM's key is the path to a state variable, through mappings and structs.
  if (kind === "storage") return [owner, ...[key].flat().map(keyText)].join(" › ");
  return [owner, kind, key === null ? "" : valueText(key)].join(" ").trim();
}

const hasValue = ({ before, after }: Change): boolean =>
  [before, after].some((side) => side !== null && "value" in side);
const movesTtl = ({ before, after, restored }: Change): boolean =>
  restored || (after !== null && (before?.live_until ?? null) !== after.live_until);

export function StepDetail({
  step,
  controls,
}: {
  readonly step: StepReport;
  readonly controls?: Controls;
}): JSX.Element {
  const show = useShow();
  const chain = useChain();
  const noun = blockNoun(chain);
  const { calls, auth, events, storage, resources, outcome, prints = [] } = step;
  const printsAt = (at: number): JSX.Element[] =>
    prints.filter(({ calls_before }) => calls_before === at).map(({ text }) => <PrintLine text={text} />);
  const stored = (value: unknown): JSX.Element | string =>
    value === ABSENT ? "absent" : <code>{show(valueText(value))}</code>;
  const storageRows = (change: Change): (JSX.Element | string)[][] =>
    changedFields(change.before ? change.before.value : ABSENT, change.after ? change.after.value : ABSENT).map(
      ({ path, before, after }) => [show([entryText(change), ...path].join(" › ")), stored(before), stored(after)],
    );
  const lastLedger = (side: Change["before"]): string => (side?.live_until == null ? "" : grouped(side.live_until));
  const figures = resourcesInWords(resources);
  return (
    <div class="detail">
      {outcome.message !== undefined && <p>{show(outcome.message)}</p>}
      {calls.length + prints.length > 0 && (
        <>
          <h4>Calls</h4>
          <ul class="tree">
            {calls.map((call, at) => (
              <>
                {printsAt(at)}
                <Call call={call} open={controls && ((frames) => controls.openCall(step.index, at, frames))} />
              </>
            ))}
            {printsAt(calls.length)}
          </ul>
        </>
      )}
      <Table
        title={chain === "evm" ? "Who sent what" : "Who signed what"}
        head={[]}
        rows={auth.map(({ signer, invocation }) => [
          <b>{show(signer)}</b>,
          <ul class="tree">
            <Authorized call={invocation} />
          </ul>,
        ])}
      />
      <Table
        title="Events"
        head={[]}
        rows={events.map((event) => [
          show(`${event.contract} ${event.name}`),
          <code>{show(eventFieldsText(event))}</code>,
        ])}
      />
      <Table title="Storage" head={["Entry", "Before", "After"]} rows={storage.filter(hasValue).flatMap(storageRows)} />
      <Table
        title="TTL changes"
        head={["Entry", "Last ledger was", "Is now", ""]}
        numeric={[1, 2]}
        rows={storage
          .filter(movesTtl)
          .map((it) => [
            show(entryText(it)),
            lastLedger(it.before),
            lastLedger(it.after),
            <span class="words">{it.restored ? "restored from the archive" : it.before ? "extended" : "new"}</span>,
          ])}
      />
      {calls.length > 0 && (
        <>
          <h4>Resources</h4>
          <p>{figures.join(" · ")}</p>
        </>
      )}
      <p class="quiet">
        {noun.charAt(0).toUpperCase() + noun.slice(1)} {grouped(step.ledger_sequence)}, time {step.timestamp}.{" "}
        {place(step.location)}
      </p>
    </div>
  );
}
