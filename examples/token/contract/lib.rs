//! A token with one planted bug, in `transfer_from`. The `fixed` feature builds it without the bug.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractevent, contractimpl, contracttype};

#[contracttype]
enum Key {
    Admin,
    Supply,
    Balance(Address),
    Allowance(Address, Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    InvalidAmount = 1,
    InsufficientBalance = 2,
    InsufficientAllowance = 3,
    SupplyOverflow = 4,
}

#[contractevent]
pub struct Transfer {
    #[topic]
    pub from: Address,
    #[topic]
    pub to: Address,
    pub amount: i128,
}

#[contract]
pub struct Token;

#[contractimpl]
impl Token {
    pub fn __constructor(env: Env, admin: Address) {
        env.storage().instance().set(&Key::Admin, &admin);
    }

    pub fn mint(env: Env, to: Address, amount: i128) -> Result<(), Error> {
        let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
        admin.require_auth();
        check_amount(amount)?;
        let supply = Self::supply(env.clone()).checked_add(amount).ok_or(Error::SupplyOverflow)?;
        env.storage().instance().set(&Key::Supply, &supply);
        set_balance(&env, &to, balance(&env, &to) + amount);
        Ok(())
    }

    pub fn burn(env: Env, from: Address, amount: i128) -> Result<(), Error> {
        from.require_auth();
        set_balance(&env, &from, balance_after_spending(&env, &from, amount)?);
        env.storage().instance().set(&Key::Supply, &(Self::supply(env.clone()) - amount));
        Ok(())
    }

    pub fn transfer(env: Env, from: Address, to: Address, amount: i128) -> Result<(), Error> {
        from.require_auth();
        set_balance(&env, &from, balance_after_spending(&env, &from, amount)?);
        set_balance(&env, &to, balance(&env, &to) + amount);
        Transfer { from, to, amount }.publish(&env);
        Ok(())
    }

    pub fn approve(env: Env, from: Address, spender: Address, amount: i128) -> Result<(), Error> {
        from.require_auth();
        check_amount(amount)?;
        env.storage().persistent().set(&Key::Allowance(from, spender), &amount);
        Ok(())
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, amount: i128) -> Result<(), Error> {
        spender.require_auth();
        let remaining = balance_after_spending(&env, &from, amount)?;
        let allowance = Self::allowance(env.clone(), from.clone(), spender.clone());
        if allowance < amount {
            return Err(Error::InsufficientAllowance);
        }
        env.storage().persistent().set(&Key::Allowance(from.clone(), spender), &(allowance - amount));

        if cfg!(feature = "fixed") {
            set_balance(&env, &from, remaining);
            set_balance(&env, &to, balance(&env, &to) + amount);
        } else {
            // The bug: when `to` is `from`, this balance is read before the debit and then overwrites it.
            let credited = balance(&env, &to) + amount;
            set_balance(&env, &from, remaining);
            set_balance(&env, &to, credited);
        }
        Transfer { from, to, amount }.publish(&env);
        Ok(())
    }

    pub fn balance(env: Env, id: Address) -> i128 {
        balance(&env, &id)
    }

    pub fn allowance(env: Env, from: Address, spender: Address) -> i128 {
        env.storage().persistent().get(&Key::Allowance(from, spender)).unwrap_or(0)
    }

    pub fn supply(env: Env) -> i128 {
        env.storage().instance().get(&Key::Supply).unwrap_or(0)
    }
}

fn check_amount(amount: i128) -> Result<(), Error> {
    if amount > 0 { Ok(()) } else { Err(Error::InvalidAmount) }
}

fn balance(env: &Env, id: &Address) -> i128 {
    env.storage().persistent().get(&Key::Balance(id.clone())).unwrap_or(0)
}

fn set_balance(env: &Env, id: &Address, balance: i128) {
    env.storage().persistent().set(&Key::Balance(id.clone()), &balance);
}

fn balance_after_spending(env: &Env, id: &Address, amount: i128) -> Result<i128, Error> {
    check_amount(amount)?;
    Some(balance(env, id) - amount).filter(|remaining| *remaining >= 0).ok_or(Error::InsufficientBalance)
}
