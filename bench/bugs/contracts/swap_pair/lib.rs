//! A constant-product market for two tokens, with a fee of 0.3%.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

/// Keeps the product of any two amounts within an `i128`.
const MAX_RESERVE: i128 = 1_000_000_000_000_000_000;

#[contracttype]
enum Slot {
    Tokens,
    TotalShares,
    Reserve(Address),
    Shares(Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum PairError {
    IdenticalTokens = 101,
    UnknownToken = 102,
    InvalidAmount = 103,
    Slippage = 104,
    ReserveCap = 105,
}

#[contract]
pub struct SwapPair;

#[contractimpl]
impl SwapPair {
    pub fn __constructor(env: Env, token_a: Address, token_b: Address) -> Result<(), PairError> {
        ensure(token_a != token_b, PairError::IdenticalTokens)?;
        env.storage().instance().set(&Slot::Tokens, &(token_a, token_b));
        Ok(())
    }

    pub fn add_liquidity(env: Env, provider: Address, max_a: i128, max_b: i128) -> Result<i128, PairError> {
        provider.require_auth();
        ensure(in_range(max_a) && in_range(max_b), PairError::InvalidAmount)?;
        let (a, b) = Self::tokens(env.clone());
        let (ra, rb, total) = (reserve(&env, &a), reserve(&env, &b), Self::total_shares(env.clone()));
        let minted = if total == 0 { max_a.min(max_b) } else { (max_a * total / ra).min(max_b * total / rb) };
        ensure(minted > 0, PairError::InvalidAmount)?;
        for (token, held, max) in [(a, ra, max_a), (b, rb, max_b)] {
            let due = if total == 0 { max } else { (minted * held + total - 1) / total };
            set_reserve(&env, &token, held + due)?;
            TokenClient::new(&env, &token).transfer(&provider, env.current_contract_address(), &due);
        }
        add_shares(&env, provider, minted);
        Ok(minted)
    }

    pub fn remove_liquidity(env: Env, provider: Address, shares: i128) -> Result<(), PairError> {
        provider.require_auth();
        ensure(shares > 0 && shares <= Self::shares_of(env.clone(), provider.clone()), PairError::InvalidAmount)?;
        let (a, b) = Self::tokens(env.clone());
        for token in [a, b] {
            let held = reserve(&env, &token);
            let out = shares * held / Self::total_shares(env.clone());
            set_reserve(&env, &token, held - out)?;
            TokenClient::new(&env, &token).transfer(&env.current_contract_address(), &provider, &out);
        }
        add_shares(&env, provider, -shares);
        Ok(())
    }

    pub fn swap(
        env: Env,
        trader: Address,
        sell: Address,
        buy: Address,
        amount: i128,
        min_out: i128,
    ) -> Result<i128, PairError> {
        trader.require_auth();
        let (a, b) = Self::tokens(env.clone());
        ensure((sell == a || sell == b) && (buy == a || buy == b), PairError::UnknownToken)?;
        // The bug: a token can be swapped for itself, and the second write of its reserve then undoes the first.
        if cfg!(feature = "fixed") {
            ensure(sell != buy, PairError::IdenticalTokens)?;
        }
        ensure(in_range(amount) && min_out >= 0, PairError::InvalidAmount)?;
        let (reserve_in, reserve_out, net) = (reserve(&env, &sell), reserve(&env, &buy), amount * 997 / 1000);
        let out = (reserve_out * net).checked_div(reserve_in + net).unwrap_or(0);
        ensure(out > 0 && out >= min_out, PairError::Slippage)?;
        set_reserve(&env, &buy, reserve_out - out)?;
        set_reserve(&env, &sell, reserve_in + amount)?;
        TokenClient::new(&env, &sell).transfer(&trader, env.current_contract_address(), &amount);
        TokenClient::new(&env, &buy).transfer(&env.current_contract_address(), &trader, &out);
        Ok(out)
    }

    pub fn tokens(env: Env) -> (Address, Address) {
        env.storage().instance().get(&Slot::Tokens).unwrap()
    }

    pub fn reserve_of(env: Env, token: Address) -> i128 {
        reserve(&env, &token)
    }

    pub fn shares_of(env: Env, provider: Address) -> i128 {
        env.storage().persistent().get(&Slot::Shares(provider)).unwrap_or(0)
    }

    pub fn total_shares(env: Env) -> i128 {
        env.storage().instance().get(&Slot::TotalShares).unwrap_or(0)
    }
}

fn ensure(holds: bool, error: PairError) -> Result<(), PairError> {
    if holds { Ok(()) } else { Err(error) }
}

fn in_range(amount: i128) -> bool {
    (1..=MAX_RESERVE).contains(&amount)
}

fn reserve(env: &Env, token: &Address) -> i128 {
    env.storage().instance().get(&Slot::Reserve(token.clone())).unwrap_or(0)
}

fn set_reserve(env: &Env, token: &Address, amount: i128) -> Result<(), PairError> {
    ensure(amount <= MAX_RESERVE, PairError::ReserveCap)?;
    env.storage().instance().set(&Slot::Reserve(token.clone()), &amount);
    Ok(())
}

fn add_shares(env: &Env, provider: Address, change: i128) {
    let held = SwapPair::shares_of(env.clone(), provider.clone());
    env.storage().persistent().set(&Slot::Shares(provider), &(held + change));
    env.storage().instance().set(&Slot::TotalShares, &(SwapPair::total_shares(env.clone()) + change));
}
