// Facilitators that are sound, faulty and broken. Each is a server of this test's own.
import assert from "node:assert/strict";
import type { IncomingMessage, ServerResponse } from "node:http";
import { test, type TestContext } from "node:test";
import { Keypair } from "@stellar/stellar-sdk";
import { run } from "../../../engine/index.js";
import { type Fault, FAULTS } from "../../../examples/x402/faults.js";
import { examinerOn, homeMade, idsThat, said, SUPPORTED } from "../../support/facilitators.js";
import { project, ROOT, startSquall } from "../../support/project.js";
import { pourOut, replyWith, serving, sparePort } from "../../support/servers.js";

const rpcPort = await sparePort();
const HASTY = { workers: 1, parameters: { x402: { lateWait: "1s" } } };

const examined = examinerOn({ rpcPort });

const mock = (t: TestContext, answer: (incoming: IncomingMessage, response: ServerResponse) => unknown) =>
  serving(t, (incoming, response) => {
    if (incoming.url === "/supported") replyWith(response, SUPPORTED);
    else answer(incoming, response);
  });

test("the reference facilitator departs from the bound on expiry, bids the payer's fee and refuses ADDRESS_V2", async () => {
  const [report] = await run(`${ROOT}examples/x402`, { suite: "reference", ...HASTY });
  assert.deepEqual(
    report.findings.map(({ violation }) => [violation.source.split(" ")[0], violation.subject]),
    [
      ["S7", "a payment that expires one ledger past the bound"],
      ["S13", "a resource fee of 10 XLM under an ordinary total"],
      ["S13", "a fee that is 2,000 stroops too high"],
      ["S13", "a resource fee that is 2,000 stroops too high"],
      ["S16", "an honest payment in ADDRESS_V2 credentials"],
    ],
  );
  assert.deepEqual([report.doubts, idsThat("held", report).length], [[], 20]);
});

test("a sound facilitator holds every check, with no warning", async () => {
  const [report] = await run(`${ROOT}examples/x402`, { suite: "home-made", ...HASTY });
  assert.deepEqual([said(report), report.outcome.status, report.warnings], ["", "held", []]);
  assert.deepEqual(new Set(idsThat("held", report)), new Set(Object.values(FAULTS)));
  assert.doesNotMatch(JSON.stringify(report), /\bS[A-D][A-Z2-7]{54}\b/);
});

test("each fault is caught by the check that is meant for it, for the right reason", async (t) => {
  const reasons: Record<Fault, RegExp> = {
    sends_nothing: /reported success, and there was no transfer/,
    reports_failure: /reported failure, and there was a transfer/,
    settles_on_verify: /verify sent a transaction/,
    pending_for_another: /reported as pending a transaction that is not this payment's/,
    takes_delegates: /for a payment with delegated credentials/,
    skips_v2: /^[^\n]*a second transfer beneath the first, in ADDRESS_V2 credentials[^\n]*$/,
    skips_further_v2: /an entry for the facilitator to sign, in ADDRESS_V2 credentials/,
    capped_clients_fee: /whatever the payer wrote/,
    refuses_v2: /verify refused an honest payment in ADDRESS_V2 credentials \(wrong_credentials\), and then took/,
    trusts_verify: /success for a payment with the network changed/,
    trusts_accepted: /success for a payment with the asset changed in the requirements alone/,
    spent_is_success: /success with a transaction that is not on the ledger/,
    pending_is_success: /success with a transaction that is not on the ledger/,
    any_network: /which \/supported does not list/,
    sends_unaffordable: /sent a transaction for a payment that the payer cannot afford.* paid [\d,]+ in fees/,
    any_version: /of version 1/,
    takes_approvals: /that calls approve/,
    any_recipient: /a bystander's USDC gained 1,000,000/,
    any_amount: /the recipient gained 999,999/,
    first_operation: /with a second operation/,
    unchecked_signatures: /signed with another key/,
    sub_invocations: /a second transfer beneath/,
    any_expiry: /one ledger past the bound/,
    own_source: /whose transaction's source is the facilitator/,
    source_credentials: /from the facilitator's own funds.* On the ledger, the recipient gained 1,000,000/,
    own_entry: /an entry for the facilitator to sign/,
    stale_simulation: /whose funds were spent after verify/,
    unread_events: /show no transfer[^]*show a smaller transfer[^]*show a second transfer/,
    clients_fee: /bid a fee of 100,0\d\d,\d+, and the limit is [\d,]+, ten times/,
    sends_untrusted: /sent a transaction for a payment to a recipient with no trustline/,
    stale_signatures: /sent a transaction for a payment whose payer changed its signer/,
    retries_later: /After its last reply about a payment, the payer lost/,
  };
  const facilitators: Record<string, object> = {};
  for (const [fault, only] of Object.entries(FAULTS))
    facilitators[fault] = { only, url: await homeMade(t, rpcPort, fault as Fault) };
  const reports = await examined(t, facilitators);
  for (const [fault, id] of Object.entries(FAULTS)) {
    assert.deepEqual(idsThat("violated", reports[fault]), [id], `${fault}: ${said(reports[fault])}`);
    assert.match(said(reports[fault]), reasons[fault as Fault], fault);
  }
});

