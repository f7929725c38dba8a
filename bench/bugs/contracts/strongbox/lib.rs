//! Holds a token for one other contract, and pays whom that contract says.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

#[contracttype]
enum Slot {
    Token,
    Desk,
}

#[contract]
pub struct Strongbox;

#[contractimpl]
impl Strongbox {
    pub fn __constructor(env: Env, token: Address, notice_desk: Address) {
        env.storage().instance().set(&Slot::Token, &token);
        env.storage().instance().set(&Slot::Desk, &notice_desk);
    }

    pub fn take_in(env: Env, from: Address, amount: i128) {
        token_for_desk(&env).transfer(&from, env.current_contract_address(), &amount);
    }

    pub fn hand_over(env: Env, to: Address, amount: i128) {
        token_for_desk(&env).transfer(&env.current_contract_address(), &to, &amount);
    }
}

fn token_for_desk(env: &Env) -> TokenClient<'_> {
    let desk: Address = env.storage().instance().get(&Slot::Desk).unwrap();
    desk.require_auth();
    TokenClient::new(env, &env.storage().instance().get(&Slot::Token).unwrap())
}
