//! A SEP-41 stablecoin whose issuer mints against reserves held elsewhere.
#![no_std]

use soroban_sdk::{Address, Env, String, contract, contracterror, contractimpl, contracttype};

#[contracttype]
enum Key {
    Issuer,
    Circulating,
    Holder(Address),
    Grant(Address, Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Fault {
    Initialized = 1,
    Uninitialized = 2,
    Amount = 3,
    Balance = 4,
    Allowance = 5,
    Expiry = 6,
}

#[contract]
pub struct Stable;

#[contractimpl]
impl Stable {
    pub fn initialize(env: Env, issuer: Address) -> Result<(), Fault> {
        check(!env.storage().instance().has(&Key::Issuer), Fault::Initialized)?;
        issuer.require_auth();
        env.storage().instance().set(&Key::Issuer, &issuer);
        Ok(())
    }

    pub fn issue(env: Env, to: Address, amount: i128) -> Result<(), Fault> {
        env.storage().instance().get::<_, Address>(&Key::Issuer).ok_or(Fault::Uninitialized)?.require_auth();
        check(amount >= 0 && amount <= i128::MAX - Self::circulating(env.clone()), Fault::Amount)?;
        circulate(&env, amount);
        credit(&env, to, amount);
        Ok(())
    }

    pub fn approve(
        env: Env,
        from: Address,
        spender: Address,
        amount: i128,
        live_until_ledger: u32,
    ) -> Result<(), Fault> {
        from.require_auth();
        check(amount >= 0, Fault::Amount)?;
        check(amount == 0 || live_until_ledger >= env.ledger().sequence(), Fault::Expiry)?;
        env.storage().persistent().set(&Key::Grant(from, spender), &(amount, live_until_ledger));
        Ok(())
    }

    pub fn transfer(env: Env, from: Address, to: Address, amount: i128) -> Result<(), Fault> {
        from.require_auth();
        debit(&env, from, amount).map(|()| credit(&env, to, amount))
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, amount: i128) -> Result<(), Fault> {
        debit_as(&env, spender, from, amount).map(|()| credit(&env, to, amount))
    }

    pub fn burn(env: Env, from: Address, amount: i128) -> Result<(), Fault> {
        from.require_auth();
        debit(&env, from, amount).map(|()| circulate(&env, -amount))
    }

    pub fn burn_from(env: Env, spender: Address, from: Address, amount: i128) -> Result<(), Fault> {
        debit_as(&env, spender, from, amount)?;
        // The bug: what a spender burns is still counted as circulating.
        if cfg!(feature = "fixed") {
            circulate(&env, -amount);
        }
        Ok(())
    }

    pub fn allowance(env: Env, from: Address, spender: Address) -> i128 {
        grant(&env, &Key::Grant(from, spender)).0
    }

    pub fn balance(env: Env, id: Address) -> i128 {
        env.storage().persistent().get(&Key::Holder(id)).unwrap_or(0)
    }

    pub fn circulating(env: Env) -> i128 {
        env.storage().instance().get(&Key::Circulating).unwrap_or(0)
    }

    pub fn decimals() -> u32 {
        6
    }

    pub fn name(env: Env) -> String {
        String::from_str(&env, "Stable Dollar")
    }

    pub fn symbol(env: Env) -> String {
        String::from_str(&env, "SUSD")
    }
}

fn check(holds: bool, fault: Fault) -> Result<(), Fault> {
    holds.then_some(()).ok_or(fault)
}

fn circulate(env: &Env, change: i128) {
    env.storage().instance().set(&Key::Circulating, &(Stable::circulating(env.clone()) + change));
}

fn grant(env: &Env, key: &Key) -> (i128, u32) {
    env.storage().persistent().get(key).filter(|(_, last)| *last >= env.ledger().sequence()).unwrap_or((0, 0))
}

fn credit(env: &Env, to: Address, amount: i128) {
    env.storage().persistent().set(&Key::Holder(to.clone()), &(Stable::balance(env.clone(), to) + amount));
}

fn debit(env: &Env, from: Address, amount: i128) -> Result<(), Fault> {
    check(amount >= 0, Fault::Amount)?;
    check(amount <= Stable::balance(env.clone(), from.clone()), Fault::Balance)?;
    credit(env, from, -amount);
    Ok(())
}

fn debit_as(env: &Env, spender: Address, from: Address, amount: i128) -> Result<(), Fault> {
    spender.require_auth();
    let key = Key::Grant(from.clone(), spender);
    let (left, last) = grant(env, &key);
    check(amount <= left, Fault::Allowance)?;
    debit(env, from, amount)?;
    env.storage().persistent().set(&key, &(left - amount, last));
    Ok(())
}
