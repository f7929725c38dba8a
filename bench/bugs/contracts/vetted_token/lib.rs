//! A SEP-41 token whose holders can be vetted. Spenders have a cap on each call, except on a vetted holder's funds.
#![no_std]

use soroban_sdk::{Address, Env, String, contract, contractimpl, contracttype};

const CAP: i128 = 10_000_000_000_000;
const UNVETTED: u32 = 0;
const APPLIED: u32 = 1;
const SCREENED: u32 = 2;
const DECLARED: u32 = 3;
const VETTED: u32 = 4;

#[contracttype]
enum Key {
    Officer,
    Supply,
    Level(Address),
    Balance(Address),
    Allowance(Address, Address),
}

#[contract]
pub struct Vetted;

#[contractimpl]
impl Vetted {
    pub fn __constructor(env: Env, officer: Address, treasury: Address, supply: i128) {
        assert!(supply > 0, "no supply");
        env.storage().instance().set(&Key::Officer, &officer);
        add(&env, Key::Supply, supply);
        add(&env, Key::Balance(treasury), supply);
    }

    pub fn apply(env: Env, holder: Address) {
        vet(&env, holder.clone(), holder, UNVETTED, APPLIED);
    }

    pub fn screen(env: Env, holder: Address, pass: bool) {
        vet(&env, Self::officer(env.clone()), holder, APPLIED, if pass { SCREENED } else { UNVETTED });
    }

    pub fn declare(env: Env, holder: Address, sanctioned: bool) {
        vet(&env, holder.clone(), holder, SCREENED, if sanctioned { UNVETTED } else { DECLARED });
    }

    pub fn certify(env: Env, holder: Address, pass: bool) {
        vet(&env, Self::officer(env.clone()), holder, DECLARED, if pass { VETTED } else { UNVETTED });
    }

    pub fn approve(env: Env, from: Address, spender: Address, amount: i128, expiration_ledger: u32) {
        from.require_auth();
        assert!(amount == 0 || (amount > 0 && expiration_ledger >= env.ledger().sequence()), "bad approval");
        env.storage().persistent().set(&Key::Allowance(from, spender), &(amount, expiration_ledger));
    }

    pub fn transfer(env: Env, from: Address, to: Address, amount: i128) {
        from.require_auth();
        add(&env, Key::Balance(to), debit(&env, from, amount));
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, amount: i128) {
        add(&env, Key::Balance(to), spend(&env, spender, from, amount));
    }

    pub fn burn(env: Env, from: Address, amount: i128) {
        from.require_auth();
        add(&env, Key::Supply, -debit(&env, from, amount));
    }

    pub fn burn_from(env: Env, spender: Address, from: Address, amount: i128) {
        add(&env, Key::Supply, -spend(&env, spender, from, amount));
    }

    pub fn allowance(env: Env, from: Address, spender: Address) -> i128 {
        let (amount, until) = env.storage().persistent().get(&Key::Allowance(from, spender)).unwrap_or((0, 0u32));
        if until < env.ledger().sequence() { 0 } else { amount }
    }

    pub fn balance(env: Env, id: Address) -> i128 {
        env.storage().persistent().get(&Key::Balance(id)).unwrap_or(0)
    }

    pub fn total_supply(env: Env) -> i128 {
        env.storage().persistent().get(&Key::Supply).unwrap_or(0)
    }

    pub fn level(env: Env, holder: Address) -> u32 {
        env.storage().persistent().get(&Key::Level(holder)).unwrap_or(UNVETTED)
    }

    pub fn officer(env: Env) -> Address {
        env.storage().instance().get(&Key::Officer).unwrap()
    }

    pub fn decimals() -> u32 {
        7
    }

    pub fn name(env: Env) -> String {
        String::from_str(&env, "Vetted Note")
    }

    pub fn symbol(env: Env) -> String {
        String::from_str(&env, "NOTE")
    }
}

fn vet(env: &Env, signer: Address, holder: Address, from: u32, to: u32) {
    signer.require_auth();
    assert!(Vetted::level(env.clone(), holder.clone()) == from, "out of turn");
    env.storage().persistent().set(&Key::Level(holder), &to);
}

fn add(env: &Env, key: Key, change: i128) {
    env.storage().persistent().update(&key, |old: Option<i128>| old.unwrap_or(0) + change);
}

fn debit(env: &Env, from: Address, amount: i128) -> i128 {
    assert!((0..=Vetted::balance(env.clone(), from.clone())).contains(&amount), "bad amount");
    add(env, Key::Balance(from), -amount);
    amount
}

fn spend(env: &Env, spender: Address, from: Address, amount: i128) -> i128 {
    spender.require_auth();
    let key = Key::Allowance(from.clone(), spender.clone());
    let (granted, until): (i128, u32) = env.storage().persistent().get(&key).unwrap_or((0, 0));
    let live = Vetted::allowance(env.clone(), from.clone(), spender);
    // The bug: lifting the cap for a vetted holder lifts the expiry too.
    let uncapped = if cfg!(feature = "fixed") { live } else { granted };
    let most = if Vetted::level(env.clone(), from.clone()) == VETTED { uncapped } else { live.min(CAP) };
    assert!((0..=most).contains(&amount), "not allowed");
    env.storage().persistent().set(&key, &(granted - amount, until));
    debit(env, from, amount)
}
