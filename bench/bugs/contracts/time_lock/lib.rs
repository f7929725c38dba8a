//! Locks an owner's tokens away for a number of ledgers.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token};

const DAY: u32 = 17_280;
const SHORT: u32 = 30 * DAY;
const LONGEST: u32 = 365 * DAY;

#[contracttype]
enum Key {
    Token,
    Lock(Address),
}

#[contracttype]
pub struct Lock {
    pub amount: i128,
    pub unlock_ledger: u32,
}

#[contract]
pub struct TimeLock;

#[contractimpl]
impl TimeLock {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn lock(env: Env, owner: Address, amount: i128, ledgers: u32) {
        owner.require_auth();
        assert!(amount > 0 && ledgers <= LONGEST, "bad terms");
        assert!(Self::get_lock(env.clone(), owner.clone()).is_none(), "already locked");
        let unlock_ledger = env.ledger().sequence().checked_add(ledgers).expect("bad terms");
        client(&env).transfer(&owner, env.current_contract_address(), &amount);
        let (key, lock) = (Key::Lock(owner), Lock { amount, unlock_ledger });
        if cfg!(feature = "fixed") || ledgers > SHORT {
            env.storage().persistent().set(&key, &lock);
        } else {
            // The bug: a short lock saves rent in temporary storage, and is lost a week after it opens.
            env.storage().temporary().set(&key, &lock);
            env.storage().temporary().extend_ttl(&key, ledgers + 7 * DAY, ledgers + 7 * DAY);
        }
    }

    pub fn withdraw(env: Env, owner: Address) -> i128 {
        owner.require_auth();
        let lock = Self::get_lock(env.clone(), owner.clone()).expect("no lock");
        assert!(env.ledger().sequence() >= lock.unlock_ledger, "still locked");
        let key = Key::Lock(owner.clone());
        env.storage().persistent().remove(&key);
        env.storage().temporary().remove(&key);
        client(&env).transfer(&env.current_contract_address(), &owner, &lock.amount);
        lock.amount
    }

    pub fn get_lock(env: Env, owner: Address) -> Option<Lock> {
        let key = Key::Lock(owner);
        env.storage().persistent().get(&key).or_else(|| env.storage().temporary().get(&key))
    }
}

fn client(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}
