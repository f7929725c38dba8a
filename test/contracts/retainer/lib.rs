//! Has two initialisers that exclude each other. Only one makes it of any use, and only with no fee.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

#[contracttype]
enum Key {
    Ready,
    Edition,
    Matter(u32),
}

#[contracttype]
pub struct Matter {
    pub lawyer: Address,
    pub token: Address,
    pub amount: i128,
    pub fee: i128,
}

fn begin(env: &Env) {
    assert!(!env.storage().instance().has(&Key::Ready));
    env.storage().instance().set(&Key::Ready, &true);
}

#[contract]
pub struct Retainer;

#[contractimpl]
impl Retainer {
    pub fn initialize(env: Env, edition: u32) {
        begin(&env);
        env.storage().instance().set(&Key::Edition, &edition);
    }

    pub fn initialize_matter(env: Env, id: u32, matter: Matter) {
        begin(&env);
        env.storage().instance().set(&Key::Matter(id), &matter);
    }

    /// The fee is a multiple of the amount, so any at all leaves less than nothing.
    pub fn settle(env: Env, id: u32) {
        let Matter { lawyer, token, amount, fee } = env.storage().instance().get(&Key::Matter(id)).unwrap();
        lawyer.require_auth();
        TokenClient::new(&env, &token).transfer(&env.current_contract_address(), &lawyer, &(amount - amount * fee));
    }
}
