//! Prepaid credit that holders pay each other with, and cash out when they like.
#![no_std]

use soroban_sdk::{Address, Env, Symbol, contract, contractimpl, symbol_short, token};

const ASSET: Symbol = symbol_short!("ASSET");

#[contract]
pub struct PrepaidCard;

#[contractimpl]
impl PrepaidCard {
    pub fn __constructor(env: Env, asset: Address) {
        env.storage().instance().set(&ASSET, &asset);
    }

    pub fn top_up(env: Env, holder: Address, value: i128) {
        holder.require_auth();
        if value <= 0 {
            panic!("nothing to load");
        }
        asset(&env).transfer(&holder, env.current_contract_address(), &value);
        adjust(&env, holder, value);
    }

    pub fn pay(env: Env, payer: Address, payee: Address, value: i128) {
        payer.require_auth();
        // The bug: a negative payment takes credit from the payee.
        let invalid = if cfg!(feature = "fixed") { value <= 0 } else { value == 0 };
        if invalid {
            panic!("nothing to pay");
        }
        adjust(&env, payer, -value);
        adjust(&env, payee, value);
    }

    pub fn cash_out(env: Env, holder: Address, value: i128) {
        holder.require_auth();
        if value <= 0 {
            panic!("nothing to cash out");
        }
        adjust(&env, holder.clone(), -value);
        asset(&env).transfer(&env.current_contract_address(), &holder, &value);
    }

    pub fn credit(env: Env, holder: Address) -> i128 {
        env.storage().persistent().get(&holder).unwrap_or(0)
    }
}

fn asset(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&ASSET).unwrap())
}

fn adjust(env: &Env, holder: Address, change: i128) {
    match PrepaidCard::credit(env.clone(), holder.clone()).checked_add(change) {
        Some(credit) if credit >= 0 => env.storage().persistent().set(&holder, &credit),
        _ => panic!("not enough credit"),
    }
}
