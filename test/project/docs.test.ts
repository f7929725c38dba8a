import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { slug } from "github-slugger";
import { globSync } from "tinyglobby";
import { replayText } from "../../engine/index.js";
import { built, project, ROOT } from "../support/project.js";
import { tokenSnapshot } from "../support/snapshots.js";
import { installOpenZeppelin } from "../support/solidity.js";

const NEEDED = [
  "token/token.wasm",
  "ttl-archival/stream_fixed.wasm",
  "intents/wasm/settler.wasm",
  ...["wallet.ts", "account.wasm", "ed25519_verifier.wasm", "spending_limit.wasm"].map(
    (file) => `policy-bypass/${file}`,
  ),
];

const snippet = (page: string, language: string) =>
  new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(built(page).toString())?.[1] ?? "";

/** Each as a file's name and its text. A sample that imports nothing is only a part of one. */
const suitesIn = (page: string) =>
  [
    ...built(page)
      .toString()
      .matchAll(/```ts\n(import [^]*?)```/g),
  ].map(([, text], at) => [`${at}.squall.ts`, text]);

const PAGES = ["guides/suites", "guides/intents", "reference/values", "reference/packs"].map((it) => `docs/${it}.md`);

for (const page of ["README.md", ...PAGES]) {
  test(`the suites in ${page} hold`, async (t) => {
    const files = {
      ...Object.fromEntries(suitesIn(page)),
      ...Object.fromEntries(NEEDED.map((file) => [basename(file), built(`examples/${file}`)])),
    };
    const { status, stdout, stderr } = await project(t, files).squall("run", "--seed", "1", "--cases", "30");
    assert.equal(status, 0, stdout + stderr);
  });
}

test("the suite in docs/guides/evm.md holds", async (t) => {
  const page = built("docs/guides/evm.md").toString();
  // A Solidity sample's first line is a comment with its path.
  const contracts = [...page.matchAll(/```solidity\n(\/\/ (\S+)\n[^]*?)```/g)].map(([, text, path]) => [path, text]);
  const suites = suitesIn("docs/guides/evm.md");
  const { folder, squall } = project(t, Object.fromEntries([...contracts, ...suites]));
  installOpenZeppelin(folder);
  const { status, stdout, stderr } = await squall("run", "--seed", "1", "--cases", "30");
  assert.equal(status, 0, stdout + stderr);
});

test("the suite in docs/guides/real-state.md holds", async (t) => {
  const { status, stdout, stderr } = await project(t, {
    "a.squall.ts": snippet("docs/guides/real-state.md", "ts"),
    "snapshot.json": tokenSnapshot("token/token_fixed.wasm").json(),
    "token.wasm": built("examples/token/token.wasm"),
  }).squall("run", "--seed", "1", "--cases", "30");
  assert.equal(status, 0, stdout + stderr);
});

test("the program in docs/reference/command-line.md finds the counter's bug", () => {
  const args = ["--input-type=module", "--eval", snippet("docs/reference/command-line.md", "js")];
  assert.equal(spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" }).stdout, "violated\n");
});

test("the repro in docs/guides/repros.md shows its violation", async () => {
  const { findings } = await replayText(
    snippet("docs/guides/repros.md", "squall"),
    `${ROOT}examples/ttl-archival/a.squall`,
  );
  assert.equal(findings[0].violation.source, "no_mid_lifecycle_expiry");
});

test("every link in the docs leads to a file, and to a heading in it", () => {
  const prose = (file: string) =>
    built(file)
      .toString()
      .replace(/^```[^]*?^```/gm, "");
  const headings = (file: string) => [...prose(file).matchAll(/^#+ (.+)/gm)].map(([, title]) => slug(title));
  const links = globSync(["{README,CHANGELOG}.md", "{docs,examples}/**/*.md"], {
    cwd: ROOT,
    ignore: "**/target",
  }).flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, heading]) => ({
      page,
      file: path ? join(dirname(page), path) : page,
      heading,
    })),
  );
  assert.ok(links.length > 100);
  assert.deepEqual(
    links.filter(
      ({ file, heading }) => !existsSync(join(ROOT, file)) || (heading && !headings(file).includes(heading)),
    ),
    [],
  );
});
