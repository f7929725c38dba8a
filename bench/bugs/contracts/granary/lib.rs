//! Pools one token for shares. Anyone may sponsor the pool, which benefits all who hold shares.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

const LEAST_FIRST_DEPOSIT: i128 = 100_000;
/// Keeps the product of assets and shares within an `i128`.
const CAPACITY: i128 = 1_000_000_000_000_000_000;
/// The bug: no shares are locked, so the first depositor can get round the least deposit by withdrawing.
const LOCKED_SHARES: i128 = if cfg!(feature = "fixed") { 10_000 } else { 0 };

#[contracttype]
enum Key {
    Token,
    Stock,
    Issued,
    Shares(Address),
}

#[contract]
pub struct Granary;

#[contractimpl]
impl Granary {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn store(env: Env, farmer: Address, amount: i128) {
        let (stock, issued) = (number(&env, &Key::Stock), number(&env, &Key::Issued));
        assert!(issued > 0 || amount >= LEAST_FIRST_DEPOSIT, "the first deposit is too small");
        take(&env, &farmer, amount);
        let minted = if issued == 0 { amount } else { amount * issued / stock };
        assert!(minted > 0, "the deposit buys no share");
        add(&env, &Key::Issued, minted);
        add(&env, &Key::Shares(farmer), if issued == 0 { minted - LOCKED_SHARES } else { minted });
    }

    pub fn sponsor(env: Env, patron: Address, amount: i128) {
        assert!(number(&env, &Key::Issued) > 0, "nobody would benefit");
        take(&env, &patron, amount);
    }

    pub fn withdraw(env: Env, farmer: Address, shares: i128) {
        farmer.require_auth();
        assert!(shares > 0 && shares <= Self::shares_of(env.clone(), farmer.clone()), "shares out of range");
        let amount = shares * number(&env, &Key::Stock) / number(&env, &Key::Issued);
        add(&env, &Key::Stock, -amount);
        add(&env, &Key::Issued, -shares);
        add(&env, &Key::Shares(farmer.clone()), -shares);
        token(&env).transfer(&env.current_contract_address(), &farmer, &amount);
    }

    pub fn shares_of(env: Env, farmer: Address) -> i128 {
        number(&env, &Key::Shares(farmer))
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn number(env: &Env, key: &Key) -> i128 {
    env.storage().persistent().get(key).unwrap_or(0)
}

fn add(env: &Env, key: &Key, change: i128) {
    env.storage().persistent().set(key, &(number(env, key) + change));
}

fn take(env: &Env, from: &Address, amount: i128) {
    from.require_auth();
    assert!(amount > 0 && amount <= CAPACITY - number(env, &Key::Stock), "amount out of range");
    token(env).transfer(from, env.current_contract_address(), &amount);
    add(env, &Key::Stock, amount);
}
