//! A counter that was meant to stop at ten, and does not.
#![no_std]

use soroban_sdk::{Env, Symbol, contract, contracterror, contractimpl, symbol_short};

const COUNT: Symbol = symbol_short!("count");

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    AlreadyZero = 1,
}

#[contract]
pub struct Counter;

#[contractimpl]
impl Counter {
    pub fn increment(env: Env) -> u32 {
        let count = Self::count(env.clone()) + 1;
        env.storage().instance().set(&COUNT, &count);
        count
    }

    pub fn decrement(env: Env) -> Result<u32, Error> {
        let count = Self::count(env.clone()).checked_sub(1).ok_or(Error::AlreadyZero)?;
        env.storage().instance().set(&COUNT, &count);
        Ok(count)
    }

    pub fn reset(env: Env) {
        env.storage().instance().remove(&COUNT);
    }

    pub fn count(env: Env) -> u32 {
        env.storage().instance().get(&COUNT).unwrap_or(0)
    }
}
