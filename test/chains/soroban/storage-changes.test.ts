import assert from "node:assert/strict";
import { test } from "node:test";
import { ABSENT, changedFields } from "../../../webview/storage-changes.js";

const pairs = (fields: object) => Object.entries(fields);

test("a stored map is shown by the fields that changed, however deep", () => {
  const instance = (total: number, more = {}) => ({ executable: "0x01", storage: pairs({ total, fee: 3, ...more }) });
  assert.deepEqual(changedFields(instance(1), instance(2, { paused: null })), [
    { path: ["storage", "total"], before: 1, after: 2 },
    { path: ["storage", "paused"], before: ABSENT, after: null },
  ]);
});

test("what has no fields, or differs only in their order or number, is shown whole", () => {
  // prettier-ignore
  const changes = [[1, 2], [ABSENT, pairs({ a: 1 })], [[1], [1, 2]], [pairs({ a: 1, b: 2 }), pairs({ b: 2, a: 1 })], [[["a", 1]], [["a", 1], ["a", 1]]]];
  for (const [before, after] of changes) assert.deepEqual(changedFields(before, after), [{ path: [], before, after }]);
});
