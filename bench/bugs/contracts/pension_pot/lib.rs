//! A pot that pays its owner back evenly over a year.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

const YEAR: i128 = 365 * 24 * 60 * 60;

#[contracttype]
enum Slot {
    Token,
    Pot(Address),
}

#[contracttype]
pub struct Pot {
    pub amount: i128,
    pub drawn: i128,
    pub opened_at: u64,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum PotError {
    InvalidAmount = 1,
    AlreadyOpen = 2,
    NoPot = 3,
    Overflow = 4,
}

#[contract]
pub struct PensionPot;

#[contractimpl]
impl PensionPot {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Slot::Token, &token);
    }

    pub fn open(env: Env, saver: Address, amount: i128) -> Result<(), PotError> {
        saver.require_auth();
        // The bug: an amount is taken even if its product with a year cannot be held.
        if amount <= 0 || (cfg!(feature = "fixed") && amount > i128::MAX / YEAR) {
            return Err(PotError::InvalidAmount);
        }
        let slot = Slot::Pot(saver.clone());
        if env.storage().persistent().has(&slot) {
            return Err(PotError::AlreadyOpen);
        }
        token(&env).transfer(&saver, env.current_contract_address(), &amount);
        env.storage().persistent().set(&slot, &Pot { amount, drawn: 0, opened_at: env.ledger().timestamp() });
        Ok(())
    }

    pub fn collect(env: Env, saver: Address) -> Result<(), PotError> {
        saver.require_auth();
        let slot = Slot::Pot(saver.clone());
        let pot: Pot = env.storage().persistent().get(&slot).ok_or(PotError::NoPot)?;
        let elapsed = YEAR.min((env.ledger().timestamp() - pot.opened_at).into());
        let drawn = pot.amount.checked_mul(elapsed).ok_or(PotError::Overflow)? / YEAR;
        token(&env).transfer(&env.current_contract_address(), &saver, &(drawn - pot.drawn));
        env.storage().persistent().set(&slot, &Pot { drawn, ..pot });
        Ok(())
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Slot::Token).unwrap())
}
