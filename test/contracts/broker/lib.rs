//! Sells a token that it makes itself. No parameter's name says that it is for that token, or for its code.
#![no_std]
use soroban_sdk::{
    Address, BytesN, ContractExecutable, Env, IntoVal, Symbol, TryFromVal, Val, contract, contractimpl, contracttype,
    symbol_short, vec,
};

#[contracttype]
pub enum Offer {
    Backed(Address, Address),
}

#[contracttype]
enum Key {
    Admin,
    Guard,
    Code,
    Offer,
    Seen,
}

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: Key) -> T {
    env.storage().instance().get(&key).unwrap()
}

fn set_as_admin(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    get::<Address>(env, Key::Admin).require_auth();
    env.storage().instance().set(&key, &value);
}

#[contract]
pub struct Broker;

#[contractimpl]
impl Broker {
    pub fn init_admin(env: Env, account: Address) {
        assert!(!env.storage().instance().has(&Key::Admin));
        env.storage().instance().set(&Key::Admin, &account);
    }

    /// It looks like an initialiser, and no arguments make it work.
    pub fn set_alarm(env: Env, guard_admin: Address) {
        assert!(guard_admin == get::<Address>(&env, Key::Guard));
        set_as_admin(&env, Key::Guard, guard_admin);
    }

    pub fn set_coin_hash(env: Env, new_hash: BytesN<32>) {
        set_as_admin(&env, Key::Code, new_hash);
    }

    pub fn upgrade(env: Env, wasm_hash: BytesN<32>) {
        get::<Address>(&env, Key::Admin).require_auth();
        env.deployer().update_current_contract(ContractExecutable::Wasm(wasm_hash));
    }

    pub fn make(env: Env, salt: BytesN<32>) {
        let code = ContractExecutable::Wasm(get(&env, Key::Code));
        let args = (env.current_contract_address(), symbol_short!("none"));
        env.deployer().with_current_contract(salt).deploy_contract(code, args);
    }

    /// Only the second address is ever called.
    pub fn offer(env: Env, terms: Offer) {
        set_as_admin(&env, Key::Offer, terms);
    }

    pub fn look(env: Env, who: Address) {
        let Offer::Backed(_, token) = get(&env, Key::Offer);
        let held: Val = env.invoke_contract(&token, &symbol_short!("balance"), vec![&env, who.into_val(&env)]);
        env.storage().instance().set(&Key::Seen, &held);
    }

    pub fn tally(env: Env) {
        let Offer::Backed(_, token) = get(&env, Key::Offer);
        let total: i128 = env.invoke_contract(&token, &Symbol::new(&env, "in_circulation"), vec![&env]);
        env.storage().persistent().set(&Key::Seen, &total);
    }
}
