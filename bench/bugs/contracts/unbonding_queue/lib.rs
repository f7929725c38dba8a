//! Staking in which a withdrawal waits a week, in one queue that all stakers share.
#![no_std]

use soroban_sdk::{Address, Env, Vec, contract, contracterror, contractimpl, contracttype, token::TokenClient};

const COOLDOWN: u64 = 7 * 24 * 60 * 60;
const MAX_QUEUE: u32 = 16;

#[contracttype]
enum Slot {
    Token,
    Queue,
    Staked(Address),
    Ready(Address),
}

#[contracttype]
#[derive(Clone)]
pub struct Request {
    pub staker: Address,
    pub amount: i128,
    pub ready_at: u64,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum QueueError {
    InvalidAmount = 1,
    QueueFull = 2,
    NothingReady = 3,
}

#[contract]
pub struct UnbondingQueue;

#[contractimpl]
impl UnbondingQueue {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Slot::Token, &token);
    }

    pub fn stake(env: Env, staker: Address, amount: i128) -> Result<(), QueueError> {
        staker.require_auth();
        if amount <= 0 {
            return Err(QueueError::InvalidAmount);
        }
        token(&env).transfer(&staker, env.current_contract_address(), &amount);
        add(&env, Slot::Staked(staker), amount);
        Ok(())
    }

    pub fn unbond(env: Env, staker: Address, amount: i128) -> Result<(), QueueError> {
        staker.require_auth();
        if amount <= 0 || amount > Self::staked(env.clone(), staker.clone()) {
            return Err(QueueError::InvalidAmount);
        }
        let mut queue = drain(&env);
        // The bug: the queue has no limit, so dust requests can grow it until nobody can use it.
        if cfg!(feature = "fixed") && queue.len() >= MAX_QUEUE {
            return Err(QueueError::QueueFull);
        }
        add(&env, Slot::Staked(staker.clone()), -amount);
        queue.push_back(Request { staker, amount, ready_at: env.ledger().timestamp().saturating_add(COOLDOWN) });
        env.storage().persistent().set(&Slot::Queue, &queue);
        Ok(())
    }

    pub fn withdraw(env: Env, staker: Address) -> Result<i128, QueueError> {
        staker.require_auth();
        env.storage().persistent().set(&Slot::Queue, &drain(&env));
        let amount = Self::ready(env.clone(), staker.clone());
        if amount == 0 {
            return Err(QueueError::NothingReady);
        }
        add(&env, Slot::Ready(staker.clone()), -amount);
        token(&env).transfer(&env.current_contract_address(), &staker, &amount);
        Ok(amount)
    }

    pub fn staked(env: Env, staker: Address) -> i128 {
        env.storage().persistent().get(&Slot::Staked(staker)).unwrap_or(0)
    }

    pub fn ready(env: Env, staker: Address) -> i128 {
        env.storage().persistent().get(&Slot::Ready(staker)).unwrap_or(0)
    }

    pub fn queue(env: Env) -> Vec<Request> {
        env.storage().persistent().get(&Slot::Queue).unwrap_or(Vec::new(&env))
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Slot::Token).unwrap())
}

fn add(env: &Env, slot: Slot, change: i128) {
    env.storage().persistent().update(&slot, |old: Option<i128>| old.unwrap_or(0) + change);
}

/// Credits the requests that have waited long enough, and returns the rest.
fn drain(env: &Env) -> Vec<Request> {
    let mut queue = UnbondingQueue::queue(env.clone());
    while let Some(request) = queue.first().filter(|request| request.ready_at <= env.ledger().timestamp()) {
        add(env, Slot::Ready(request.staker), request.amount);
        queue.pop_front();
    }
    queue
}
