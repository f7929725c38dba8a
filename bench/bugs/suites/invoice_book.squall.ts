import { addressOf, amount, fc, oneOf, sum } from "squall-fuzz";
import type { InvoiceBook, InvoiceBookConstructor } from "./invoice_book.contract.js";
import { cast, ids, MOST, bothVersions } from "./common.js";

bothVersions("invoice_book", (context, wasm) => {
  const { world, handler, invariant } = context;
  const { users, usdc } = cast(context);
  const book = world.deploy<InvoiceBook, InvoiceBookConstructor>("book", wasm, { currency: usdc });
  const COLLECTED = 3;
  const numbers = (): bigint[] => ids(book.next_number()).map(BigInt);
  const due = (number: bigint): bigint => {
    const invoice = book.invoice({ number });
    return invoice ? invoice.face - invoice.paid : 0n;
  };
  const held = (number: bigint): bigint => {
    const invoice = book.invoice({ number });
    return invoice && invoice.state !== COLLECTED ? invoice.paid : 0n;
  };

  handler("raise", {
    actors: users,
    args: () => fc.record({ face: amount(1_000_000n, MOST) }),
    call: (seller, args) => book.raise({ seller, ...args }),
  });
  handler("pay", {
    actors: users,
    args: () =>
      oneOf(numbers().filter((number) => due(number) > 0n)).chain((number) =>
        fc.record({ number: fc.constant(number), amount: amount(1n, due(number)) }),
      ),
    call: (payer, args) => book.pay({ payer, ...args }),
  });
  handler("collect", {
    actors: users,
    args: (actor) =>
      fc.record({ number: oneOf(numbers().filter((number) => book.invoice({ number })?.seller === addressOf(actor))) }),
    call: (_, args) => book.collect(args),
  });

  invariant("uncollected payments are backed", () => usdc.balance({ id: book }) === sum(numbers(), held));
});
