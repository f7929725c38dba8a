//! Goes as deep as it is asked to: through other instances of itself, or within one.
#![no_std]
use core::hint::black_box;
use soroban_sdk::{Address, Env, contract, contractimpl};

#[contract]
pub struct Chain;

#[contractimpl]
impl Chain {
    pub fn link(env: Env, next: Address) {
        env.storage().instance().set(&(), &next);
    }

    pub fn descend(env: Env, depth: u32) -> u32 {
        if depth == 0 {
            return 0;
        }
        let next: Address = env.storage().instance().get(&()).unwrap();
        ChainClient::new(&env, &next).descend(&(depth - 1)) + 1
    }

    pub fn recurse(depth: u32) -> u32 {
        if depth == 0 { 0 } else { black_box(Self::recurse(depth - 1)) + 1 }
    }
}
