//! Keeps the accounts of a till, which alone may post to them.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype};

#[contracttype]
enum Key {
    Till,
    Credit(Address),
}

#[contract]
pub struct TillBooks;

#[contractimpl]
impl TillBooks {
    pub fn __constructor(env: Env, till: Address) {
        env.storage().instance().set(&Key::Till, &till);
    }

    pub fn post(env: Env, account: Address, change: i128) {
        env.storage().instance().get::<_, Address>(&Key::Till).unwrap().require_auth();
        let credit = Self::credit_of(env.clone(), account.clone()) + change;
        assert!(credit >= 0, "too little credit");
        env.storage().persistent().set(&Key::Credit(account), &credit);
    }

    pub fn credit_of(env: Env, account: Address) -> i128 {
        env.storage().persistent().get(&Key::Credit(account)).unwrap_or(0)
    }
}
