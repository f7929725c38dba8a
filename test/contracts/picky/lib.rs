//! Takes two settings that no guess would hit. A comparison gives one away, and not the other.
#![no_std]
use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, symbol_short};

#[contracttype]
pub struct Terms {
    pub limit: u32,
    pub code: u32,
}

#[contract]
pub struct Picky;

#[contractimpl]
impl Picky {
    pub fn __constructor(env: Env, admin: Address, terms: Terms, rounds: u32) {
        assert!(terms.limit > 0 && rounds == 977);
        env.storage().instance().set(&symbol_short!("admin"), &admin);
        assert!(terms.code.wrapping_mul(terms.code) == 48_271 * 48_271);
    }

    pub fn set_rounds(env: Env, rounds: u32) {
        env.storage().instance().get::<_, Address>(&symbol_short!("admin")).unwrap().require_auth();
        env.storage().instance().set(&symbol_short!("rounds"), &rounds);
    }
}
