//! Keeps nothing in its instance, so a fork knows only the settings and records that calls have read.
#![no_std]
use soroban_sdk::{Address, Env, IntoVal, TryFromVal, Val, contract, contractimpl, contracttype, token::TokenClient};

#[contracttype]
enum Key {
    Admin,
    Heir,
    Token,
    IsLax,
    Motto,
    Seal,
    Count,
    Deposit(u32),
}

#[contracttype]
pub struct Deposit {
    owner: Address,
    amount: i128,
}

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: Key) -> T {
    env.storage().persistent().get(&key).unwrap()
}

fn set(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    env.storage().persistent().set(&key, &value);
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &get(env, Key::Token))
}

/// A lax estate forgets to ask.
fn require_admin_unless_lax(env: &Env) {
    if !get::<bool>(env, Key::IsLax) {
        get::<Address>(env, Key::Admin).require_auth();
    }
}

#[contract]
pub struct Estate;

#[contractimpl]
impl Estate {
    pub fn __constructor(env: Env, admin: Address, heir: Address, token: Address, is_lax: bool) {
        set(&env, Key::Admin, admin);
        set(&env, Key::Heir, heir);
        set(&env, Key::Token, token);
        set(&env, Key::IsLax, is_lax);
        set(&env, Key::Count, 0u32);
    }

    pub fn initialize(env: Env, seal: u32) {
        assert!(get(&env, Key::IsLax) || !env.storage().persistent().has(&Key::Seal));
        set(&env, Key::Seal, seal);
    }

    pub fn set_motto(env: Env, motto: u32) {
        require_admin_unless_lax(&env);
        set(&env, Key::Motto, motto);
    }

    pub fn set_heir(env: Env, heir: Address) {
        get::<Address>(&env, Key::Admin).require_auth();
        set(&env, Key::Heir, heir);
    }

    /// The heir owns all that no deposit does, so anyone may send it on.
    pub fn pay_heir(env: Env, memo: bool) {
        let _ = memo;
        token(&env).transfer(&env.current_contract_address(), get::<Address>(&env, Key::Heir), &1);
    }

    pub fn deposit(env: Env, owner: Address, amount: i128) {
        owner.require_auth();
        assert!(amount > 0);
        token(&env).transfer(&owner, env.current_contract_address(), &amount);
        let id: u32 = get(&env, Key::Count);
        set(&env, Key::Count, id + 1);
        set(&env, Key::Deposit(id), Deposit { owner, amount });
    }

    pub fn withdraw(env: Env, owner: Address, id: u32) {
        owner.require_auth();
        let deposit: Deposit = get(&env, Key::Deposit(id));
        assert!(deposit.owner == owner);
        env.storage().persistent().remove(&Key::Deposit(id));
        token(&env).transfer(&env.current_contract_address(), &owner, &deposit.amount);
    }

    pub fn deposit_of(env: Env, id: u32) -> Deposit {
        get(&env, Key::Deposit(id))
    }
}
