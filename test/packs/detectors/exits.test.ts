// The rules on leaving: the same steps on a contract with one flaw, and on its corrected version.
import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, type SuiteContext } from "../../../engine/index.js";
import { declareDetectors } from "../../../engine/packs/detectors/framework/declare.js";
import { takesCashAway } from "../../../engine/packs/detectors/liveness/excuses.js";
import type { JudgedStep } from "../../../engine/packs/detectors/model/judged-step.js";
import { leave } from "../../../engine/packs/detectors/model/leaving.js";
import { livenessChecks, valueChecks } from "../../../engine/packs/index.js";
import { fuzz } from "../../support/in-process.js";
import { ROOT } from "../../support/project.js";
import { reportedBy } from "./support.js";

function sceneOf({ world }: SuiteContext, suffix: string) {
  const [admin, alice, bob] = world.actors("admin", "alice", "bob");
  const token = world.asset("USDC").fund([admin, alice, bob], 10n ** 12n);
  const goods = world.asset("GOLD").fund([admin, alice, bob], 10n ** 12n);
  const contracts: any[] = [];
  const deploy = (name: string, args: object = {}, stem = name + suffix): any => {
    contracts.push(world.deploy(name, `${ROOT}bench/bugs/wasm/${stem}.wasm`, { ...args }));
    return contracts.at(-1);
  };
  return { world, admin, alice, bob, token, goods, contracts, deploy };
}

type Story = (scene: ReturnType<typeof sceneOf>) => (() => unknown)[];

function reportOn(story: Story, suffix: string, pack = livenessChecks): string {
  const result = fuzz(
    (context) => {
      const scene = sceneOf(context, suffix);
      const { admin, alice, bob, token, goods, contracts } = scene;
      const steps = story(scene);
      const next = context.world.ghost(0);
      context.configure({ auth: "mock", panics: "reject", steps: steps.length, advance: advance.fixed(1) });
      steps.forEach((step, at) => {
        const call = () => (next.value++, step());
        context.handler(`step ${at}`, { actors: alice, when: () => next.value === at, call });
      });
      pack(context, { contracts, actors: [admin, alice, bob], admins: admin, tokens: [token, goods] });
    },
    { cases: 1, guide: false },
  );
  assert.deepEqual(result.warnings, []);
  for (const { exploits, violation } of result.findings) assert.equal(exploits?.length, 1, violation.message);
  return reportedBy(result);
}

function check(name: string, expected: RegExp, story: Story, pack = livenessChecks): void {
  test(name, () => {
    assert.match(reportOn(story, "", pack), expected);
    assert.equal(reportOn(story, "_fixed", pack), "");
  });
}

check(
  "an exit that traps once another has left is found",
  /^everyone_can_leave: After resign, bob cannot leave: resign\(.*\) traps/,
  ({ deploy, token, alice, bob }) => {
    const club = deploy("members_club", { token });
    return [alice, bob].map((member) => () => club.enrol({ member, amount: 500n }));
  },
);

check(
  "a shortage is found behind a notice, a wait and a second contract",
  /^everyone_can_leave: .*alice's collect\(.*\) is refused: strongbox would pay 1,005 units of USDC, and has 1,000/,
  ({ world, deploy, token, admin, alice }) => {
    const strongbox = deploy("strongbox", { token, notice_desk: world.address("notice_desk") }, "strongbox");
    const desk = deploy("notice_desk", { admin, strongbox });
    return [() => desk.save({ saver: alice, amount: 1000n })];
  },
);

check(
  "an overflow that is returned as an error is found, at an amount that no actor holds",
  /^everyone_can_leave: open accepts 10\^34 units, and they are then locked in: collect\(.*\) fails with Overflow/,
  ({ deploy, token, alice }) => {
    const pot = deploy("pension_pot", { token });
    return [() => pot.open({ saver: alice, amount: 10n ** 9n })];
  },
);

check(
  "taking something back with zero must not trap",
  /^zero_does_not_trap: lend\(.*until: 0n\) works until lend has been called/,
  ({ world, deploy, alice, bob }) => {
    const key = deploy("spare_key");
    return [() => key.lend({ tenant: alice, guest: bob, until: world.now.timestamp + 1000n })];
  },
);

check(
  "entering at one contract and leaving at another must not pay",
  /^no_round_trip_profit: .*chip_kiosk\.buy\(.*then chip_cashier\.cash_in\(.*gains 50 units of USDC/,
  ({ world, deploy, token, alice, bob }) => {
    const cashier = deploy("chip_cashier", { token, chip_kiosk: world.address("chip_kiosk") }, "chip_cashier");
    const kiosk = deploy("chip_kiosk", { chip_cashier: cashier });
    kiosk.buy({ player: bob, amount: 10_000n });
    return [() => kiosk.buy({ player: alice, amount: 150n })];
  },
  valueChecks,
);

test("a lock-up that the contract declares blocks nobody", () => {
  const queues: Story = ({ deploy, token, alice, bob }) => {
    const queue = deploy("unbonding_queue", { token });
    const stakes = [alice, bob].map((staker) => () => queue.stake({ staker, amount: 500n }));
    return [...stakes, () => queue.unbond({ staker: alice, amount: 200n })];
  };
  assert.equal(reportOn(queues, "_fixed"), "");
});

/** What `ask` gives for each step of a story on corrected contracts. */
function answersOn<T>(story: Story, ask: (step: JudgedStep) => T): T[] {
  const answers: T[] = [];
  const note = (step: JudgedStep) => {
    answers.push(ask(step));
    return true as const;
  };
  const detector = { name: "asks", rules: [note], suspicions: () => [], needs: [], undecided: "no step" };
  reportOn(story, "_fixed", (context, options) =>
    declareDetectors(context, options, { name: "test", detectors: [detector] }),
  );
  return answers;
}

/** That of the step's signer, and what they then gain. */
function wayOut(step: JudgedStep): string {
  const { moves, flows } = step.afterwards(() => leave(step, step.call.signers[0] ?? ""));
  const names = moves.map((move) => (move.kind === "wait" ? `+${move.ledgers}` : move.call.function));
  return `${names.join(" ")}: ${flows.map(({ change }) => change).join(" ")}`;
}

const loan: Story = ({ world, deploy, token, goods, admin, alice }) => {
  const corner_market = world.standIn("market", { reserve: { arity: 1, returns: 1n } });
  const desk = deploy("advance_desk", { admin, corner_market, token_a: token, token_b: goods });
  desk.add_cash({ amount: 1000n });
  return [() => desk.pledge({ client: alice, amount: 800n }), () => desk.borrow({ client: alice, amount: 300n })];
};

test("a saver leaves by giving notice and waiting until it is due", () => {
  const saving: Story = ({ world, deploy, token, admin, alice }) => {
    const strongbox = deploy("strongbox", { token, notice_desk: world.address("notice_desk") }, "strongbox");
    const desk = deploy("notice_desk", { admin, strongbox });
    return [() => desk.save({ saver: alice, amount: 1000n })];
  };
  assert.equal(answersOn(saving, wayOut)[0], "give_notice +172801 collect: 995");
});

test("a borrower leaves by repaying, and a loan excuses a shortage", () => {
  const [pledged, borrowed] = answersOn(loan, (step) => [wayOut(step), takesCashAway(step.call, step)]);
  assert.deepEqual(pledged, ["close: 800", false]);
  assert.deepEqual(borrowed, ["close: 800 -300", true]);
});
