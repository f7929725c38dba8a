import assert from "node:assert/strict";
import { test } from "node:test";
import { minVersion, subset } from "semver";
import { parse } from "yaml";
import { built } from "../support/project.js";

type Locked = { version: string; dev?: boolean; engines?: { node?: string } };

const promised: string = JSON.parse(built("package.json").toString()).engines.node;
const oldest = minVersion(promised)?.version ?? "";

/**
 * These ask for Node 22 and work on 20. They are compiled in, so npm never reads their wish, and CI runs every test
 * on the oldest Node that is promised. Each is named with its version, so that an upgrade is looked at again.
 */
const TRIED_ON_OLDER = ["@stellar/js-xdr 5.0.0", "@stellar/stellar-sdk 17.2.0"];

/** The tarball's own dependencies, and all that is compiled into the engine or the extension. */
function shipped() {
  const notices = ["dist/THIRD-PARTY-LICENSES.txt", "build/extension/dist/editor/THIRD-PARTY-LICENSES.txt"];
  const compiledIn = new Set(notices.flatMap((file) => built(file).toString().split("\n")));
  const { packages } = JSON.parse(built("package-lock.json").toString()) as { packages: Record<string, Locked> };
  return Object.entries(packages)
    .filter(([path]) => path !== "")
    .map(([path, it]) => ({ ...it, name: `${path.split("node_modules/").at(-1)} ${it.version}` }))
    .filter(({ name, dev }) => !dev || compiledIn.has(name));
}

const unmetBy = (range: string) =>
  shipped()
    .filter(({ engines }) => !subset(range, engines?.node ?? "*"))
    .map(({ name }) => name);

test("every Node that the package promises is one that its dependencies take", () => {
  assert.deepEqual(unmetBy(promised), TRIED_ON_OLDER);
  assert.match(unmetBy(">=20").join(), /@noble\/hashes.*write-file-atomic/);
});

test("CI runs on the oldest of them, and the docs and the build name it", () => {
  const { steps } = parse(built(".github/workflows/ci.yml").toString()).jobs.test;
  assert.equal(steps.find(({ uses }: any) => uses?.startsWith("actions/setup-node")).with["node-version"], oldest);
  const pages = ["guides/ci", "contributing/building", "guides/editor", "start/install", "start/tutorial"].map(
    (name) => `docs/${name}.md`,
  );
  for (const file of ["README.md", "package.json", "scripts/build.mjs", ...pages]) {
    const named = built(file)
      .toString()
      .match(/(?<=Node(\.js)? )[\d.]+(?= or later)/g);
    assert.deepEqual(new Set(named), new Set([oldest.replace(/\.0$/, "")]), file);
  }
});
