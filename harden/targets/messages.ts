// What a process reads from one that may misbehave: a worker's lines and results, and the panel's messages.
import assert from "node:assert/strict";
import { fromPanel } from "../../engine/protocol/panel.js";
import { readDistress, readForkQuestion, readFromWorker } from "../../engine/protocol/readers.js";
import { jsonOf } from "../../engine/run/checks/send.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

const SOURCE = {
  cache: "/a.fork.json",
  rpc: "http://127.0.0.1:1",
  headers: { a: "b" },
  timeoutMilliseconds: 100,
  retries: 2,
  refresh: false,
};
const MESSAGES = [
  { kind: "stuck", activity: 3, milliseconds: 10_000 },
  { kind: "exited", activity: -1 },
  { source: SOURCE },
  { source: SOURCE, keys: ["AAAABg=="] },
  { fault: { message: "it threw", location: { file: "a.squall.ts", line: 4 } } },
  { output: ["a suite"] },
  { action: "stop" },
  { action: "openCall", sequence: { run: 1, part: "findings", at: 0 }, step: 2, call: 0, frames: [0, 1] },
];

export const target: MakeTarget = (isPlanted) => {
  const readers: ((line: string) => unknown)[] = [
    isPlanted ? (line): unknown => readDistress(JSON.stringify(JSON.parse(line))) : readDistress,
    readForkQuestion,
    (line) => readFromWorker(jsonOf(line)),
    (line) => fromPanel.safeParse(jsonOf(line)).data,
  ];
  return {
    seeds: texts(...MESSAGES.map((it) => JSON.stringify(it))),
    delimiters: JSON_DELIMITERS,
    nested: (depth) => Buffer.from(`{"kind":"exited","activity":1,"more":${"[".repeat(depth)}1${"]".repeat(depth)}}`),
    evaluate(input) {
      const read = readers.map((reader) => JSON.stringify(reader(input.toString())) as string | undefined);
      read.forEach(
        (text, at) =>
          text === undefined || assert.equal(JSON.stringify(readers[at]?.(text)), text, "it does not round-trip"),
      );
      return read.some((text) => text !== undefined) ? { digest: read } : { refusals: ["it is no message"] };
    },
  };
};
