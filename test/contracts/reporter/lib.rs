//! Reports a price to a vault in its own name, which the vault must have been told.
#![no_std]
use soroban_sdk::{Address, Env, IntoVal, contract, contractimpl, symbol_short, vec};

#[contract]
pub struct Reporter;

#[contractimpl]
impl Reporter {
    pub fn __constructor(env: Env, vault: Address) {
        env.storage().instance().set(&symbol_short!("vault"), &vault);
    }

    pub fn push(env: Env, price: u32) {
        let vault = env.storage().instance().get(&symbol_short!("vault")).unwrap();
        let args = vec![&env, env.current_contract_address().into_val(&env), price.into_val(&env)];
        env.invoke_contract::<()>(&vault, &symbol_short!("report"), args);
    }
}
