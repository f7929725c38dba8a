//! Lists, a history and a price's reader, all sound but for the one flaw that its constructor names.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{
    Address, Env, IntoVal, Symbol, TryFromVal, Val, Vec, contract, contractclient, contractimpl, contracttype,
};

const LONGEST_LIST: u32 = 10;
const MONTH_OF_LEDGERS: u32 = 30 * 17_280;

#[contracttype]
enum Key {
    Flaw,
    List,
    Ballast,
    Council,
    Scores(Address),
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

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: Key) -> Option<T> {
    env.storage().persistent().get(&key)
}

fn set(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    env.storage().persistent().set(&key, &value);
}

fn has_flaw(env: &Env, name: &str) -> bool {
    get(env, Key::Flaw) == Some(Symbol::new(env, name))
}

/// The ballast leaves the instance room for a few dozen items, which keeps a flood short.
fn append(env: &Env, item: Val, flaw: &str) {
    let mut list: Vec<Val> = env.storage().instance().get(&Key::List).unwrap_or(Vec::new(env));
    assert!(!list.contains(item) && (list.len() < LONGEST_LIST || has_flaw(env, flaw)));
    list.push_back(item);
    env.storage().instance().set(&Key::List, &list);
}

fn scores(env: &Env, player: Address) -> Vec<(u32, u32)> {
    let key = Key::Scores(player);
    env.storage().temporary().get(&key).or_else(|| get(env, key)).unwrap_or(Vec::new(env))
}

#[contract]
pub struct Almanac;

#[contractimpl]
impl Almanac {
    pub fn __constructor(env: &Env, flaw: Symbol, ballast: soroban_sdk::Bytes) {
        set(env, Key::Flaw, flaw);
        env.storage().instance().set(&Key::Ballast, &ballast);
    }

    pub fn list_address(env: &Env, address: Address) {
        append(env, address.to_val(), "addresses");
    }

    pub fn list_id(env: &Env, id: u64) {
        append(env, id.into_val(env), "ids");
    }

    pub fn list_pair(env: &Env, from: Address, first: Address, second: Address) {
        from.require_auth();
        assert!(first < second);
        for token in [first, second] {
            TokenClient::new(env, &token).transfer(&from, env.current_contract_address(), &1);
            append(env, token.to_val(), "pairs");
        }
    }

    pub fn seat(env: &Env, council: Vec<Address>) {
        set(env, Key::Council, council);
    }

    pub fn propose(env: &Env, member: Address, motion: Symbol) {
        member.require_auth();
        assert!(get::<Vec<Address>>(env, Key::Council).unwrap().contains(member));
        append(env, motion.to_val(), "motions");
    }

    pub fn score(env: &Env, player: Address, points: u32) {
        player.require_auth();
        let mut all = scores(env, player.clone());
        all.push_back((env.ledger().sequence(), points));
        let key = Key::Scores(player);
        if has_flaw(env, "forgets") || has_flaw(env, "month") {
            env.storage().temporary().set(&key, &all);
            let life = if has_flaw(env, "month") { MONTH_OF_LEDGERS } else { 0 };
            env.storage().temporary().extend_ttl(&key, life, life);
        } else {
            set(env, key, all);
        }
    }

    pub fn score_at(env: &Env, player: Address, ledger: u32) -> u32 {
        scores(env, player).iter().rfind(|(scored, _)| *scored <= ledger).map_or(0, |(_, points)| points)
    }

    pub fn buy(env: &Env, from: Address, token: Address, feed: Address) {
        from.require_auth();
        let quote = FeedClient::new(env, &feed).lastprice(&Asset::Stellar(token.clone())).unwrap();
        if !has_flaw(env, "stale") {
            let oldest = if has_flaw(env, "lax") { 1_000_000_000 } else { 3600 };
            assert!(env.ledger().timestamp() - quote.timestamp <= oldest);
        }
        TokenClient::new(env, &token).transfer(&from, env.current_contract_address(), &(1_000_000_000 / quote.price));
    }
}
