//! Pays an amount out evenly over some days. Without the `fixed` feature it has three faults of storage.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{Address, Env, Vec, contract, contracterror, contractimpl, contracttype};

const DAY: u32 = 17_280;
/// One extension must be able to cover a whole stream, and the network allows 180 days.
const MOST_DAYS: u32 = 150;
const LARGEST_BATCH: u32 = 2;
const FIXED: bool = cfg!(feature = "fixed");

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    NoSuchStream = 1,
    BadTerms = 2,
    BatchTooLarge = 3,
}

#[contracttype]
pub enum Key {
    Token,
    NextId,
    Stream(u32),
}

#[contracttype]
pub struct Terms {
    pub from: Address,
    pub to: Address,
    pub amount: i128,
    pub withdrawn: i128,
    pub start_ledger: u32,
    pub end_ledger: u32,
}

#[contract]
pub struct Streams;

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn extend(env: &Env, id: u32, ledgers: u32) {
    env.storage().persistent().extend_ttl(&Key::Stream(id), ledgers, ledgers);
    env.storage().instance().extend_ttl(ledgers, ledgers);
}

/// Pays what has accrued since the last payment.
fn settle(env: &Env, terms: &mut Terms) -> i128 {
    let elapsed = env.ledger().sequence().min(terms.end_ledger) - terms.start_ledger;
    let due = terms.amount * i128::from(elapsed) / i128::from(terms.end_ledger - terms.start_ledger) - terms.withdrawn;
    terms.withdrawn += due;
    token(env).transfer(&env.current_contract_address(), &terms.to, &due);
    due
}

#[contractimpl]
impl Streams {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn create_stream(env: Env, from: Address, to: Address, amount: i128, days: u32) -> Result<u32, Error> {
        from.require_auth();
        if amount <= 0 || !(1..=MOST_DAYS).contains(&days) {
            return Err(Error::BadTerms);
        }
        token(&env).transfer(&from, env.current_contract_address(), &amount);
        let id = env.storage().instance().get(&Key::NextId).unwrap_or(0);
        let start_ledger = env.ledger().sequence();
        let terms = Terms { from, to, amount, withdrawn: 0, start_ledger, end_ledger: start_ledger + days * DAY };
        env.storage().instance().set(&Key::NextId, &(id + 1));
        env.storage().persistent().set(&Key::Stream(id), &terms);
        // Fault: a stream that outlasts the minimum TTL is archived while it still pays.
        if FIXED {
            extend(&env, id, days * DAY);
        }
        Ok(id)
    }

    /// Anyone may call it, since the money goes to the stream's recipient.
    pub fn withdraw(env: Env, id: u32) -> Result<i128, Error> {
        let mut terms = Self::get_stream(env.clone(), id)?;
        let paid = settle(&env, &mut terms);
        env.storage().persistent().set(&Key::Stream(id), &terms);
        Ok(paid)
    }

    pub fn withdraw_many(env: Env, ids: Vec<u32>) -> Result<i128, Error> {
        // Fault: one call can restore any number of entries.
        if FIXED && ids.len() > LARGEST_BATCH {
            return Err(Error::BatchTooLarge);
        }
        ids.iter().map(|id| Self::withdraw(env.clone(), id)).sum()
    }

    /// Pays what has accrued, and returns the rest to the sender.
    pub fn cancel(env: Env, id: u32) -> Result<(), Error> {
        let mut terms = Self::get_stream(env.clone(), id)?;
        terms.from.require_auth();
        settle(&env, &mut terms);
        token(&env).transfer(&env.current_contract_address(), &terms.from, &(terms.amount - terms.withdrawn));
        env.storage().persistent().remove(&Key::Stream(id));
        Ok(())
    }

    /// Lets anyone keep a stream alive.
    pub fn bump_ttl(env: Env, id: u32) -> Result<(), Error> {
        let remaining = Self::get_stream(env.clone(), id)?.end_ledger.saturating_sub(env.ledger().sequence());
        // Fault: it extends as far as the network allows, however soon the stream ends.
        extend(&env, id, if FIXED { remaining } else { env.storage().max_ttl() });
        Ok(())
    }

    pub fn get_stream(env: Env, id: u32) -> Result<Terms, Error> {
        env.storage().persistent().get(&Key::Stream(id)).ok_or(Error::NoSuchStream)
    }
}
