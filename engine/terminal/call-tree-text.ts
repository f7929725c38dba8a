// All that a step did, as `-v` prints it.
import type { CallReport, FrameReport, StepReport, Trap } from "../protocol/report.js";
import { frameErrorText, inOrder, logText } from "../wording/frames.js";
import { place } from "../wording/text.js";
import { trapText } from "../wording/traps.js";
import { eventFieldsText, fieldsText, valueText } from "../wording/values.js";
import type { Colors } from "./text.js";

export interface Pen {
  /** Makes text printable, with addresses by name. */
  readonly show: (text: string) => string;
  readonly colors: Colors;
}

interface TreeNode {
  readonly line: string;
  readonly children?: readonly TreeNode[];
}

function drawn(nodes: readonly TreeNode[], colors: Colors): string[] {
  return nodes.flatMap(({ line, children = [] }, at) => {
    const isLast = at === nodes.length - 1;
    const below = drawn(children, colors).map((it) => colors.dim(isLast ? "   " : "│  ") + it);
    return [colors.dim(isLast ? "└─ " : "├─ ") + line, ...below];
  });
}

export function trapLines(trap: Trap, { show, colors }: Pen): string[] {
  const callers = (trap.callers ?? []).map((it) => colors.dim(`  called from ${place(it)}`));
  return [`at ${show(trapText(trap, Infinity))}`, ...callers];
}

export const printLine = (text: string, { show, colors }: Pen): string => `${colors.magenta("print")} ${show(text)}`;

function frameNode(frame: FrameReport, pen: Pen): TreeNode {
  const { show, colors } = pen;
  const { error, trap, return_value: value } = frame;
  const called = `${show(frame.contract)}.${colors.bold(show(frame.function))}(${show(fieldsText(frame.args))})`;
  const returned = value === null || value === undefined ? "" : ` → ${show(valueText(value))}`;
  const inside = inOrder(frame).map((it) =>
    "call" in it ? frameNode(it.call, pen) : { line: `${colors.cyan("log")} ${show(logText(it.log))}` },
  );
  if (error === undefined) return { line: called + returned, children: inside };
  const failure = colors.red(`✗ ${show(frameErrorText(error))}`);
  return {
    line: called,
    children: [...inside, { line: failure, children: trap && [{ line: `at ${show(trapText(trap, Infinity))}` }] }],
  };
}

/** @param after What follows the calls that it made. */
function callNodes(call: CallReport, after: readonly TreeNode[], pen: Pen): TreeNode[] {
  const { show, colors } = pen;
  const { message, missing_signer: signer } = call.outcome;
  const hasTree = call.tree.length > 0;
  const remarks = [
    signer !== undefined && colors.yellow(`needs the signature of ${show(signer)}`),
    signer === undefined &&
      message !== undefined &&
      (!hasTree || call.outcome.kind === "over_limit") &&
      colors.red(`✗ ${show(message)}`),
    call.rolled_back && colors.yellow("it succeeded, and was rolled back"),
  ].flatMap((line) => (line ? [{ line }] : []));
  const roots = hasTree ? call.tree.map((frame) => frameNode(frame, pen)) : [{ line: show(call.text) }];
  const last = roots.pop() as TreeNode;
  return [...roots, { ...last, children: [...(last.children ?? []), ...after, ...remarks] }];
}

/** For a call that is no step's, such as one of a probe. */
export const callTreeLines = (call: CallReport, pen: Pen): string[] => drawn(callNodes(call, [], pen), pen.colors);

export function stepTreeLines({ calls, events, auth, prints = [] }: StepReport, pen: Pen): string[] {
  const { show, colors } = pen;
  const printsAt = (at: number): TreeNode[] =>
    prints.filter(({ calls_before }) => calls_before === at).map(({ text }) => ({ line: printLine(text, pen) }));
  const effectsOf = (at: number): TreeNode[] => {
    const signers = new Set(auth.filter(({ call }) => call === at).map(({ signer }) => show(signer)));
    const emitted = events
      .filter(({ call }) => call === at)
      .map((it) => `${colors.cyan("event")} ${show(`${it.contract} ${it.name}(${eventFieldsText(it)})`)}`);
    const signed = signers.size > 0 ? [colors.dim(`signed by ${[...signers].join(", ")}`)] : [];
    return [...emitted, ...signed].map((line) => ({ line }));
  };
  const nodes = calls.flatMap((call, at) => [...printsAt(at), ...callNodes(call, effectsOf(at), pen)]);
  return drawn([...nodes, ...printsAt(calls.length)], colors);
}
