//! A constant-product market that its operator stocks, with a fee of 0.3%.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

/// Keeps the product of any two amounts within an `i128`.
const MAX_RESERVE: i128 = 100_000_000_000_000_000;

#[contracttype]
enum Key {
    Admin,
    Tokens,
    Reserve(Address),
}

#[contract]
pub struct CornerMarket;

#[contractimpl]
impl CornerMarket {
    pub fn __constructor(env: Env, admin: Address, token_a: Address, token_b: Address) {
        assert!(token_a != token_b, "the tokens must differ");
        env.storage().instance().set(&Key::Admin, &admin);
        env.storage().instance().set(&Key::Tokens, &(token_a, token_b));
    }

    /// Adds the same amount of both tokens.
    pub fn stock(env: Env, amount: i128) {
        let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
        admin.require_auth();
        let (token_a, token_b) = tokens(&env);
        take(&env, &token_a, &admin, amount);
        take(&env, &token_b, &admin, amount);
    }

    pub fn swap(env: Env, trader: Address, token_in: Address, amount_in: i128, min_out: i128) {
        trader.require_auth();
        let (token_a, token_b) = tokens(&env);
        assert!(token_in == token_a || token_in == token_b, "the token is not traded here");
        let token_out = if token_in == token_a { token_b } else { token_a };
        let reserve_in = Self::reserve(env.clone(), token_in.clone());
        let reserve_out = Self::reserve(env.clone(), token_out.clone());
        take(&env, &token_in, &trader, amount_in);
        let after_fee = amount_in * 997 / 1000;
        let amount_out = after_fee * reserve_out / (reserve_in + after_fee);
        assert!(amount_out > 0 && amount_out >= min_out, "too little would come out");
        env.storage().instance().set(&Key::Reserve(token_out.clone()), &(reserve_out - amount_out));
        TokenClient::new(&env, &token_out).transfer(&env.current_contract_address(), &trader, &amount_out);
    }

    pub fn reserve(env: Env, token: Address) -> i128 {
        env.storage().instance().get(&Key::Reserve(token)).unwrap_or(0)
    }
}

fn tokens(env: &Env) -> (Address, Address) {
    env.storage().instance().get(&Key::Tokens).unwrap()
}

fn take(env: &Env, token: &Address, from: &Address, amount: i128) {
    let reserve = CornerMarket::reserve(env.clone(), token.clone());
    assert!(amount > 0 && amount <= MAX_RESERVE - reserve, "amount out of range");
    TokenClient::new(env, token).transfer(from, env.current_contract_address(), &amount);
    env.storage().instance().set(&Key::Reserve(token.clone()), &(reserve + amount));
}
