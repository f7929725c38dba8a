//! The benchmark's token: balances in persistent entries, the supply in the instance, and a transfer that extends
//! three TTLs and emits an event.
#![cfg_attr(target_family = "wasm", no_std)]

use soroban_sdk::{Address, Env, contract, contracterror, contractevent, contractimpl, contracttype};

const DAY: u32 = 17_280;
const EXTEND_TO: u32 = 150 * DAY;
const THRESHOLD: u32 = EXTEND_TO - DAY;

#[contracttype]
enum Key {
    Supply,
    Balance(Address),
}

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    NegativeAmount = 1,
    InsufficientBalance = 2,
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
pub struct MinimalToken;

#[contractimpl]
impl MinimalToken {
    /// Open to all, so that set-up signs nothing.
    pub fn mint(env: Env, to: Address, amount: i128) {
        env.storage().instance().set(&Key::Supply, &(Self::total_supply(env.clone()) + amount));
        set_balance(&env, to.clone(), Self::balance(env.clone(), to) + amount);
    }

    pub fn transfer(env: Env, from: Address, to: Address, amount: i128) -> Result<(), Error> {
        from.require_auth();
        if amount < 0 {
            return Err(Error::NegativeAmount);
        }
        let held = Self::balance(env.clone(), from.clone());
        if held < amount {
            return Err(Error::InsufficientBalance);
        }
        env.storage().instance().extend_ttl(THRESHOLD, EXTEND_TO);
        set_balance(&env, from.clone(), held - amount);
        set_balance(&env, to.clone(), Self::balance(env.clone(), to.clone()) + amount);
        Transfer { from, to, amount }.publish(&env);
        Ok(())
    }

    pub fn balance(env: Env, account: Address) -> i128 {
        env.storage().persistent().get(&Key::Balance(account)).unwrap_or(0)
    }

    pub fn total_supply(env: Env) -> i128 {
        env.storage().instance().get(&Key::Supply).unwrap_or(0)
    }
}

fn set_balance(env: &Env, account: Address, balance: i128) {
    let key = Key::Balance(account);
    env.storage().persistent().set(&key, &balance);
    env.storage().persistent().extend_ttl(&key, THRESHOLD, EXTEND_TO);
}
