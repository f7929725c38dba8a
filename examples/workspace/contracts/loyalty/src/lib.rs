//! Counts the weeks in a row in which each saver has paid into the vault.
#![no_std]

use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

const WEEK: u64 = 7 * 24 * 60 * 60;

#[contracttype]
enum Key {
    Vault,
    Streak(Address),
}

#[contracttype]
struct Streak {
    last_week: u64,
    length: u32,
    longest: u32,
}

fn streak_of(env: &Env, saver: &Address) -> Option<Streak> {
    env.storage().persistent().get(&Key::Streak(saver.clone()))
}

#[contract]
pub struct Loyalty;

#[contractimpl]
impl Loyalty {
    pub fn __constructor(env: Env, vault: Address) {
        env.storage().instance().set(&Key::Vault, &vault);
    }

    /// Only the vault may say that someone has saved.
    pub fn record(env: Env, saver: Address) {
        let vault: Address = env.storage().instance().get(&Key::Vault).unwrap();
        vault.require_auth();
        let week = env.ledger().timestamp() / WEEK;
        let (length, longest) = match streak_of(&env, &saver) {
            Some(streak) if streak.last_week == week => return,
            Some(streak) if streak.last_week + 1 == week => (streak.length + 1, streak.longest),
            Some(streak) => (1, streak.longest),
            None => (1, 0),
        };
        let streak = Streak { last_week: week, length, longest: longest.max(length) };
        env.storage().persistent().set(&Key::Streak(saver), &streak);
    }

    pub fn longest_streak(env: Env, saver: Address) -> u32 {
        streak_of(&env, &saver).map_or(0, |streak| streak.longest)
    }
}

mod test;
