//! Records who backs one token. `gauge_board` makes one for each.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype};

#[contracttype]
enum Key {
    Token,
    Backer(Address),
}

#[contract]
pub struct Gauge;

#[contractimpl]
impl Gauge {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn token(env: Env) -> Address {
        env.storage().instance().get(&Key::Token).unwrap()
    }

    pub fn back(env: Env, backer: Address) {
        backer.require_auth();
        env.storage().persistent().set(&Key::Backer(backer), &true);
    }

    pub fn is_backer(env: Env, backer: Address) -> bool {
        env.storage().persistent().has(&Key::Backer(backer))
    }
}
