import { type Actor, addressOf, amount, fc, oneOf, sum } from "squall-fuzz";
import type { JobEscrow, JobEscrowConstructor } from "./job_escrow.contract.js";
import { cast, ids, MOST, bothVersions } from "./common.js";

bothVersions("job_escrow", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { admin, users, anyone, usdc } = cast(context);
  const escrow = world.deploy<JobEscrow, JobEscrowConstructor>("escrow", wasm, { arbiter: admin, token: usdc });
  const CLOSED = 7;
  const open = (): number[] => ids(escrow.count()).filter((id) => escrow.job({ id })?.stage !== CLOSED);
  const jobOf = (role: "client" | "worker", actor: Actor): fc.Arbitrary<number> =>
    oneOf(open().filter((id) => escrow.job({ id })?.[role] === addressOf(actor)));
  const ruling = (): fc.Arbitrary<{ id: number; for_worker: boolean }> =>
    fc.record({ id: oneOf(open()), for_worker: fc.boolean() });

  handler("offer", {
    actors: users,
    args: () => fc.record({ worker: anyone, amount: amount(1n, MOST) }),
    call: (client, args) => escrow.offer({ client, ...args }),
  });
  handler("cancel", {
    actors: users,
    args: (actor) => fc.record({ id: jobOf("client", actor) }),
    call: (_, args) => escrow.cancel(args),
  });
  handler("respond", {
    actors: users,
    args: (actor) => fc.record({ id: jobOf("worker", actor), accept: fc.boolean() }),
    call: (_, args) => escrow.respond(args),
  });
  handler("deliver", {
    actors: users,
    args: (actor) => fc.record({ id: jobOf("worker", actor) }),
    call: (_, args) => escrow.deliver(args),
  });
  handler("review", {
    actors: users,
    optional: true,
    args: (actor) => fc.record({ id: jobOf("client", actor), approve: fc.boolean() }),
    call: (_, args) => escrow.review(args),
  });
  handler("answer", {
    actors: users,
    optional: true,
    args: (actor) => fc.record({ id: jobOf("worker", actor), concede: fc.boolean() }),
    call: (_, args) => escrow.answer(args),
  });
  handler("appeal", {
    actors: users,
    optional: true,
    args: (actor) => fc.record({ id: jobOf("worker", actor), waive: fc.boolean() }),
    call: (_, args) => escrow.appeal(args),
  });
  handler("rule", { actors: admin, optional: true, args: ruling, call: (_, args) => escrow.rule(args) });
  handler("decide_appeal", {
    actors: admin,
    optional: true,
    args: ruling,
    call: (_, args) => escrow.decide_appeal(args),
  });
  handler("stranger_rules", { actors: users, expect: "refused", args: ruling, call: (_, args) => escrow.rule(args) });
  handler("stranger_decides_appeal", {
    actors: users,
    expect: "refused",
    args: ruling,
    call: (_, args) => escrow.decide_appeal(args),
  });

  invariant(
    "open jobs are backed",
    () => usdc.balance({ id: escrow }) === sum(open(), (id) => escrow.job({ id })?.amount ?? 0n),
  );
});
