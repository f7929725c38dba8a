import assert from "node:assert/strict";
import { test } from "node:test";
import { distinctPlaces, joinTraps } from "../../../engine/core/verdict/trap-counts.js";
import type { HandlerReport, TrapCount } from "../../../engine/protocol/report.js";
import { refusalRows } from "../../../engine/wording/traps.js";

const at = (line: number, message?: string) => ({ location: { file: "a.rs", line }, message });

function rows(count: number, traps: TrapCount[]) {
  const refusals = [{ kind: "panic", reason: "trap", count, traps: joinTraps(traps) }];
  return refusalRows({ refusals } as HandlerReport).map((it) => `${it.count} ${it.text}`);
}

test("sites at one place are added up, and two failures on one line are not", () => {
  const traps = [
    { site: "c", count: 1, places: [at(3, "5 is too much")] },
    { site: "a", count: 2, places: [at(3, "70 is too much")] },
    { site: "b", count: 4, places: [at(3, "overflow")] },
    { site: "d", count: 1 },
    { site: "d", count: 1 },
  ];
  assert.deepEqual(rows(10, traps), [
    "4 trap at a.rs:3: overflow",
    "3 trap at a.rs:3: 70 is too much",
    "2 trap at site d",
    "1 trap",
  ]);
});

test("the rarest of very many reasons share a row, and none is lost from the count", () => {
  const sites = (many: number) => Array.from({ length: many }, (_, at) => ({ site: `s${at}`, count: at + 1 }));
  assert.equal(rows(36, sites(8)).at(-1), "1 trap at site s0");
  assert.deepEqual(rows(210, sites(20)).slice(6), ["14 trap at site s13", "91 for 13 other reasons"]);
});

test("a site is named only where there is another, and has each place that was seen there", () => {
  assert.deepEqual(rows(2, [{ site: "a", count: 2 }]), ["2 trap"]);
  const places = distinctPlaces([at(9), at(4), at(9)]);
  assert.deepEqual(rows(2, [{ site: "a", count: 2, places }]), ["2 trap at a.rs:4, or a.rs:9"]);
});
