// The figures of protocols as text.
import { total } from "../../engine/core/values/arithmetic.js";
import { columns } from "../../engine/terminal/text.js";
import { grouped, percentOf, printable } from "../../engine/wording/text.js";
import type { ContractFigures, ProtocolFigures } from "./protocol.js";

const share = (part: number, whole: number): string[] => [
  `${grouped(part)}/${grouped(whole)}`,
  whole > 0 ? percentOf(part, whole) : "",
];

function sharesOf(contracts: readonly ContractFigures[]): string[] {
  const sum = (read: (contract: ContractFigures) => number): number => total(contracts.map(read));
  const exercised = sum((it) => it.exercised.length);
  const reached = sum((it) => it.blocks_reached);
  return [
    ...share(exercised, exercised + sum((it) => it.unexercised.length)),
    ...share(
      reached,
      sum((it) => it.blocks),
    ),
  ];
}

const tableOf = (rows: readonly (readonly string[])[], numbers: number[]): string[] =>
  columns(
    rows.map((row) => row.map(printable)),
    numbers,
  );

const learningOf = ({ seconds_to_learn }: ProtocolFigures): string => seconds_to_learn?.toFixed(1) ?? "";

export function protocolText(protocol: ProtocolFigures): string {
  const { name, status, error, cases, contracts, findings, warnings, doubts } = protocol;
  if (error !== undefined) return printable(`${name}: error: ${error}`);
  const rows = [
    ["Contract", "Functions", "", "Blocks", "", "Not exercised"],
    ...contracts.map((it) => [it.name, ...sharesOf([it]), it.unexercised.join(", ")]),
    ["Total", ...sharesOf(contracts), ""],
  ];
  const remarks = [
    ...doubts.flatMap(({ kind, message }) => (kind === "set_up_stuck" ? message : [])),
    ...findings.map((it) => `finding: ${it}`),
    ...warnings.map((it) => `warning: ${it}`),
  ];
  const heading = `${name}: ${status} after ${grouped(cases)} cases, learned in ${learningOf(protocol)} s`;
  return [printable(heading), ...tableOf(rows, [1, 2, 3, 4]), ...remarks.map(printable)].join("\n");
}

export function totalsText(protocols: readonly ProtocolFigures[]): string {
  const rows = [
    ["Protocol", "Functions", "", "Blocks", "", "Seconds to learn", "Findings", "Verdict"],
    ...protocols.map((it) => [
      it.name,
      ...sharesOf(it.contracts),
      learningOf(it),
      String(it.findings.length),
      it.status,
    ]),
    ["Total", ...sharesOf(protocols.flatMap(({ contracts }) => contracts)), "", "", ""],
  ];
  return tableOf(rows, [1, 2, 3, 4, 5, 6]).join("\n");
}
