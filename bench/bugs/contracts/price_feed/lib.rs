//! An oracle whose admin publishes the latest price of each asset.
#![no_std]

use soroban_sdk::{Address, Env, Symbol, contract, contracterror, contractimpl, contracttype, panic_with_error};

#[contracttype]
enum DataKey {
    Config,
    Price(Symbol),
}

#[contracttype]
pub struct Config {
    pub admin: Address,
    pub decimals: u32,
}

#[contracttype]
pub struct PriceData {
    pub price: i128,
    pub timestamp: u64,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum OracleError {
    AlreadyInitialized = 1,
    NotInitialized = 2,
    InvalidDecimals = 3,
    InvalidPrice = 4,
}

#[contract]
pub struct PriceFeed;

#[contractimpl]
impl PriceFeed {
    pub fn initialize(env: Env, admin: Address, decimals: u32) {
        admin.require_auth();
        let initialized = if cfg!(feature = "fixed") {
            env.storage().instance().has(&DataKey::Config)
        } else {
            // The bug: the guard looks in persistent storage, and the config is kept with the instance.
            env.storage().persistent().has(&DataKey::Config)
        };
        if initialized {
            panic_with_error!(&env, OracleError::AlreadyInitialized);
        }
        if decimals > 18 {
            panic_with_error!(&env, OracleError::InvalidDecimals);
        }
        env.storage().instance().set(&DataKey::Config, &Config { admin, decimals });
    }

    pub fn set_price(env: Env, asset: Symbol, price: i128) {
        Self::config(env.clone()).admin.require_auth();
        if price <= 0 {
            panic_with_error!(&env, OracleError::InvalidPrice);
        }
        env.storage()
            .persistent()
            .set(&DataKey::Price(asset), &PriceData { price, timestamp: env.ledger().timestamp() });
    }

    pub fn delist(env: Env, asset: Symbol) {
        Self::config(env.clone()).admin.require_auth();
        env.storage().persistent().remove(&DataKey::Price(asset));
    }

    pub fn lastprice(env: Env, asset: Symbol) -> Option<PriceData> {
        env.storage().persistent().get(&DataKey::Price(asset))
    }

    pub fn config(env: Env) -> Config {
        let config = env.storage().instance().get(&DataKey::Config);
        config.unwrap_or_else(|| panic_with_error!(&env, OracleError::NotInitialized))
    }
}
