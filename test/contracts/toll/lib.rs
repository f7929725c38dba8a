//! A sound escrow with awkward habits: a deadline in minutes from the call, an allowance, ids from a counter, a step
//! before the claim, repeats that succeed and do nothing, and a password that no search can guess.
#![no_std]
use soroban_sdk::{
    Address, Bytes, BytesN, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient,
};

/// How the SHA-256 of "open sesame" begins.
const PASSWORD: [u8; 8] = [65, 239, 75, 176, 178, 54, 97, 230];

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    WrongPassword = 1,
    NotAccepted = 2,
    WrongSecret = 3,
    TooLate = 4,
    TooSoon = 5,
}

#[contracttype]
pub struct Job {
    payer: Address,
    token: Address,
    amount: i128,
    hashlock: BytesN<32>,
    expiry: u64,
    taker: Option<Address>,
    is_over: bool,
}

#[contract]
pub struct Toll;

fn load(e: &Env, id: u64) -> Job {
    e.storage().persistent().get(&id).unwrap()
}

fn begin(e: Env, payer: Address, token: Address, amount: i128, hashlock: BytesN<32>, minutes: u32) -> u64 {
    payer.require_auth();
    let this = e.current_contract_address();
    TokenClient::new(&e, &token).transfer_from(&this, &payer, &this, &amount);
    let id = e.storage().instance().get(&()).unwrap_or(0u64);
    e.storage().instance().set(&(), &(id + 1));
    let expiry = e.ledger().timestamp() + u64::from(minutes) * 60;
    e.storage().persistent().set(&id, &Job { payer, token, amount, hashlock, expiry, taker: None, is_over: false });
    id
}

fn end(e: &Env, id: u64, job: Job, to: &Address) {
    TokenClient::new(e, &job.token).transfer(&e.current_contract_address(), to, &job.amount);
    e.storage().persistent().set(&id, &Job { is_over: true, ..job });
}

#[contractimpl]
impl Toll {
    pub fn post(
        e: Env,
        payer: Address,
        token: Address,
        amount: i128,
        hashlock: BytesN<32>,
        timeout_minutes: u32,
        password: Bytes,
    ) -> Result<u64, Error> {
        if e.crypto().sha256(&password).to_array()[..8] != PASSWORD {
            return Err(Error::WrongPassword);
        }
        Ok(begin(e, payer, token, amount, hashlock, timeout_minutes))
    }

    /// It sets the deadline itself.
    pub fn lock(e: Env, payer: Address, token: Address, amount: i128, hashlock: BytesN<32>) -> u64 {
        begin(e, payer, token, amount, hashlock, 60)
    }

    pub fn accept(e: Env, id: u64, taker: Address) {
        taker.require_auth();
        e.storage().persistent().set(&id, &Job { taker: Some(taker), ..load(&e, id) });
    }

    pub fn claim(e: Env, id: u64, secret: BytesN<32>) -> Result<(), Error> {
        let job = load(&e, id);
        let taker = job.taker.clone().ok_or(Error::NotAccepted)?;
        if e.crypto().keccak256(&secret.into()).to_bytes() != job.hashlock {
            return Err(Error::WrongSecret);
        }
        if e.ledger().timestamp() >= job.expiry {
            return Err(Error::TooLate);
        }
        if !job.is_over {
            end(&e, id, job, &taker);
        }
        Ok(())
    }

    pub fn reclaim(e: Env, id: u64) -> Result<(), Error> {
        let job = load(&e, id);
        if e.ledger().timestamp() < job.expiry {
            return Err(Error::TooSoon);
        }
        if !job.is_over {
            let payer = job.payer.clone();
            end(&e, id, job, &payer);
        }
        Ok(())
    }
}
