//! Anyone may lock tokens for a beneficiary, who can claim them bit by bit over 30 days.
#![no_std]

use soroban_sdk::{contract, contracterror, contractimpl, contracttype, token, Address, Env};

const DURATION: u64 = 30 * 24 * 60 * 60;

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VestingError {
    BadAmount = 1,
    AlreadyGranted = 2,
    NoGrant = 3,
    NothingVested = 4,
}

#[contracttype]
enum Key {
    Token,
    Grant(Address),
}

#[contracttype]
pub struct Grant {
    pub total: i128,
    pub claimed: i128,
    pub start: u64,
}

fn token(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn vested(total: i128, elapsed: u64) -> i128 {
    let elapsed = i128::from(elapsed.min(DURATION));
    let duration = i128::from(DURATION);
    total / duration * elapsed + total % duration * elapsed / duration
}

#[contract]
pub struct Vesting;

#[contractimpl]
impl Vesting {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn lock(env: Env, from: Address, beneficiary: Address, amount: i128) -> Result<(), VestingError> {
        from.require_auth();
        if amount <= 0 {
            return Err(VestingError::BadAmount);
        }
        let key = Key::Grant(beneficiary);
        if env.storage().persistent().has(&key) {
            return Err(VestingError::AlreadyGranted);
        }
        token(&env).transfer(&from, env.current_contract_address(), &amount);
        env.storage().persistent().set(&key, &Grant { total: amount, claimed: 0, start: env.ledger().timestamp() });
        Ok(())
    }

    pub fn claim(env: Env, beneficiary: Address) -> Result<i128, VestingError> {
        beneficiary.require_auth();
        let key = Key::Grant(beneficiary.clone());
        let mut grant: Grant = env.storage().persistent().get(&key).ok_or(VestingError::NoGrant)?;
        let amount = vested(grant.total, env.ledger().timestamp() - grant.start) - grant.claimed;
        if amount == 0 {
            return Err(VestingError::NothingVested);
        }
        grant.claimed += amount;
        if grant.claimed == grant.total {
            env.storage().persistent().remove(&key);
        } else {
            env.storage().persistent().set(&key, &grant);
        }
        token(&env).transfer(&env.current_contract_address(), &beneficiary, &amount);
        Ok(amount)
    }

    pub fn grant_of(env: Env, beneficiary: Address) -> Option<Grant> {
        env.storage().persistent().get(&Key::Grant(beneficiary))
    }
}

mod test;
