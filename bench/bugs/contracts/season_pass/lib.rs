//! Sells months of membership for a price in dollars, which is paid in a token at a SEP-40 feed's rate.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{Address, Env, contract, contractclient, contractimpl, contracttype};

/// With seven decimals, as the feed's prices have.
const DOLLARS_A_MONTH: i128 = 90_000_000;
const ONE_TOKEN: i128 = 10_000_000;
const MONTH: u64 = 30 * 24 * 3600;
const OLDEST_PRICE: u64 = 900;

#[contracttype]
enum Key {
    Terms,
    PaidUntil(Address),
}

#[contracttype]
struct Terms {
    treasury: Address,
    token: Address,
    oracle: Address,
}

#[contracttype]
pub enum Asset {
    Stellar(Address),
}

#[contracttype]
pub struct PriceData {
    pub price: i128,
    pub timestamp: u64,
}

#[contractclient(name = "FeedClient")]
pub trait Feed {
    fn lastprice(env: Env, asset: Asset) -> Option<PriceData>;
}

#[contract]
pub struct SeasonPass;

#[contractimpl]
impl SeasonPass {
    pub fn __constructor(env: Env, treasury: Address, token: Address, oracle: Address) {
        env.storage().instance().set(&Key::Terms, &Terms { treasury, token, oracle });
    }

    pub fn renew(env: Env, member: Address, months: u32) {
        member.require_auth();
        assert!((1..=12).contains(&months));
        let Terms { treasury, token, oracle } = env.storage().instance().get(&Key::Terms).unwrap();
        let now = env.ledger().timestamp();
        let quote = FeedClient::new(&env, &oracle).lastprice(&Asset::Stellar(token.clone())).unwrap();
        // The bug: a feed that has stopped goes on giving its last price, however far the token has fallen since.
        if cfg!(feature = "fixed") {
            assert!(quote.timestamp + OLDEST_PRICE >= now);
        }
        let cost = (DOLLARS_A_MONTH * i128::from(months) * ONE_TOKEN + quote.price - 1) / quote.price;
        TokenClient::new(&env, &token).transfer(&member, &treasury, &cost);
        let until = Self::paid_until(env.clone(), member.clone()).max(now) + u64::from(months) * MONTH;
        env.storage().persistent().set(&Key::PaidUntil(member), &until);
    }

    pub fn paid_until(env: Env, member: Address) -> u64 {
        env.storage().persistent().get(&Key::PaidUntil(member)).unwrap_or(0)
    }
}
