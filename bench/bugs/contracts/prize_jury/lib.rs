//! A jury of volunteers awards a medal. Each juror hands in one ranking, and the medal with most backers wins.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype};

#[contracttype]
#[derive(Clone, Copy)]
pub enum Medal {
    Gold,
    Silver,
    Bronze,
}

#[contracttype]
enum Key {
    Seat(Address),
    Ranking(Address),
    Backers(Medal),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum JuryError {
    NoSeat = 1,
    AlreadyRanked = 2,
}

#[contract]
pub struct PrizeJury;

#[contractimpl]
impl PrizeJury {
    pub fn take_seat(env: Env, juror: Address) {
        juror.require_auth();
        env.storage().persistent().set(&Key::Seat(juror), &true);
    }

    pub fn hand_in(env: Env, juror: Address, medal: Medal) -> Result<(), JuryError> {
        // The bug: the juror is not asked, so anyone can use up their ranking.
        if cfg!(feature = "fixed") {
            juror.require_auth();
        }
        let storage = env.storage().persistent();
        if !storage.has(&Key::Seat(juror.clone())) {
            return Err(JuryError::NoSeat);
        }
        if storage.has(&Key::Ranking(juror.clone())) {
            return Err(JuryError::AlreadyRanked);
        }
        storage.set(&Key::Ranking(juror), &medal);
        storage.set(&Key::Backers(medal), &(Self::backers(env.clone(), medal) + 1));
        Ok(())
    }

    pub fn backers(env: Env, medal: Medal) -> u32 {
        env.storage().persistent().get(&Key::Backers(medal)).unwrap_or(0)
    }
}