test("to take any asset is a warning, unless the options say what is meant", async (t) => {
  const url = await homeMade(t, rpcPort);
  const { unsaid, refused } = await examined(t, {
    unsaid: { url, only: "U4" },
    refused: { url, only: "U4", otherAssets: "refused" },
  });
  assert.deepEqual([unsaid.outcome.status, unsaid.warnings.length], ["held", 1]);
  assert.match(said(refused), /in an asset that it is not meant to take/);
});

test("one that refuses everything is inconclusive, and one that accepts everything is violated", async (t) => {
  const always = (flag: boolean) =>
    mock(t, (_, response) =>
      replyWith(response, { isValid: flag, success: flag, network: "stellar:testnet", invalidReason: "no" }),
    );
  const only = ["U1", "U2", "U3", "U4", "U5", "S9", "S13", "S16", "L2"];
  const { refuses, accepts } = await examined(t, {
    refuses: { url: await always(false), only, lateWait: "1ms" },
    accepts: { url: await always(true), only, lateWait: "1ms" },
  });
  assert.deepEqual([refuses.outcome.status, idsThat("inconclusive", refuses)], ["inconclusive", only]);
  assert.match(said(refuses), /refused an honest payment \(no\)\. It must use the RPC at/);
  assert.deepEqual([accepts.outcome.status, idsThat("violated", accepts).slice(0, 5)], ["violated", only.slice(0, 5)]);
});

test("a facilitator that is broken gives each check a clear result, and never a pass", async (t) => {
  const sound = await homeMade(t, rpcPort);
  /** It serves an honest payment, and then answers as it is told. */
  function tiring(answer: (response: ServerResponse) => unknown) {
    let served = 0;
    return mock(t, async (incoming, response) => {
      if (served++ >= 2) return answer(response);
      const body = Buffer.concat(await incoming.toArray());
      return replyWith(
        response,
        (await (await fetch(sound + String(incoming.url), { method: "POST", body })).json()) as object,
      );
    });
  }
  const accounts = (await (await fetch(`${sound}/supported`)).json()).signers["stellar:*"];
  const broken: Record<string, [object, RegExp]> = {
    down: [{ url: `http://127.0.0.1:${await sparePort()}` }, /supported got no reply: connection refused/],
    hangs: [{ url: await mock(t, () => undefined), timeout: "1s" }, /verify got no reply within 1s/],
    html: [
      { url: await mock(t, (_, it) => it.writeHead(500).end("<html>Oops")) },
      /verify answered HTTP 500 with HTML, not JSON/,
    ],
    endless: [{ url: await mock(t, (_, it) => pourOut(it)) }, /a body of over 1 MiB/],
    redirects: [
      { url: await mock(t, (_, it) => it.writeHead(307, { location: sound }).end()) },
      /a redirect, which is not followed/,
    ],
    vague: [{ url: await mock(t, (_, it) => replyWith(it, { isValid: "false" })) }, /no boolean `isValid`/],
    limits: [
      { url: await tiring((it) => replyWith(it, { success: false }, 429)), accounts },
      /five times in turn: \/settle answered HTTP 429/,
    ],
    gives_up: [
      { url: await tiring((it) => replyWith(it, { error: "oops" }, 500)), accounts },
      /afterwards: \/verify refused an honest payment \(oops\)/,
    ],
    crashes: [
      { command: 'echo "no $SQUALL_FACILITATOR_SECRET"; exit 7' },
      /ended with status 7 before it listened: no \[removed\]/,
    ],
  };
  const reports = await examined(
    t,
    Object.fromEntries(Object.entries(broken).map(([name, [options]]) => [name, { ...options, only: "U5" }])),
  );
  for (const [name, [, reason]] of Object.entries(broken)) {
    assert.deepEqual(
      [reports[name].outcome.status, idsThat("inconclusive", reports[name])],
      ["inconclusive", ["U5"]],
      name,
    );
    assert.match(said(reports[name]), reason, name);
  }
});

