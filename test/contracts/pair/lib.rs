//! A constant-product pool with no fault, for the tests of mutation. They find its lines by their text.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{Address, Env, contract, contracterror, contractevent, contractimpl, contracttype, panic_with_error};

const FEE_BPS: i128 = 30;
const TTL: u32 = 500_000;

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    NotPositive = 1,
    TooFewShares = 2,
    BelowMinimum = 3,
    Expired = 4,
}

#[contracttype]
enum Key {
    TokenA,
    TokenB,
    ReserveA,
    ReserveB,
    Supply,
    Shares(Address),
}

#[contractevent]
pub struct Swapped {
    #[topic]
    pub user: Address,
    pub paid: i128,
}

fn number(env: &Env, key: &Key) -> i128 {
    env.storage().instance().get(key).unwrap_or(0)
}

fn store(env: &Env, key: &Key, value: i128) {
    env.storage().instance().set(key, &value);
}

fn pay(env: &Env, token: &Key, from: &Address, to: &Address, amount: i128) {
    let token: Address = env.storage().instance().get(token).unwrap();
    TokenClient::new(env, &token).transfer(from, to, &amount);
}

#[contract]
pub struct Pair;

#[contractimpl]
impl Pair {
    pub fn __constructor(env: Env, token_a: Address, token_b: Address) {
        env.storage().instance().set(&Key::TokenA, &token_a);
        env.storage().instance().set(&Key::TokenB, &token_b);
    }

    pub fn deposit(env: Env, user: Address, a: i128, b: i128) -> i128 {
        user.require_auth();
        if a <= 0 || b <= 0 {
            panic_with_error!(env, Error::NotPositive);
        }
        let (reserve_a, reserve_b) = Self::reserves(env.clone());
        let supply = number(&env, &Key::Supply);
        let minted = if supply == 0 {
            a
        } else {
            let by_a = a * supply / reserve_a;
            let by_b = b * supply / reserve_b;
            by_a.min(by_b)
        };
        let pool = env.current_contract_address();
        pay(&env, &Key::TokenA, &user, &pool, a);
        pay(&env, &Key::TokenB, &user, &pool, b);
        store(&env, &Key::ReserveA, reserve_a + a);
        store(&env, &Key::ReserveB, reserve_b + b);
        store(&env, &Key::Supply, supply + minted);
        let shares = Key::Shares(user);
        store(&env, &shares, number(&env, &shares) + minted);
        env.storage().instance().extend_ttl(TTL, TTL);
        minted
    }

    /// Sells A for B.
    pub fn swap(env: Env, user: Address, amount: i128, min_out: i128, deadline: u64) -> i128 {
        user.require_auth();
        if env.ledger().timestamp() > deadline {
            panic_with_error!(env, Error::Expired);
        }
        if amount <= 0 {
            panic_with_error!(env, Error::NotPositive);
        }
        let (reserve_a, reserve_b) = Self::reserves(env.clone());
        let fee = (amount * FEE_BPS + 9_999) / 10_000;
        let sold = amount - fee;
        let paid = reserve_b * sold / (reserve_a + sold);
        if paid < min_out {
            panic_with_error!(env, Error::BelowMinimum);
        }
        let pool = env.current_contract_address();
        pay(&env, &Key::TokenA, &user, &pool, amount);
        pay(&env, &Key::TokenB, &pool, &user, paid);
        store(&env, &Key::ReserveA, reserve_a + amount);
        store(&env, &Key::ReserveB, reserve_b - paid);
        Swapped { user, paid }.publish(&env);
        paid
    }

    pub fn withdraw(env: Env, user: Address, shares: i128, min_a: i128, min_b: i128) -> (i128, i128) {
        user.require_auth();
        let key = Key::Shares(user.clone());
        let held = number(&env, &key);
        if shares <= 0 {
            panic_with_error!(env, Error::NotPositive);
        }
        if held < shares {
            panic_with_error!(env, Error::TooFewShares);
        }
        let (reserve_a, reserve_b) = Self::reserves(env.clone());
        let supply = number(&env, &Key::Supply);
        let out_a = reserve_a * shares / supply;
        let out_b = reserve_b * shares / supply;
        if out_a < min_a || out_b < min_b {
            panic_with_error!(env, Error::BelowMinimum);
        }
        store(&env, &key, held - shares);
        store(&env, &Key::Supply, supply - shares);
        store(&env, &Key::ReserveA, reserve_a - out_a);
        store(&env, &Key::ReserveB, reserve_b - out_b);
        let pool = env.current_contract_address();
        pay(&env, &Key::TokenA, &pool, &user, out_a);
        pay(&env, &Key::TokenB, &pool, &user, out_b);
        (out_a, out_b)
    }

    pub fn reserves(env: Env) -> (i128, i128) {
        (number(&env, &Key::ReserveA), number(&env, &Key::ReserveB))
    }

    pub fn supply(env: Env) -> i128 {
        number(&env, &Key::Supply)
    }

    pub fn shares(env: Env, user: Address) -> i128 {
        number(&env, &Key::Shares(user))
    }
}
