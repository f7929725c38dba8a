// A contract with every kind of failure, in place of the example workspace's `vesting`.
import type { TestContext } from "node:test";
import { exampleWorkspace, RELEASE } from "../../support/example-workspace.js";

export const SOURCE_FILE = "contracts/vesting/src/lib.rs";
export const WASM_FILE = `${RELEASE}/vesting.wasm`;

export const SOURCE = `#![no_std]
use soroban_sdk::{contract, contracterror, contractimpl, log, panic_with_error, symbol_short, token, Address, Env, Vec};

#[contracterror]
#[derive(Clone, Copy)]
pub enum TillError {
    Closed = 1,
}

fn scaled(amount: i128) -> i128 {
    amount * i128::MAX
}

#[contract]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn fail(env: Env, way: u32, two: i128) -> i128 {
        let absent: Option<i128> = env.storage().instance().get(&way);
        match way {
            0 => scaled(two),
            1 => absent.unwrap(),
            2 => 7 / (two - 2),
            3 => panic!("way {} is shut", way),
            4 => two.pow(way * 50),
            5 => Vec::<i128>::new(&env).get_unchecked(way),
            _ => two,
        }
    }

    pub fn check(env: Env, amount: i128) -> i128 {
        debug_assert!(amount != 3, "only a debug build minds");
        assert!(amount > 0, "amount must be positive");
        let absent: Option<i128> = env.storage().instance().get(&amount);
        if amount == 1 {
            absent.expect("one is stored");
        }
        amount + (i128::MAX - 2)
    }

    pub fn pay(env: Env, token: Address, from: Address, amount: i128) -> i128 {
        log!(&env, "paying", amount);
        from.require_auth();
        if amount == 0 {
            panic_with_error!(&env, TillError::Closed);
        }
        token::Client::new(&env, &token).transfer(&from, env.current_contract_address(), &amount);
        log!(&env, "paid");
        env.storage().instance().set(&symbol_short!("last"), &amount);
        amount
    }
}
`;

/** The place of the one line that has this text. */
export function lineOf(text: string) {
  const lines = SOURCE.split("\n").flatMap((line, at) => (line.includes(text) ? [at + 1] : []));
  if (lines.length !== 1) throw new Error(`${lines.length} lines have ${text}`);
  return { file: SOURCE_FILE, line: lines[0] };
}

export const tillSuite = (body: string, wasm = WASM_FILE) => `import { assert, fc, suite } from "squall-fuzz";
export default suite("till", ({ world, handler, invariant, configure }) => {
  const [alice, bob] = world.actors("alice", "bob");
  const usd = world.asset("USD");
  usd.fund(alice, 100n);
  const till = world.deploy("till", "${wasm}");
  ${body}
});
`;

export function tillWorkspace(t: TestContext) {
  const user = exampleWorkspace(t, { snapshots: false });
  user.write(SOURCE_FILE, SOURCE);
  user.build("vesting");
  return user;
}
