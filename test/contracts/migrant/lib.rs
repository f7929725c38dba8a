//! It can be started afresh or from built-in settings, and leaves it to a guard to say who may pause it.
#![no_std]
use soroban_sdk::{Address, Env, Val, contract, contractimpl, symbol_short, vec};

#[contract]
pub struct Migrant;

fn start(env: &Env, guard: Address) {
    assert!(!env.storage().instance().has(&symbol_short!("guard")));
    env.storage().instance().set(&symbol_short!("guard"), &guard);
}

#[contractimpl]
impl Migrant {
    pub fn initialize(env: Env, guard_contract: Address) {
        start(&env, guard_contract);
    }

    /// It stores more than `initialize` does, and none of that is of use on a new ledger.
    pub fn initialize_from_old(env: Env) {
        start(&env, env.current_contract_address());
        env.storage().instance().set(&symbol_short!("old"), &true);
    }

    pub fn pause(env: Env) {
        let guard = env.storage().instance().get(&symbol_short!("guard")).unwrap();
        env.invoke_contract::<Val>(&guard, &symbol_short!("consent"), vec![&env]);
        env.storage().instance().set(&symbol_short!("paused"), &true);
    }
}
