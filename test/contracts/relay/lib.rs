//! Calls other contracts, with and without recovering from their failure.
#![no_std]

use soroban_sdk::{Address, Env, Error, Symbol, Val, Vec, contract, contracterror, contractimpl, symbol_short};

/// Its code is one that the lab uses too, so that a refusal's name shows whose it was.
#[contracterror]
#[derive(Clone, Copy)]
pub enum RelayError {
    TargetFailed = 1,
}

#[contract]
pub struct Relay;

#[contractimpl]
impl Relay {
    pub fn forward(env: Env, target: Address, function: Symbol, args: Vec<Val>) -> Val {
        env.invoke_contract(&target, &function, args)
    }

    /// Says whether the call succeeded, and counts those that did not.
    pub fn survive(env: Env, target: Address, function: Symbol, args: Vec<Val>) -> bool {
        let succeeded = env.try_invoke_contract::<Val, Error>(&target, &function, args).is_ok();
        if !succeeded {
            env.storage().instance().set(&symbol_short!("survived"), &(Self::survived(env.clone()) + 1));
        }
        succeeded
    }

    pub fn insist(env: Env, target: Address, function: Symbol, args: Vec<Val>) -> Result<(), RelayError> {
        if Self::survive(env, target, function, args) { Ok(()) } else { Err(RelayError::TargetFailed) }
    }

    pub fn survived(env: Env) -> u32 {
        env.storage().instance().get(&symbol_short!("survived")).unwrap_or(0)
    }
}
