//! A SEP-40 price feed that has a price for any asset. Anyone may move its prices, or let them go stale.
#![no_std]

use soroban_sdk::xdr::ToXdr;
use soroban_sdk::{
    Address, Env, IntoVal, Symbol, TryFromVal, Val, Vec, contract, contracterror, contractimpl, contracttype,
    symbol_short,
};

/// Unlisted assets fall into so many groups, each with one price, so that they too can move against each other.
const GROUPS: u32 = 8;
const WHOLE_BPS: i128 = 10_000;
/// Moves stop at this many times the first price, and at this fraction of it.
const WIDEST_SWING: i128 = 1_000_000;
const MOST_RECORDS: u32 = 100;

const TERMS: Symbol = symbol_short!("terms");
const STALE_AT: Symbol = symbol_short!("stale_at");

#[contracttype]
#[derive(Clone, PartialEq)]
pub enum Asset {
    Stellar(Address),
    Other(Symbol),
}

#[contracttype]
pub struct PriceData {
    pub price: i128,
    pub timestamp: u64,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum OracleError {
    NoSuchGroup = 1,
}

#[contracttype]
struct Terms {
    assets: Vec<Asset>,
    base: Asset,
    decimals: u32,
    price: i128,
    resolution: u32,
}

fn stored<V: TryFromVal<Env, Val>>(env: &Env, key: &impl IntoVal<Env, Val>) -> Option<V> {
    env.storage().instance().get(key)
}

fn terms(env: &Env) -> Terms {
    stored(env, &TERMS).unwrap()
}

fn group_price(env: &Env, group: u32) -> i128 {
    stored(env, &group).unwrap_or_else(|| terms(env).price)
}

fn price_of(env: &Env, asset: &Asset) -> i128 {
    stored(env, asset).unwrap_or_else(|| {
        let hash = env.crypto().sha256(&asset.clone().to_xdr(env)).to_array();
        group_price(env, u32::from(hash[0]) % GROUPS)
    })
}

fn cross_price(env: &Env, base: &Asset, quote: &Asset) -> Option<i128> {
    price_of(env, base).checked_mul(10i128.pow(terms(env).decimals))?.checked_div(price_of(env, quote))
}

fn moved(env: &Env, price: i128, bps: u32) -> i128 {
    let first = terms(env).price;
    let lowest = (first / WIDEST_SWING).max(1).min(price);
    let highest = first.saturating_mul(WIDEST_SWING).max(price);
    (price.saturating_mul(bps.into()) / WHOLE_BPS).clamp(lowest, highest)
}

fn updated_at(env: &Env) -> u64 {
    stored(env, &STALE_AT).unwrap_or_else(|| env.ledger().timestamp())
}

/// It keeps no history, so the past has today's price.
fn record_at(env: &Env, price: i128, timestamp: u64) -> Option<PriceData> {
    (timestamp <= updated_at(env)).then_some(PriceData { price, timestamp })
}

fn last_records(env: &Env, price: i128, count: u32) -> Vec<PriceData> {
    let latest = updated_at(env);
    let period = u64::from(terms(env).resolution);
    let mut records = Vec::new(env);
    for age in 0..u64::from(count.min(MOST_RECORDS)) {
        records.push_back(PriceData { price, timestamp: latest.saturating_sub(age * period) });
    }
    records
}

#[contract]
pub struct Oracle;

#[contractimpl]
impl Oracle {
    pub fn __constructor(env: Env, base: Asset, assets: Vec<Asset>, decimals: u32, resolution: u32, price: i128) {
        for asset in assets.iter() {
            env.storage().instance().set(&asset, &price);
        }
        env.storage().instance().set(&base, &10i128.pow(decimals));
        env.storage().instance().set(&TERMS, &Terms { assets, base, decimals, price, resolution });
    }

    pub fn base(env: Env) -> Asset {
        terms(&env).base
    }

    pub fn assets(env: Env) -> Vec<Asset> {
        terms(&env).assets
    }

    pub fn decimals(env: Env) -> u32 {
        terms(&env).decimals
    }

    pub fn resolution(env: Env) -> u32 {
        terms(&env).resolution
    }

    pub fn last_timestamp(env: Env) -> u64 {
        updated_at(&env)
    }

    pub fn lastprice(env: Env, asset: Asset) -> Option<PriceData> {
        Some(PriceData { price: price_of(&env, &asset), timestamp: updated_at(&env) })
    }

    pub fn price(env: Env, asset: Asset, timestamp: u64) -> Option<PriceData> {
        record_at(&env, price_of(&env, &asset), timestamp)
    }

    pub fn prices(env: Env, asset: Asset, records: u32) -> Option<Vec<PriceData>> {
        Some(last_records(&env, price_of(&env, &asset), records))
    }

    pub fn twap(env: Env, asset: Asset, records: u32) -> Option<i128> {
        (records > 0).then(|| price_of(&env, &asset))
    }

    pub fn x_last_price(env: Env, base_asset: Asset, quote_asset: Asset) -> Option<PriceData> {
        Some(PriceData { price: cross_price(&env, &base_asset, &quote_asset)?, timestamp: updated_at(&env) })
    }

    pub fn x_price(env: Env, base_asset: Asset, quote_asset: Asset, timestamp: u64) -> Option<PriceData> {
        record_at(&env, cross_price(&env, &base_asset, &quote_asset)?, timestamp)
    }

    pub fn x_prices(env: Env, base_asset: Asset, quote_asset: Asset, records: u32) -> Option<Vec<PriceData>> {
        Some(last_records(&env, cross_price(&env, &base_asset, &quote_asset)?, records))
    }

    pub fn x_twap(env: Env, base_asset: Asset, quote_asset: Asset, records: u32) -> Option<i128> {
        cross_price(&env, &base_asset, &quote_asset).filter(|_| records > 0)
    }

    pub fn set_price(env: Env, asset: Asset, price: i128) {
        env.storage().instance().set(&asset, &price);
    }

    pub fn move_price(env: Env, asset: Asset, to_bps: u32) {
        env.storage().instance().set(&asset, &moved(&env, price_of(&env, &asset), to_bps));
    }

    pub fn move_unlisted(env: Env, group: Option<u32>, to_bps: u32) -> Result<(), OracleError> {
        if group.is_some_and(|group| group >= GROUPS) {
            return Err(OracleError::NoSuchGroup);
        }
        for group in group.map_or(0..GROUPS, |only| only..only + 1) {
            env.storage().instance().set(&group, &moved(&env, group_price(&env, group), to_bps));
        }
        Ok(())
    }

    pub fn go_stale(env: Env, seconds: u32) {
        env.storage().instance().set(&STALE_AT, &env.ledger().timestamp().saturating_sub(seconds.into()));
    }

    pub fn recover(env: Env) {
        env.storage().instance().remove(&STALE_AT);
    }
}
