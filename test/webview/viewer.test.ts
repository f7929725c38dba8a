import assert from "node:assert/strict";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import { CHROMIUM, launchChromium } from "../support/browser.js";
import { exampleFindings } from "../support/exports.js";
import { HOSTILE_SUITE } from "../support/hostile.js";
import { built, labSuite, project } from "../support/project.js";

const withBrowser = {
  skip: !CHROMIUM && !process.env.SQUALL_REQUIRE_BROWSER && "there is no Chromium on the PATH",
};

async function browse(t: TestContext) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  return { page, requests, open: (file: string) => page.goto(pathToFileURL(file).href) };
}

test(
  "each pack's page shows the message, the violating step and the chart on its first screen",
  withBrowser,
  async (t) => {
    const { page, open, requests } = await browse(t);
    const { squall, write, folder } = project(t);
    const wanted = {
      short_window_rolling_cap: ["limit: 100 USDC", "100.0000001 USDC", "2.4 hours", "daily_limit.enforce"],
      stream_no_mid_lifecycle_expiry: ["limit: 0 ledgers", "−1 ledgers", "30 days", "restored from the archive"],
    };
    const found = await exampleFindings();
    for (const [name, [limit, value, gap, detail]] of Object.entries(wanted)) {
      const { report, finding } = found.find((it) => it.name === name) ?? assert.fail();
      write("run.json", JSON.stringify({ ...report, findings: [finding] }));
      assert.equal((await squall("report", "run.json", "--html", "run.html")).status, 1);
      await open(join(folder, "run.html"));
      const chart = page.locator("figure svg").first();
      const parts = [
        page.getByText(finding.violation.message),
        page.locator(".failing summary"),
        chart.getByText(limit),
        chart.getByText(value, { exact: true }),
        page.locator(".timeline").getByText(gap),
        page.locator(".timeline .cross"),
      ];
      for (const part of parts)
        assert.ok(((await part.boundingBox())?.y ?? Infinity) < 700, String(await part.textContent()));
      const details = await page.locator(".failing .detail").innerText();
      for (const heading of ["Calls", "Who signed what", "Events", "Storage", "Resources", detail])
        assert.ok(details.includes(heading), heading);
    }
    const paper = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
    await page.emulateMedia({ media: "print" });
    assert.equal(await paper(), light);
    assert.ok(requests.every((url) => url.endsWith("run.html")));
  },
);

test("hostile text stays text in the page and in the XML", withBrowser, async (t) => {
  const { page, open } = await browse(t);
  const { squall, folder, read } = project(t, {
    "a.squall.ts": HOSTILE_SUITE,
    "types.wasm": built("test/contracts/types.wasm"),
  });
  const { stdout } = await squall("run", "--seed", "1", "--html", "run.html", "--junit", "run.xml");
  assert.doesNotMatch(stdout + read("run.html") + read("run.xml"), /[^\P{C}\n]/u);
  await open(join(folder, "run.html"));
  assert.equal(await page.locator("script, img, link, iframe").count(), 0);
  assert.match(await page.locator(".message").innerText(), /^<\/title><script>alert\(1\)<\/script>&amp;]]>/);
  const parsed = await page.evaluate(
    `[...new DOMParser().parseFromString(${JSON.stringify(read("run.xml"))}, "text/xml").querySelectorAll("*")].map((it) => [it.tagName, it.getAttribute("message")])`,
  );
  const elements = parsed as [string, string | null][];
  assert.deepEqual(
    elements.map(([tag]) => tag),
    ["testsuites", "testsuite", "properties", "property", "testcase", "failure", "testcase", "testcase", "error"],
  );
  assert.match(elements[5][1] ?? "", /^<\/title><script>alert\(1\)<\/script>&amp;]]>/);
});

test("with nothing found the page is about the handlers, and JUnit makes a doubt an error", async (t) => {
  const suite = labSuite(`handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    handler("never", { actors: users, call: () => lab.refuse() });
    invariant("positive", () => lab.total() >= 0n);`);
  const { squall, read } = project(t, { "a.squall.ts": suite });
  assert.equal(
    (await squall("run", "--cases", "8", "--seed", "1", "--html", "out/run.html", "--junit", "run.xml")).status,
    3,
  );
  assert.match(
    read("out/run.html"),
    /\? inconclusive.*never succeeded in \d+ calls.*<caption>Handlers.*\d+ × Refused \(lab\)/,
  );
  assert.match(
    read("run.xml"),
    /tests="3" failures="0" errors="2"[^]*name="handler never"[^>]*>\s*<error type="inconclusive"/,
  );
  assert.match((await squall("run", "--html", "a.squall.ts")).stderr, /--html will not write a report to a.squall.ts/);
});

test("an EVM finding has names for addresses, blocks and gas, and nothing of Soroban's", withBrowser, async (t) => {
  const { page, open } = await browse(t);
  const { squall, folder } = project(t, {
    "Staking.sol": built("examples/evm/Staking.sol"),
    "a.squall.ts": built("examples/evm/staking.squall.ts")
      .toString()
      .replace(/^suite\("staking-fixed.*/m, ""),
    "late.squall": `squall 1
suite "staking" from "./a.squall.ts"
bob stake(value: 5n)
bob requestExit(amount: 5n)
bob cancelExit()
wait 2d
bob withdraw()
`,
  });
  const { stdout } = await squall("replay", "late.squall", "--html", "run.html");
  assert.match(stdout, /bob +withdraw\(\) +\+34,560 blocks \(2 days\)/);
  await open(join(folder, "run.html"));
  const text = (await page.locator("article").textContent()) ?? "";
  for (const part of ["staking › exitOf › bob › amount", "staker: bob", "bob balance", "Block 1,034,560", " gas"])
    assert.ok(text.includes(part), part);
  assert.doesNotMatch(stdout + text, /0x[\da-f]{8}|ledger|TTL|wasm|signed|stroop/i);
});
