//! A SEP-41 token that lives on many chains. Relayers mint here what was burned elsewhere, and the reverse.
#![no_std]

use soroban_sdk::{Address, Env, String, contract, contractimpl, contracttype};

/// This chain's number in the bridge's registry.
const HOME_CHAIN: u32 = 1_398_033_490;

#[contracttype]
enum Store {
    Relayer,
    Supply,
    Funds(Address),
    Approval(Address, Address),
}

#[contract]
pub struct BridgeToken;

#[contractimpl]
impl BridgeToken {
    pub fn __constructor(env: Env, relayer: Address) {
        env.storage().instance().set(&Store::Relayer, &relayer);
    }

    pub fn bridge_in(env: Env, to: Address, amount: i128) {
        env.storage().instance().get::<_, Address>(&Store::Relayer).unwrap().require_auth();
        assert!(amount > 0 && amount <= i128::MAX - Self::supply(env.clone()), "bad amount");
        change_supply(&env, amount);
        give(&env, to, amount);
    }

    /// A message for this chain needs no relayer, and is delivered at once.
    pub fn bridge_out(env: Env, from: Address, chain: u32, recipient: Address, amount: i128) {
        Self::burn(env.clone(), from, amount);
        if chain == HOME_CHAIN {
            give(&env, recipient, amount);
            // The bug: local delivery does not put back the supply that the burn took off.
            if cfg!(feature = "fixed") {
                change_supply(&env, amount);
            }
        }
    }

    pub fn approve(env: Env, from: Address, spender: Address, amount: i128, expiration_ledger: u32) {
        from.require_auth();
        assert!(amount == 0 || (amount > 0 && expiration_ledger >= env.ledger().sequence()), "bad approval");
        env.storage().persistent().set(&Store::Approval(from, spender), &(amount, expiration_ledger));
    }

    pub fn transfer(env: Env, from: Address, to: Address, amount: i128) {
        from.require_auth();
        take(&env, from, amount);
        give(&env, to, amount);
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, amount: i128) {
        take_approved(&env, spender, from, amount);
        give(&env, to, amount);
    }

    pub fn burn(env: Env, from: Address, amount: i128) {
        from.require_auth();
        take(&env, from, amount);
        change_supply(&env, -amount);
    }

    pub fn burn_from(env: Env, spender: Address, from: Address, amount: i128) {
        take_approved(&env, spender, from, amount);
        change_supply(&env, -amount);
    }

    pub fn allowance(env: Env, from: Address, spender: Address) -> i128 {
        approval(&env, &Store::Approval(from, spender)).0
    }

    pub fn balance(env: Env, id: Address) -> i128 {
        env.storage().persistent().get(&Store::Funds(id)).unwrap_or(0)
    }

    pub fn supply(env: Env) -> i128 {
        env.storage().instance().get(&Store::Supply).unwrap_or(0)
    }

    pub fn decimals() -> u32 {
        7
    }

    pub fn name(env: Env) -> String {
        String::from_str(&env, "Omni")
    }

    pub fn symbol(env: Env) -> String {
        String::from_str(&env, "OMNI")
    }
}

fn change_supply(env: &Env, by: i128) {
    env.storage().instance().set(&Store::Supply, &(BridgeToken::supply(env.clone()) + by));
}

fn approval(env: &Env, key: &Store) -> (i128, u32) {
    match env.storage().persistent().get(key) {
        Some((amount, expires)) if expires >= env.ledger().sequence() => (amount, expires),
        _ => (0, 0),
    }
}

fn give(env: &Env, to: Address, amount: i128) {
    env.storage().persistent().set(&Store::Funds(to.clone()), &(BridgeToken::balance(env.clone(), to) + amount));
}

fn take(env: &Env, from: Address, amount: i128) {
    assert!(amount >= 0 && amount <= BridgeToken::balance(env.clone(), from.clone()), "bad amount");
    give(env, from, -amount);
}

fn take_approved(env: &Env, spender: Address, from: Address, amount: i128) {
    spender.require_auth();
    let key = Store::Approval(from.clone(), spender);
    let (approved, expires) = approval(env, &key);
    assert!(amount <= approved, "not approved");
    take(env, from, amount);
    env.storage().persistent().set(&key, &(approved - amount, expires));
}
