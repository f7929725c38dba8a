//! Pools one token, and issues shares of the pool.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token};

/// Keeps the product of assets and shares within an `i128`.
const DEPOSIT_LIMIT: i128 = 1_000_000_000_000_000_000;

#[contracttype]
enum DataKey {
    Underlying,
    Deposited,
    TotalShares,
    Shares(Address),
}

#[contract]
pub struct ShareVault;

#[contractimpl]
impl ShareVault {
    pub fn __constructor(env: Env, underlying: Address) {
        env.storage().instance().set(&DataKey::Underlying, &underlying);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) -> i128 {
        from.require_auth();
        let (assets, supply) = (Self::total_assets(env.clone()), Self::total_shares(env.clone()));
        assert!(amount > 0 && amount <= DEPOSIT_LIMIT - assets, "amount out of range");
        let minted = if supply == 0 { amount } else { amount * supply / assets };
        underlying(&env).transfer(&from, env.current_contract_address(), &amount);
        update(&env, from, assets + amount, minted);
        minted
    }

    pub fn redeem(env: Env, from: Address, shares: i128) -> i128 {
        from.require_auth();
        assert!(shares > 0 && shares <= Self::shares_of(env.clone(), from.clone()), "shares out of range");
        let assets = Self::total_assets(env.clone());
        let amount = shares * assets / Self::total_shares(env.clone());
        update(&env, from.clone(), assets - amount, -shares);
        underlying(&env).transfer(&env.current_contract_address(), &from, &amount);
        amount
    }

    pub fn total_assets(env: Env) -> i128 {
        if cfg!(feature = "fixed") {
            env.storage().instance().get(&DataKey::Deposited).unwrap_or(0)
        } else {
            // The bug: tokens sent straight to the vault raise the share price until a deposit mints nothing.
            underlying(&env).balance(&env.current_contract_address())
        }
    }

    pub fn total_shares(env: Env) -> i128 {
        env.storage().instance().get(&DataKey::TotalShares).unwrap_or(0)
    }

    pub fn shares_of(env: Env, account: Address) -> i128 {
        env.storage().persistent().get(&DataKey::Shares(account)).unwrap_or(0)
    }
}

fn underlying(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&DataKey::Underlying).unwrap())
}

fn update(env: &Env, account: Address, assets: i128, shares: i128) {
    let held = ShareVault::shares_of(env.clone(), account.clone());
    env.storage().persistent().set(&DataKey::Shares(account), &(held + shares));
    env.storage().instance().set(&DataKey::TotalShares, &(ShareVault::total_shares(env.clone()) + shares));
    env.storage().instance().set(&DataKey::Deposited, &assets);
}
