//! Holds a client's payment until the work is approved, or an arbiter has ruled on a dispute.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token};

#[contracttype]
enum Key {
    Arbiter,
    Token,
    Count,
    Job(u32),
}

#[contracttype]
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Offered = 0,
    Working = 1,
    Delivered = 2,
    Rejected = 3,
    Disputed = 4,
    Ruled = 5,
    Appealed = 6,
    Closed = 7,
}

#[contracttype]
pub struct Job {
    pub client: Address,
    pub worker: Address,
    pub amount: i128,
    pub stage: Stage,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    BadTerms = 1,
    NoSuchJob = 2,
    WrongStage = 3,
}

#[contract]
pub struct JobEscrow;

#[contractimpl]
impl JobEscrow {
    pub fn __constructor(env: Env, arbiter: Address, token: Address) {
        env.storage().instance().set(&Key::Arbiter, &arbiter);
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn offer(env: Env, client: Address, worker: Address, amount: i128) -> Result<u32, Error> {
        client.require_auth();
        if amount <= 0 || client == worker {
            return Err(Error::BadTerms);
        }
        let id = Self::count(env.clone());
        token::Client::new(&env, &setting(&env, Key::Token)).transfer(&client, env.current_contract_address(), &amount);
        env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount, stage: Stage::Offered });
        env.storage().instance().set(&Key::Count, &(id + 1));
        Ok(id)
    }

    pub fn cancel(env: Env, id: u32) -> Result<(), Error> {
        advance(&env, id, Stage::Offered, Next::Refund).map(|job| job.client.require_auth())
    }

    pub fn respond(env: Env, id: u32, accept: bool) -> Result<(), Error> {
        let next = if accept { Next::To(Stage::Working) } else { Next::Refund };
        advance(&env, id, Stage::Offered, next).map(|job| job.worker.require_auth())
    }

    pub fn deliver(env: Env, id: u32) -> Result<(), Error> {
        advance(&env, id, Stage::Working, Next::To(Stage::Delivered)).map(|job| job.worker.require_auth())
    }

    pub fn review(env: Env, id: u32, approve: bool) -> Result<(), Error> {
        let next = if approve { Next::Pay } else { Next::To(Stage::Rejected) };
        advance(&env, id, Stage::Delivered, next).map(|job| job.client.require_auth())
    }

    pub fn answer(env: Env, id: u32, concede: bool) -> Result<(), Error> {
        let next = if concede { Next::Refund } else { Next::To(Stage::Disputed) };
        advance(&env, id, Stage::Rejected, next).map(|job| job.worker.require_auth())
    }

    /// A ruling for the client takes effect only once the worker has had the chance to appeal.
    pub fn rule(env: Env, id: u32, for_worker: bool) -> Result<(), Error> {
        setting(&env, Key::Arbiter).require_auth();
        advance(&env, id, Stage::Disputed, if for_worker { Next::Pay } else { Next::To(Stage::Ruled) }).map(drop)
    }

    pub fn appeal(env: Env, id: u32, waive: bool) -> Result<(), Error> {
        let next = if waive { Next::Refund } else { Next::To(Stage::Appealed) };
        advance(&env, id, Stage::Ruled, next).map(|job| job.worker.require_auth())
    }

    pub fn decide_appeal(env: Env, id: u32, for_worker: bool) -> Result<(), Error> {
        // The bug: anyone can decide an appeal.
        if cfg!(feature = "fixed") {
            setting(&env, Key::Arbiter).require_auth();
        }
        advance(&env, id, Stage::Appealed, if for_worker { Next::Pay } else { Next::Refund }).map(drop)
    }

    pub fn job(env: Env, id: u32) -> Option<Job> {
        env.storage().persistent().get(&Key::Job(id))
    }

    pub fn count(env: Env) -> u32 {
        env.storage().instance().get(&Key::Count).unwrap_or(0)
    }
}

enum Next {
    To(Stage),
    Pay,
    Refund,
}

fn setting(env: &Env, key: Key) -> Address {
    env.storage().instance().get(&key).unwrap()
}

fn advance(env: &Env, id: u32, from: Stage, next: Next) -> Result<Job, Error> {
    let mut job = JobEscrow::job(env.clone(), id).ok_or(Error::NoSuchJob)?;
    if job.stage != from {
        return Err(Error::WrongStage);
    }
    job.stage = if let Next::To(stage) = next { stage } else { Stage::Closed };
    env.storage().persistent().set(&Key::Job(id), &job);
    if job.stage == Stage::Closed {
        let to = if matches!(next, Next::Pay) { &job.worker } else { &job.client };
        token::Client::new(env, &setting(env, Key::Token)).transfer(&env.current_contract_address(), to, &job.amount);
    }
    Ok(job)
}
