//! Releases a grant to its beneficiary evenly over time.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token};

const MAX_DURATION: u64 = 10 * 365 * 24 * 60 * 60;

#[contracttype]
enum DataKey {
    Token,
    NextId,
    Schedule(u32),
}

#[contracttype]
pub struct Schedule {
    pub beneficiary: Address,
    pub total: u64,
    pub released: u64,
    pub start: u64,
    pub duration: u64,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum VestingError {
    InvalidAmount = 1,
    InvalidDuration = 2,
    NoSchedule = 3,
    NothingVested = 4,
}

#[contract]
pub struct Vesting;

#[contractimpl]
impl Vesting {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&DataKey::Token, &token);
    }

    pub fn create_schedule(
        env: Env,
        funder: Address,
        beneficiary: Address,
        amount: i128,
        duration: u64,
    ) -> Result<u32, VestingError> {
        funder.require_auth();
        let total = u64::try_from(amount).ok().filter(|total| *total > 0).ok_or(VestingError::InvalidAmount)?;
        if !(1..=MAX_DURATION).contains(&duration) {
            return Err(VestingError::InvalidDuration);
        }
        client(&env).transfer(&funder, env.current_contract_address(), &amount);
        let id = Self::schedule_count(env.clone());
        let schedule = Schedule { beneficiary, total, released: 0, start: env.ledger().timestamp(), duration };
        env.storage().persistent().set(&DataKey::Schedule(id), &schedule);
        env.storage().instance().set(&DataKey::NextId, &(id + 1));
        Ok(id)
    }

    pub fn release(env: Env, id: u32) -> Result<i128, VestingError> {
        let mut schedule = Self::get_schedule(env.clone(), id)?;
        schedule.beneficiary.require_auth();
        let due = vested(&env, &schedule) - schedule.released;
        if due == 0 {
            return Err(VestingError::NothingVested);
        }
        schedule.released += due;
        env.storage().persistent().set(&DataKey::Schedule(id), &schedule);
        client(&env).transfer(&env.current_contract_address(), &schedule.beneficiary, &due.into());
        Ok(due.into())
    }

    pub fn releasable(env: Env, id: u32) -> Result<i128, VestingError> {
        Self::get_schedule(env.clone(), id).map(|schedule| (vested(&env, &schedule) - schedule.released).into())
    }

    pub fn get_schedule(env: Env, id: u32) -> Result<Schedule, VestingError> {
        env.storage().persistent().get(&DataKey::Schedule(id)).ok_or(VestingError::NoSchedule)
    }

    pub fn schedule_count(env: Env) -> u32 {
        env.storage().instance().get(&DataKey::NextId).unwrap_or(0)
    }
}

fn client(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&DataKey::Token).unwrap())
}

fn vested(env: &Env, schedule: &Schedule) -> u64 {
    let elapsed = (env.ledger().timestamp() - schedule.start).min(schedule.duration);
    if cfg!(feature = "fixed") {
        (u128::from(schedule.total) * u128::from(elapsed) / u128::from(schedule.duration)) as u64
    } else {
        // The bug: in time this product outgrows 64 bits, and a large grant is stuck for good.
        schedule.total * elapsed / schedule.duration
    }
}
