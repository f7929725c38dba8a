//! Makes a market and a token for it, from two hashes whose names do not say which is which.
#![no_std]
use soroban_sdk::{Address, BytesN, ContractExecutable, Env, contract, contractimpl, symbol_short};

#[contract]
pub struct Founder;

#[contractimpl]
impl Founder {
    pub fn __constructor(env: Env, admin: Address, first_code: BytesN<32>, second_code: BytesN<32>) {
        env.storage().instance().set(&symbol_short!("parts"), &(admin, first_code, second_code));
    }

    /// It returns neither of the contracts that it makes.
    pub fn found(env: Env, feed: Address, salt: BytesN<32>) {
        let (admin, market, token): (Address, BytesN<32>, BytesN<32>) =
            env.storage().instance().get(&symbol_short!("parts")).unwrap();
        admin.require_auth();
        let other_salt = env.crypto().sha256(&salt.clone().into());
        let args = (admin.clone(), feed, env.current_contract_address());
        let made = env.deployer().with_current_contract(salt).deploy_contract(ContractExecutable::Wasm(market), args);
        let args = (admin, symbol_short!("none"));
        env.deployer().with_current_contract(other_salt).deploy_contract(ContractExecutable::Wasm(token), args);
        env.storage().persistent().set(&made, &());
    }

    pub fn made(env: Env, market: Address) -> bool {
        env.storage().persistent().has(&market)
    }
}
