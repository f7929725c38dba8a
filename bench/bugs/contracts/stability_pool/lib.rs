//! A backstop that discourages runs with an exit fee. It counts its own assets, so gifts do not move its price.
#![no_std]

use soroban_sdk::{
    Address, Env, Symbol, contract, contracterror, contractimpl, contracttype, symbol_short, token::TokenClient,
};

const POOL: Symbol = symbol_short!("pool");
const EXIT_FEE_BPS: i128 = 300;
/// Keeps the product of assets and units within an `i128`.
const CEILING: i128 = 1_000_000_000_000_000_000;

#[contracttype]
pub struct Pool {
    pub governor: Address,
    pub token: Address,
    pub assets: i128,
    pub units: i128,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum PoolError {
    AlreadyInitialized = 1,
    NotInitialized = 2,
    BadAmount = 3,
}

#[contract]
pub struct StabilityPool;

#[contractimpl]
impl StabilityPool {
    pub fn init(env: Env, governor: Address, token: Address) -> Result<(), PoolError> {
        if env.storage().instance().has(&POOL) {
            return Err(PoolError::AlreadyInitialized);
        }
        governor.require_auth();
        env.storage().instance().set(&POOL, &Pool { governor, token, assets: 0, units: 0 });
        Ok(())
    }

    pub fn join(env: Env, member: Address, amount: i128) -> Result<i128, PoolError> {
        member.require_auth();
        let mut pool = Self::pool(env.clone())?;
        if amount <= 0 || amount > CEILING - pool.assets {
            return Err(PoolError::BadAmount);
        }
        let units = if pool.units == 0 { amount } else { amount * pool.units / pool.assets };
        TokenClient::new(&env, &pool.token).transfer(&member, env.current_contract_address(), &amount);
        pool.assets += amount;
        pool.units += units;
        env.storage().persistent().set(&member, &(Self::units(env.clone(), member.clone()) + units));
        env.storage().instance().set(&POOL, &pool);
        Ok(units)
    }

    pub fn leave(env: Env, member: Address, units: i128) -> Result<i128, PoolError> {
        member.require_auth();
        let mut pool = Self::pool(env.clone())?;
        let held = Self::units(env.clone(), member.clone());
        if units <= 0 || units > held {
            return Err(PoolError::BadAmount);
        }
        let gross = units * pool.assets / pool.units;
        let net = gross - gross * EXIT_FEE_BPS / 10_000;
        // The bug: the fee still backs the units, so leaving all but one makes that one worth more than a deposit.
        pool.assets -= if cfg!(feature = "fixed") { gross } else { net };
        pool.units -= units;
        env.storage().persistent().set(&member, &(held - units));
        env.storage().instance().set(&POOL, &pool);
        TokenClient::new(&env, &pool.token).transfer(&env.current_contract_address(), &member, &net);
        Ok(net)
    }

    /// Burns whatever backs no unit.
    pub fn burn_surplus(env: Env) -> Result<i128, PoolError> {
        let pool = Self::pool(env.clone())?;
        pool.governor.require_auth();
        let token = TokenClient::new(&env, &pool.token);
        let surplus = token.balance(&env.current_contract_address()) - pool.assets;
        token.burn(&env.current_contract_address(), &surplus);
        Ok(surplus)
    }

    pub fn pool(env: Env) -> Result<Pool, PoolError> {
        env.storage().instance().get(&POOL).ok_or(PoolError::NotInitialized)
    }

    pub fn units(env: Env, member: Address) -> i128 {
        env.storage().persistent().get(&member).unwrap_or(0)
    }
}