test("fuzzing shrinks a failure to two requests, and accuses no sound facilitator", async (t) => {
  const flags = ["--rpc-port", String(rpcPort), "--seed", "1"];
  const { status, stdout } = await project(t).squall(
    "x402",
    "fuzz",
    "u1",
    await homeMade(t, rpcPort, "trusts_verify"),
    ...flags,
  );
  assert.equal(status, 1);
  assert.match(stdout, /that is honest:\n {2}1\. verify it\n {2}2\. settle it with the \w+ changed[\w ]*\n {2}Source/);
  assert.match(stdout, /Repeat with: squall x402 fuzz u1 http:\S+ --rpc-port \d+ --seed 1 --cases \d+/);
  const only = ["U1", "U4", "S3", "S7", "S13"];
  const { sound } = await examined(
    t,
    { sound: { url: await homeMade(t, rpcPort), fuzz: true, only } },
    { seed: 1, cases: 4 },
  );
  assert.deepEqual([said(sound), idsThat("held", sound)], ["", only]);
});

test("init writes a configuration, which test uses and flags override", async (t) => {
  const { squall, read, report, folder } = project(t);
  const key = Keypair.random();
  assert.equal((await squall("x402", "init", await homeMade(t, rpcPort, undefined, key))).status, 0);
  const flags = ["--rpc-port", String(rpcPort), "--header", "X-Pass: hunter22", "--json", "run.json"];
  const held = await squall("x402", "test", "--only", "u2, S9", ...flags);
  assert.deepEqual([held.status, idsThat("held", report()), report().file], [0, ["U2", "S9"], "x402.squall.ts"]);
  assert.ok(read("run.json").includes("X-Pass") && !(read("run.json") + held.stdout).includes("hunter22"));
  assert.equal(
    (await squall("x402", "test", await homeMade(t, rpcPort, "any_version"), "--only", "S1", ...flags)).status,
    1,
  );
  const command = `cd "${ROOT}examples/x402" && node --import tsx start-home-made.ts sub_invocations`;
  const started = await startSquall(`${folder}/node_modules`, ["x402", "test", "--command", command, "--only", "S6"])
    .finished;
  assert.match(started.stdout, /violated: 2 findings in 1 check/);
});

test("mistakes in the command are named before anything is sent", async (t) => {
  const { squall } = project(t);
  const url = await serving(t, () => assert.fail("it was asked"));
  const mistakes: [string[], RegExp][] = [
    [[], /name the facilitator's URL/],
    [["localhost:4022"], /expected a URL such as/],
    [[url.replace("//", "//me:hunter22@")], /^(?!.*hunter22).*any password in a header/],
    [[url, "--only", "U9"], /no check "U9"\. It has L1, U1/],
    [[url, "--header", "hunter22"], /^(?!.*hunter22).*a name and a value/],
    [[url, "--timeout", "5"], /duration with its unit/],
  ];
  for (const [args, message] of mistakes) {
    const { status, stderr } = await squall("x402", "test", ...args);
    assert.deepEqual([status, message.test(stderr)], [2, true], stderr);
  }
});
