//! Loyalty points with the SEP-41 interface.
#![no_std]

use soroban_sdk::{Address, Env, MuxedAddress, String, contract, contractimpl, contracttype, token::TokenInterface};

#[contracttype]
enum DataKey {
    Admin,
    TotalSupply,
    Balance(Address),
    Allowance(Address, Address),
}

#[contract]
pub struct Points;

#[contractimpl]
impl Points {
    pub fn __constructor(e: Env, admin: Address) {
        e.storage().instance().set(&DataKey::Admin, &admin);
    }

    pub fn mint(e: Env, to: Address, amount: i128) {
        e.storage().instance().get::<_, Address>(&DataKey::Admin).unwrap().require_auth();
        assert!(amount >= 0, "negative amount");
        let supply = Self::total_supply(e.clone()).checked_add(amount).expect("supply overflow");
        e.storage().instance().set(&DataKey::TotalSupply, &supply);
        write_balance(&e, &to, read_balance(&e, &to) + amount);
    }

    pub fn total_supply(e: Env) -> i128 {
        e.storage().instance().get(&DataKey::TotalSupply).unwrap_or(0)
    }
}

#[contractimpl]
impl TokenInterface for Points {
    fn allowance(e: Env, from: Address, spender: Address) -> i128 {
        read_allowance(&e, &DataKey::Allowance(from, spender)).0
    }

    fn approve(e: Env, from: Address, spender: Address, amount: i128, expiration_ledger: u32) {
        from.require_auth();
        assert!(amount >= 0, "negative amount");
        assert!(amount == 0 || expiration_ledger >= e.ledger().sequence(), "already expired");
        e.storage().persistent().set(&DataKey::Allowance(from, spender), &(amount, expiration_ledger));
    }

    fn balance(e: Env, id: Address) -> i128 {
        read_balance(&e, &id)
    }

    fn transfer(e: Env, from: Address, to: MuxedAddress, amount: i128) {
        from.require_auth();
        move_points(&e, &from, &to.address(), amount);
    }

    fn transfer_from(e: Env, spender: Address, from: Address, to: Address, amount: i128) {
        spend_allowance(&e, &from, spender, amount);
        move_points(&e, &from, &to, amount);
    }

    fn burn(e: Env, from: Address, amount: i128) {
        from.require_auth();
        destroy(&e, &from, amount);
    }

    fn burn_from(e: Env, spender: Address, from: Address, amount: i128) {
        spend_allowance(&e, &from, spender, amount);
        destroy(&e, &from, amount);
    }

    fn decimals(_e: Env) -> u32 {
        7
    }

    fn name(e: Env) -> String {
        String::from_str(&e, "Loyalty Points")
    }

    fn symbol(e: Env) -> String {
        String::from_str(&e, "PTS")
    }
}

fn read_balance(e: &Env, id: &Address) -> i128 {
    e.storage().persistent().get(&DataKey::Balance(id.clone())).unwrap_or(0)
}

fn write_balance(e: &Env, id: &Address, amount: i128) {
    e.storage().persistent().set(&DataKey::Balance(id.clone()), &amount);
}

fn read_allowance(e: &Env, key: &DataKey) -> (i128, u32) {
    e.storage().persistent().get(key).filter(|(_, until)| *until >= e.ledger().sequence()).unwrap_or((0, 0))
}

fn spend_allowance(e: &Env, from: &Address, spender: Address, amount: i128) {
    spender.require_auth();
    let key = DataKey::Allowance(from.clone(), spender);
    let (allowed, until) = read_allowance(e, &key);
    assert!((0..=allowed).contains(&amount), "insufficient allowance");
    e.storage().persistent().set(&key, &(allowed - amount, until));
}

fn move_points(e: &Env, from: &Address, to: &Address, amount: i128) {
    let (sender, receiver) = (read_balance(e, from), read_balance(e, to));
    assert!((0..=sender).contains(&amount), "insufficient balance");
    // The bug: when `to` is `from`, the credit is made to the balance as it was before the debit.
    if cfg!(feature = "fixed") && from == to {
        return;
    }
    write_balance(e, from, sender - amount);
    write_balance(e, to, receiver + amount);
}

fn destroy(e: &Env, from: &Address, amount: i128) {
    let balance = read_balance(e, from);
    assert!((0..=balance).contains(&amount), "insufficient balance");
    write_balance(e, from, balance - amount);
    e.storage().instance().set(&DataKey::TotalSupply, &(Points::total_supply(e.clone()) - amount));
}
