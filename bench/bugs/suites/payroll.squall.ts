import { amount, fc, sum } from "squall-fuzz";
import type { Payroll, PayrollConstructor } from "./payroll.contract.js";
import { cast, MOST, bothVersions } from "./common.js";

bothVersions("payroll", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { users, anyone, usdc } = cast(context);
  const payroll = world.deploy<Payroll, PayrollConstructor>("payroll", wasm, { currency: usdc });
  const wage = fc.record({ employee: anyone, amount: amount(-MOST, MOST) });

  handler("run_batch", {
    actors: users,
    args: () => fc.record({ wages: fc.array(wage, { maxLength: 4 }) }),
    call: (employer, args) => payroll.run_batch({ employer, ...args }),
  });
  handler("draw", { actors: users, call: (employee) => payroll.draw({ employee }) });

  invariant(
    "wages are backed",
    () => usdc.balance({ id: payroll }) === sum(users, (employee) => payroll.owed({ employee })),
  );
  invariant("each wage can be paid", () =>
    users.every((employee) => payroll.owed({ employee }) <= usdc.balance({ id: payroll })),
  );
});
