// What the suites share.
import {
  type Actor,
  type Address,
  amount,
  type Asset,
  assert,
  days,
  fc,
  least,
  oneOf,
  suite,
  sum,
  type SuiteContext,
} from "squall-fuzz";

/** A million tokens of seven decimals: the most that a step moves. */
export const MOST = 1_000_000_0000000n;

/** Declares one body as two suites: on the contract with the bug, and on its corrected version. */
export function bothVersions(name: string, body: (context: SuiteContext, wasm: string) => void): void {
  for (const each of [name, `${name}_fixed`]) suite(each, (context) => body(context, `../wasm/${each}.wasm`));
}

interface Cast {
  readonly admin: Actor;
  readonly users: readonly Actor[];
  readonly anyone: fc.Arbitrary<Actor>;
  readonly usdc: Asset;
}

/** An admin and three users, each with plenty of one asset. */
export function cast({ world }: SuiteContext): Cast {
  const [admin, ...users] = world.actors("admin", "alice", "bob", "carol");
  const usdc = world.asset("USDC").fund([admin, ...users], 100n * MOST);
  return { admin, users, anyone: fc.constantFrom(...users), usdc };
}

/** The ids from 0 that a contract has given out. */
export function ids(count: number | bigint): number[] {
  return Array.from({ length: Number(count) }, (_, id) => id);
}

export const anyU32 = fc.integer({ min: 0, max: 2 ** 32 - 1 });

interface Sep41 {
  allowance(args: { from: Address; spender: Address }): bigint;
  balance(args: { id: Address }): bigint;
  burn(args: { from: Address; amount: bigint }): void;
  burn_from(args: { spender: Address; from: Address; amount: bigint }): void;
  transfer(args: { from: Address; to: Address; amount: bigint }): void;
  transfer_from(args: { spender: Address; from: Address; to: Address; amount: bigint }): void;
}

/** The two calls whose spelling differs between tokens. */
interface Dialect {
  readonly supply: () => bigint;
  readonly approve: (args: { from: Address; spender: Address; amount: bigint }, lastLedger: number) => void;
}

/** A handler for each SEP-41 function, and the standard's rules as invariants. */
export function sep41(context: SuiteContext, token: Sep41, users: readonly Actor[], dialect: Dialect): void {
  const { world, handler, invariant } = context;
  const anyone = fc.constantFrom(...users);
  const grants = world.ghost(new Map<string, { left: bigint; last: number }>(), "grants");
  const late = world.ghost(false, "spent late");
  const pair = (from: Actor, spender: Actor): string => `${from.name} to ${spender.name}`;
  const held = (id: Actor): fc.Arbitrary<bigint> => amount(1n, token.balance({ id }));

  // It ignores expiry, so that lapsed allowances are tried too.
  const spendable = (from: Actor, spender: Actor): bigint =>
    least(grants.value.get(pair(from, spender))?.left ?? 0n, token.balance({ id: from }));
  const owner = (spender: Actor): fc.Arbitrary<Actor> => oneOf(users.filter((from) => spendable(from, spender) > 0n));
  const spent = (from: Actor, spender: Actor, value: bigint): void => {
    const { left, last } = grants.value.get(pair(from, spender)) ?? { left: 0n, last: 0 };
    grants.value.set(pair(from, spender), { left: left - value, last });
    late.value ||= last < world.now.ledger;
  };

  handler("transfer", {
    actors: users,
    args: (actor) => fc.record({ to: anyone, amount: held(actor) }),
    call: (from, args) => token.transfer({ from, ...args }),
  });
  handler("burn", {
    actors: users,
    args: (actor) => fc.record({ amount: held(actor) }),
    call: (from, args) => token.burn({ from, ...args }),
  });
  handler("approve", {
    actors: users,
    args: () => fc.record({ spender: anyone, amount: amount(0n, MOST), ledgers: fc.integer({ min: 0, max: days(7) }) }),
    call: (from, { ledgers, ...args }) => {
      const last = world.now.ledger + ledgers;
      dialect.approve({ from, ...args }, last);
      grants.value.set(pair(from, args.spender), { left: args.amount, last });
    },
  });
  handler("transfer_from", {
    actors: users,
    args: (actor) =>
      owner(actor).chain((from) =>
        fc.record({ from: fc.constant(from), to: anyone, amount: amount(1n, spendable(from, actor)) }),
      ),
    call: (spender, args) => {
      token.transfer_from({ spender, ...args });
      spent(args.from, spender, args.amount);
    },
  });
  handler("burn_from", {
    actors: users,
    args: (actor) =>
      owner(actor).chain((from) => fc.record({ from: fc.constant(from), amount: amount(1n, spendable(from, actor)) })),
    call: (spender, args) => {
      token.burn_from({ spender, ...args });
      spent(args.from, spender, args.amount);
    },
  });

  invariant("balances sum to the supply", () => sum(users, (id) => token.balance({ id })) === dialect.supply());
  invariant("no allowance is spent after it expires", () => !late.value);
  invariant("allowances are what is left of the approvals", () => {
    for (const from of users) {
      for (const spender of users) {
        const grant = grants.value.get(pair(from, spender));
        assert.equal(token.allowance({ from, spender }), grant && grant.last >= world.now.ledger ? grant.left : 0n);
      }
    }
  });
}
