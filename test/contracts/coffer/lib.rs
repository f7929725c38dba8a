//! A SEP-56 vault that is sound but for the one flaw that its constructor names.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{Address, Env, IntoVal, Symbol, TryFromVal, Val, contract, contractimpl, contracttype};

/// The most assets that it takes.
const CAP: i128 = 100_000;

#[contracttype]
enum Key {
    Asset,
    Flaw,
    Supply,
    Shares(Address),
}

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: Key) -> Option<T> {
    env.storage().persistent().get(&key)
}

fn set(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    env.storage().persistent().set(&key, &value);
}

fn has_flaw(env: &Env, name: &str) -> bool {
    get(env, Key::Flaw) == Some(Symbol::new(env, name))
}

fn asset(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &Coffer::query_asset(env))
}

fn scaled(amount: i128, by: i128, over: i128, rounds_up: bool) -> i128 {
    assert!(amount >= 0);
    (amount * (by + 1) + if rounds_up { over } else { 0 }) / (over + 1)
}

fn to_shares(env: &Env, assets: i128, rounds_up: bool) -> i128 {
    scaled(assets, Coffer::total_supply(env), Coffer::total_assets(env), rounds_up)
}

fn to_assets(env: &Env, shares: i128, rounds_up: bool) -> i128 {
    scaled(shares, Coffer::total_assets(env), Coffer::total_supply(env), rounds_up)
}

fn issue(env: &Env, holder: &Address, shares: i128) {
    let held = Coffer::balance(env, holder.clone()) + shares;
    assert!(held >= 0);
    set(env, Key::Shares(holder.clone()), held);
    set(env, Key::Supply, Coffer::total_supply(env) + shares);
}

#[allow(deprecated)]
fn enter(env: &Env, assets: i128, shares: i128, [receiver, from, operator]: [Address; 3]) {
    from.require_auth();
    assert!(Coffer::total_assets(env) + assets <= CAP || has_flaw(env, "uncapped"));
    asset(env).transfer(&from, env.current_contract_address(), &assets);
    issue(env, &receiver, shares);
    env.events().publish((Symbol::new(env, "deposit"), operator, from, receiver), (assets, shares));
}

#[allow(deprecated)]
fn leave(env: &Env, assets: i128, shares: i128, [receiver, owner, operator]: [Address; 3]) {
    owner.require_auth();
    issue(env, &owner, -shares);
    let fee = if has_flaw(env, "fee") { assets / 10 } else { 0 };
    asset(env).transfer(&env.current_contract_address(), &receiver, &(assets - fee));
    env.events().publish((Symbol::new(env, "withdraw"), operator, receiver, owner), (assets, shares));
}

#[contract]
pub struct Coffer;

#[contractimpl]
impl Coffer {
    pub fn __constructor(env: &Env, asset: Address, flaw: Symbol) {
        set(env, Key::Asset, asset);
        set(env, Key::Flaw, flaw);
    }

    pub fn query_asset(env: &Env) -> Address {
        get(env, Key::Asset).unwrap()
    }

    pub fn balance(env: &Env, id: Address) -> i128 {
        get(env, Key::Shares(id)).unwrap_or(0)
    }

    pub fn total_supply(env: &Env) -> i128 {
        get(env, Key::Supply).unwrap_or(0)
    }

    pub fn total_assets(env: &Env) -> i128 {
        asset(env).balance(&env.current_contract_address())
    }

    pub fn convert_to_shares(env: &Env, assets: i128) -> i128 {
        to_shares(env, assets, has_flaw(env, "converts_up"))
    }

    pub fn convert_to_assets(env: &Env, shares: i128) -> i128 {
        to_assets(env, shares, false)
    }

    pub fn preview_deposit(env: &Env, assets: i128) -> i128 {
        to_shares(env, assets, has_flaw(env, "deposit_up"))
    }

    pub fn preview_mint(env: &Env, shares: i128) -> i128 {
        to_assets(env, shares, !has_flaw(env, "mint_down"))
    }

    pub fn preview_withdraw(env: &Env, assets: i128) -> i128 {
        to_shares(env, assets, !has_flaw(env, "withdraw_down"))
    }

    pub fn preview_redeem(env: &Env, shares: i128) -> i128 {
        to_assets(env, shares, has_flaw(env, "redeem_up"))
    }

    pub fn max_deposit(env: &Env, _receiver: Address) -> i128 {
        (CAP - Self::total_assets(env)).max(0)
    }

    pub fn max_withdraw(env: &Env, owner: Address) -> i128 {
        to_assets(env, Self::balance(env, owner), has_flaw(env, "max_up"))
    }

    pub fn deposit(env: &Env, assets: i128, receiver: Address, from: Address, operator: Address) -> i128 {
        let shares = Self::preview_deposit(env, assets);
        enter(env, assets, shares, [receiver, from, operator]);
        shares
    }

    pub fn mint(env: &Env, shares: i128, receiver: Address, from: Address, operator: Address) -> i128 {
        let assets = Self::preview_mint(env, shares);
        enter(env, assets, shares, [receiver, from, operator]);
        assets
    }

    pub fn withdraw(env: &Env, assets: i128, receiver: Address, owner: Address, operator: Address) -> i128 {
        let shares = Self::preview_withdraw(env, assets);
        leave(env, assets, shares, [receiver, owner, operator]);
        shares
    }

    pub fn redeem(env: &Env, shares: i128, receiver: Address, owner: Address, operator: Address) -> i128 {
        let assets = Self::preview_redeem(env, shares);
        leave(env, assets, shares, [receiver, owner, operator]);
        assets
    }
}
