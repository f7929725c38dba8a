import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runChild } from "../../harden/child.js";
import { examine, examineOne } from "../../harden/examine.js";
import { PROFILES } from "../../harden/profiles.js";
import { sanitizerFaults } from "../../harden/sanitizer.js";
import { soakOrders, takeSoakLock } from "../../harden/soak.js";
import { loadTarget, type Target, TARGETS, texts } from "../../harden/target.js";
import { ROOT } from "../support/project.js";

const REGRESSIONS = join(ROOT, "test/regressions");

for (const name of TARGETS) {
  test(`a fault that is planted in the ${name} target is caught, and its regressions stay fixed`, async (t) => {
    const planted = await loadTarget(name, true);
    const sound = await loadTarget(name);
    t.after(() => Promise.all([planted.close?.(), sound.close?.()]));
    const [failure] = (await examine(planted, PROFILES.fast, { mostFailures: 1, mostShrinks: 0 })).failures;
    assert.ok(failure.input, failure.reason);
    await examineOne(sound, Buffer.from(failure.input, "base64"));
    for (const file of readdirSync(REGRESSIONS).filter((it) => it.startsWith(`${name}-`)))
      await assert.doesNotReject(examineOne(sound, readFileSync(join(REGRESSIONS, file))), file);
  });
}

test("a failure is minimised, and a target must be repeatable, say why it refuses, and both accept and refuse", async () => {
  const failuresOf = async (evaluate: Target["evaluate"]) => {
    const target = {
      seeds: texts("a needle in hay"),
      delimiters: texts("("),
      nested: (depth: number) => Buffer.alloc(depth),
      evaluate,
    };
    return (await examine(target, { cases: 60, largestInput: 256 })).failures;
  };
  const [needle] = await failuresOf((input) => (input.includes("needle") ? assert.fail("found") : { digest: 1 }));
  assert.equal(Buffer.from(needle.input, "base64").toString(), "needle");
  let calls = 0;
  const reasons = await Promise.all(
    [
      () => ({ digest: calls++ }),
      () => ({ refusals: [""] }),
      () => ({ refusals: ["x".repeat(5000)] }),
      () => ({ digest: 1 }),
    ].map(async (evaluate) => (await failuresOf(evaluate))[0].reason),
  );
  assert.match(reasons.join(), /another result the second time[^]*no message[^]*no cap[^]*no input was refused/);
  assert.deepEqual(await failuresOf((input) => (input.length % 2 ? { digest: 1 } : { refusals: ["even"] })), []);
});

test("a child fails by hanging, or by leaving a file or a process behind", async () => {
  const faultsOf = async (code: string, isHung?: () => boolean) =>
    (await runChild(["--eval", code], { deadline: Infinity, isHung })).faults.join();
  const orphan = `child_process.spawn("sleep", ["60"], { detached: true, stdio: "ignore" }).unref()`;
  const [clean, ...faults] = await Promise.all([
    faultsOf(""),
    faultsOf("for (;;);", () => true),
    faultsOf(`fs.writeFileSync(os.tmpdir() + "/litter", "")`),
    faultsOf(orphan),
  ]);
  assert.deepEqual(
    [clean, ...faults],
    ["", "it hung", "it left files behind: litter", "it left a process running: sleep 60 "],
  );
});

test("a soak runs each order forward and in reverse, and a second one is refused", async (t) => {
  const [first, reverse, second] = soakOrders(PROFILES.campaign);
  assert.deepEqual([reverse, first.toSorted()], [first.toReversed(), PROFILES.campaign.soaked.toSorted()]);
  assert.notDeepEqual(second, first);
  t.after(await takeSoakLock(String(process.pid)));
  await assert.rejects(takeSoakLock(String(process.pid)), /another soak is running/);
});

test("of the sanitizer's reports, only Node's own leaks are let pass", () => {
  const leak = (module: string) => `Direct leak of 8 byte(s)\n    #0 malloc\n    #1 f (/build/${module}+0x1)\n\n`;
  assert.deepEqual(sanitizerFaults(`ERROR: LeakSanitizer\n\n${leak("node")}`), []);
  assert.equal(sanitizerFaults(`ERROR: LeakSanitizer\n\n${leak("node")}${leak("sanitized-sandbox.node")}`).length, 1);
  assert.equal(sanitizerFaults("==1==ERROR: AddressSanitizer: heap-use-after-free").length, 1);
});
