import {
  type Actor,
  advance,
  amount,
  assert,
  type CallOptions,
  days,
  ether,
  fc,
  suite,
  type SuiteContext,
} from "squall-fuzz/evm";

/** Only for `tsc`. A run takes the methods from the contract's ABI. */
interface Staking {
  stake(args: object, options: CallOptions): void;
  requestExit(args: { amount: bigint }): void;
  cancelExit(): void;
  withdraw(): void;
  stakeOf(args: { staker: Actor }): bigint;
  exitOf(args: { staker: Actor }): { amount: bigint; readyAt: bigint };
  totalStaked(): bigint;
}

function stakingSuite(source: string): (context: SuiteContext) => void {
  return ({ world, handler, invariant, watch, configure }) => {
    configure({ advance: advance.oneOf(1, days(1), days(2)) });
    const users = world.actors("alice", "bob");
    const staking = world.deploy<Staking>("staking", source);
    const stakeOf = (staker: Actor): bigint => staking.stakeOf({ staker });
    const sum = (part: (staker: Actor) => bigint): bigint => users.reduce((total, user) => total + part(user), 0n);

    handler("stake", {
      actors: users,
      args: () => fc.record({ value: amount(1n, ether(10)) }),
      call: (_, { value }) => staking.stake({}, { value }),
    });

    handler("requestExit", {
      actors: users,
      args: (actor) => fc.record({ amount: amount(1n, stakeOf(actor)) }),
      call: (_, args) => staking.requestExit(args),
    });

    handler("cancelExit", { actors: users, call: () => staking.cancelExit() });

    handler("withdraw", {
      actors: users,
      when: (staker) => staking.exitOf({ staker }).amount > 0n,
      call: () => staking.withdraw(),
    });

    invariant("every stake is backed by ether", () => world.balance(staking) >= staking.totalStaked());
    invariant("stakes sum to the total", () => {
      assert.equal(sum(stakeOf), staking.totalStaked());
    });
    watch("unbacked", () => staking.totalStaked() - world.balance(staking));
  };
}

suite("staking", stakingSuite("./Staking.sol"));
suite("staking-fixed", stakingSuite("./StakingFixed.sol"));
