//! Doors that chance does not open, each for one way in which a contract compares. It is built with debug information.
#![no_std]

use soroban_sdk::{Env, String, Symbol, U256, contract, contractimpl, symbol_short};

const CODE: Symbol = symbol_short!("code");
const DEPTH: Symbol = symbol_short!("depth");
const TURNS: [u32; 7] = [3, 1, 4, 0, 5, 2, 4];

#[contract]
pub struct Maze;

#[contractimpl]
impl Maze {
    pub fn narrow(key: u32) -> bool {
        key == 4_000_000_007
    }

    pub fn wide(key: i128) -> bool {
        key == -123_456_789_012_345_678_901_234_567
    }

    pub fn huge(env: Env, key: U256) -> bool {
        key == U256::from_parts(&env, 0, 7, 11, 13)
    }

    pub fn both(first: u32, second: u32) -> bool {
        (first == 77_777_777) & (second == 88_888_888)
    }

    pub fn store(env: Env, key: u64) {
        env.storage().instance().set(&CODE, &key);
    }

    pub fn stored(env: Env) -> bool {
        Self::code(env) == 555_444_333_222
    }

    pub fn sum(env: Env, key: u64) -> bool {
        key + Self::code(env) == 987_654_321_987
    }

    pub fn code(env: Env) -> u64 {
        env.storage().instance().get(&CODE).unwrap_or(1_000_003)
    }

    /// A wrong turn leads back to the start. It gives how many were right.
    pub fn turn(env: Env, way: u32) -> u32 {
        let depth: u32 = env.storage().instance().get(&DEPTH).unwrap_or(0);
        let depth = if TURNS.get(depth as usize) == Some(&way) { depth + 1 } else { 0 };
        env.storage().instance().set(&DEPTH, &depth);
        depth
    }

    pub fn pit(env: Env, fall: bool) {
        if fall {
            env.storage().instance().remove(&DEPTH);
            panic!();
        }
    }

    pub fn sign(env: Env) -> String {
        String::from_str(&env, "no way out")
    }
}
