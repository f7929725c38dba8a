import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/project.js";
import { surface } from "../support/surface.js";

const LISTING = join(ROOT, "test/surface.txt");

test("the public surface is the one that is listed", () => {
  const present = surface();
  if (process.env.SQUALL_WRITE_SURFACE) writeFileSync(LISTING, `${present.join("\n")}\n`);
  const listed = readFileSync(LISTING, "utf8").trimEnd().split("\n");
  assert.deepEqual(
    { gone: listed.filter((it) => !present.includes(it)), unlisted: present.filter((it) => !listed.includes(it)) },
    { gone: [], unlisted: [] },
  );
});
