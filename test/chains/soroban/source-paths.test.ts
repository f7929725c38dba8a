import assert from "node:assert/strict";
import { test } from "node:test";
import { isOwnSource } from "../../../engine/chains/soroban/explain/source-paths.js";

test("a fetched crate's source is not the author's, however its path was cut", () => {
  const fetched = "index-0123456789abcdef/soroban-sdk-28.0.0/src/events.rs";
  const paths = [fetched, `/home/a/pool/${fetched}`, `/home/a/.cargo/registry/src/${fetched}`];
  const own = ["/home/a/pool/src/lib.rs", "/builds/job-0123456789abcdef/contracts/pool/src/lib.rs"];
  assert.deepEqual([...paths, ...own].filter(isOwnSource), own);
});
