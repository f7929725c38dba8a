//! Savings in one token. A withdrawal costs a fee, except for those who once saved for 26 weeks in a row.
#![no_std]

use feed::{Asset, FeedClient};
use soroban_sdk::{contract, contracterror, contractimpl, contracttype, token, Address, Env};

pub mod feed;

mod loyalty {
    soroban_sdk::contractimport!(file = "../../target/wasm32v1-none/release/loyalty.wasm");
}

const FEE_BPS: i128 = 50;
const WHOLE_BPS: i128 = 10_000;
const FREE_AFTER_WEEKS: u32 = 26;
/// What a deposit must be worth to count towards a streak: one unit of the feed's base, at 7 decimals.
const LEAST_WORTH: i128 = 10_000_000;

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VaultError {
    BadAmount = 1,
    NotEnoughSaved = 2,
    NoFees = 3,
}

#[contracttype]
enum Key {
    Config,
    Fees,
    Savings(Address),
}

#[contracttype]
struct Config {
    admin: Address,
    token: Address,
    oracle: Address,
    loyalty: Address,
}

fn config(env: &Env) -> Config {
    env.storage().instance().get(&Key::Config).unwrap()
}

fn fees(env: &Env) -> i128 {
    env.storage().instance().get(&Key::Fees).unwrap_or(0)
}

fn savings(env: &Env, saver: &Address) -> i128 {
    env.storage().persistent().get(&Key::Savings(saver.clone())).unwrap_or(0)
}

fn debit(env: &Env, saver: &Address, amount: i128) -> Result<(), VaultError> {
    let saved = savings(env, saver);
    if amount > saved {
        return Err(VaultError::NotEnoughSaved);
    }
    env.storage().persistent().set(&Key::Savings(saver.clone()), &(saved - amount));
    Ok(())
}

fn worth(env: &Env, config: &Config, amount: i128) -> i128 {
    let feed = FeedClient::new(env, &config.oracle);
    let price = feed.lastprice(&Asset::Stellar(config.token.clone())).map_or(0, |data| data.if_fresh(env));
    amount.saturating_mul(price) / 10i128.pow(feed.decimals())
}

#[contract]
pub struct Vault;

#[contractimpl]
impl Vault {
    pub fn __constructor(env: Env, admin: Address, token: Address, oracle: Address, loyalty: Address) {
        env.storage().instance().set(&Key::Config, &Config { admin, token, oracle, loyalty });
    }

    pub fn deposit(env: Env, from: Address, amount: i128) -> Result<(), VaultError> {
        from.require_auth();
        if amount <= 0 {
            return Err(VaultError::BadAmount);
        }
        let config = config(&env);
        token::Client::new(&env, &config.token).transfer(&from, env.current_contract_address(), &amount);
        env.storage().persistent().set(&Key::Savings(from.clone()), &(savings(&env, &from) + amount));
        if worth(&env, &config, amount) >= LEAST_WORTH {
            loyalty::Client::new(&env, &config.loyalty).record(&from);
        }
        Ok(())
    }

    /// The fee is taken from the savings, on top of the amount.
    pub fn withdraw(env: Env, saver: Address, to: Address, amount: i128) -> Result<(), VaultError> {
        saver.require_auth();
        if amount <= 0 || amount > savings(&env, &saver) {
            return Err(VaultError::BadAmount);
        }
        let config = config(&env);
        if loyalty::Client::new(&env, &config.loyalty).longest_streak(&saver) >= FREE_AFTER_WEEKS {
            debit(&env, &saver, amount)?;
        } else {
            let fee = amount / (WHOLE_BPS / FEE_BPS);
            debit(&env, &saver, amount + fee)?;
            env.storage().instance().set(&Key::Fees, &(fees(&env) + fee));
        }
        token::Client::new(&env, &config.token).transfer(&env.current_contract_address(), &to, &amount);
        Ok(())
    }

    pub fn collect_fees(env: Env, to: Address) -> Result<i128, VaultError> {
        let config = config(&env);
        config.admin.require_auth();
        let amount = fees(&env);
        if amount == 0 {
            return Err(VaultError::NoFees);
        }
        env.storage().instance().set(&Key::Fees, &0i128);
        token::Client::new(&env, &config.token).transfer(&env.current_contract_address(), &to, &amount);
        Ok(amount)
    }

    pub fn savings(env: Env, saver: Address) -> i128 {
        savings(&env, &saver)
    }
}

mod test;
