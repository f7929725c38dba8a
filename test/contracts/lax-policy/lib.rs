//! A policy that allows everything, never looks at who signed, and lets anyone replace its code.
#![no_std]

use soroban_sdk::{Address, BytesN, ContractExecutable, Env, Val, contract, contractimpl};

#[contract]
pub struct LaxPolicy;

#[contractimpl]
impl LaxPolicy {
    pub fn enforce(_context: Val, _signers: Val, _rule: Val, _account: Address) {}

    pub fn install(_params: u32, _rule: Val, _account: Address) {}

    pub fn uninstall(_rule: Val, _account: Address) {}

    pub fn upgrade(env: Env, code: BytesN<32>) {
        env.deployer().update_current_contract(ContractExecutable::Wasm(code));
    }
}
