//! Validators post a bond, and share the rewards while they are active. A council admits, jails and pardons them.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token};

const SCALE: i128 = 1_000_000_000;
/// With at most this much in a bond or a reward, no product comes near the end of an `i128`.
const MOST: i128 = 1_000_000_000_000_000;

#[contracttype]
enum Key {
    Council,
    Token,
    Totals,
    Validator(Address),
}

#[contracttype]
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Candidate = 0,
    Active = 1,
    Jailed = 2,
    Appealing = 3,
    Pardoned = 4,
}

#[contracttype]
pub struct Validator {
    pub status: Status,
    pub bond: i128,
    pub checkpoint: i128,
    pub earned: i128,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    Amount = 1,
    Unknown = 2,
    Status = 3,
}

#[contract]
pub struct ValidatorSet;

#[contractimpl]
impl ValidatorSet {
    pub fn __constructor(env: Env, council: Address, token: Address) {
        env.storage().instance().set(&Key::Council, &council);
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn bond(env: Env, who: Address, amount: i128) -> Result<(), Error> {
        who.require_auth();
        let bond = (1..=MOST).contains(&amount).then_some(amount).ok_or(Error::Amount)?;
        let key = Key::Validator(who.clone());
        (!env.storage().persistent().has(&key)).then_some(()).ok_or(Error::Status)?;
        token::Client::new(&env, &address(&env, Key::Token)).transfer(&who, env.current_contract_address(), &bond);
        env.storage().persistent().set(&key, &Validator { status: Status::Candidate, bond, checkpoint: 0, earned: 0 });
        Ok(())
    }

    pub fn admit(env: Env, who: Address) -> Result<(), Error> {
        address(&env, Key::Council).require_auth();
        shift(&env, who, Status::Candidate, Status::Active)
    }

    pub fn jail(env: Env, who: Address) -> Result<(), Error> {
        address(&env, Key::Council).require_auth();
        shift(&env, who, Status::Active, Status::Jailed)
    }

    pub fn appeal(env: Env, who: Address) -> Result<(), Error> {
        who.require_auth();
        shift(&env, who, Status::Jailed, Status::Appealing)
    }

    pub fn judge(env: Env, who: Address, pardon: bool) -> Result<(), Error> {
        address(&env, Key::Council).require_auth();
        shift(&env, who, Status::Appealing, if pardon { Status::Pardoned } else { Status::Jailed })
    }

    pub fn resume(env: Env, who: Address) -> Result<(), Error> {
        who.require_auth();
        shift(&env, who, Status::Pardoned, Status::Active)
    }

    pub fn exit(env: Env, who: Address) -> Result<(), Error> {
        who.require_auth();
        let Validator { status, bond, earned, .. } = Self::validator(env.clone(), who.clone()).ok_or(Error::Unknown)?;
        shift(&env, who.clone(), status, Status::Candidate)?;
        env.storage().persistent().remove(&Key::Validator(who.clone()));
        let token = token::Client::new(&env, &address(&env, Key::Token));
        token.transfer(&env.current_contract_address(), &who, &(bond + earned));
        Ok(())
    }

    pub fn reward(env: Env, amount: i128) -> Result<(), Error> {
        let council = address(&env, Key::Council);
        council.require_auth();
        let (active, index) = Self::totals(env.clone());
        (active > 0 && (1..=MOST).contains(&amount)).then_some(()).ok_or(Error::Amount)?;
        token::Client::new(&env, &address(&env, Key::Token)).transfer(
            &council,
            env.current_contract_address(),
            &amount,
        );
        env.storage().instance().set(&Key::Totals, &(active, index + amount * SCALE / active));
        Ok(())
    }

    pub fn validator(env: Env, who: Address) -> Option<Validator> {
        let mut it: Validator = env.storage().persistent().get(&Key::Validator(who))?;
        if it.status == Status::Active {
            let index = Self::totals(env).1;
            (it.earned, it.checkpoint) = (it.earned + it.bond * (index - it.checkpoint) / SCALE, index);
        }
        Some(it)
    }

    /// The active bonds, then the rewards so far for each unit of bond.
    pub fn totals(env: Env) -> (i128, i128) {
        env.storage().instance().get(&Key::Totals).unwrap_or((0, 0))
    }
}

fn address(env: &Env, key: Key) -> Address {
    env.storage().instance().get(&key).unwrap()
}

fn shift(env: &Env, who: Address, from: Status, to: Status) -> Result<(), Error> {
    let it = ValidatorSet::validator(env.clone(), who.clone()).ok_or(Error::Unknown)?;
    (it.status == from).then_some(()).ok_or(Error::Status)?;
    let (active, index) = ValidatorSet::totals(env.clone());
    // The bug: only admission sets the checkpoint, so a pardoned validator is paid for its time in jail.
    let checkpoint = if cfg!(feature = "fixed") || from == Status::Candidate { index } else { it.checkpoint };
    let weight = |status| if status == Status::Active { it.bond } else { 0 };
    env.storage().instance().set(&Key::Totals, &(active - weight(from) + weight(to), index));
    env.storage().persistent().set(&Key::Validator(who), &Validator { status: to, checkpoint, ..it });
    Ok(())
}
