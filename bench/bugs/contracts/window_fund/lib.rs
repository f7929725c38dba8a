//! Sells shares in what a loan window holds and earns.
#![no_std]

use soroban_sdk::{
    Address, Env, I256, contract, contractclient, contracterror, contractimpl, contracttype, token::TokenClient,
};

/// Shares that nobody holds, so that a donation cannot round a deposit away.
const VIRTUAL_SHARES: i128 = 1_000_000;

#[contractclient(name = "WindowClient")]
pub trait Window {
    fn pay_out(env: Env, to: Address, amount: i128);
    fn assets(env: Env) -> i128;
}

#[contracttype]
enum Slot {
    Token,
    Window,
    TotalShares,
    Shares(Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum FundError {
    InvalidAmount = 1,
}

#[contract]
pub struct WindowFund;

#[contractimpl]
impl WindowFund {
    pub fn __constructor(env: Env, token: Address, loan_window: Address) {
        env.storage().instance().set(&Slot::Token, &token);
        env.storage().instance().set(&Slot::Window, &loan_window);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) -> Result<i128, FundError> {
        from.require_auth();
        let shares = scaled(&env, amount, total_shares(&env) + VIRTUAL_SHARES, assets(&env) + 1)?;
        token(&env).transfer(&from, &window(&env).address, &amount);
        add_shares(&env, &from, shares);
        Ok(shares)
    }

    pub fn withdraw(env: Env, from: Address, shares: i128) -> Result<i128, FundError> {
        from.require_auth();
        if shares > shares_of(&env, &from) {
            return Err(FundError::InvalidAmount);
        }
        let amount = scaled(&env, shares, assets(&env) + 1, total_shares(&env) + VIRTUAL_SHARES)?;
        add_shares(&env, &from, -shares);
        window(&env).pay_out(&from, &amount);
        Ok(amount)
    }
}

/// In 256 bits, rounded down, and more than nothing.
fn scaled(env: &Env, amount: i128, by: i128, per: i128) -> Result<i128, FundError> {
    let wide = |value| I256::from_i128(env, value);
    let result = wide(amount).mul(&wide(by)).div(&wide(per)).to_i128();
    result.filter(|result| *result > 0).ok_or(FundError::InvalidAmount)
}

fn assets(env: &Env) -> i128 {
    // The host refuses a call of the window while the window is lending.
    if cfg!(feature = "fixed") { window(env).assets() } else { token(env).balance(&window(env).address) }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Slot::Token).unwrap())
}

fn window(env: &Env) -> WindowClient<'_> {
    WindowClient::new(env, &env.storage().instance().get(&Slot::Window).unwrap())
}

fn total_shares(env: &Env) -> i128 {
    env.storage().instance().get(&Slot::TotalShares).unwrap_or(0)
}

fn shares_of(env: &Env, holder: &Address) -> i128 {
    env.storage().persistent().get(&Slot::Shares(holder.clone())).unwrap_or(0)
}

fn add_shares(env: &Env, holder: &Address, shares: i128) {
    env.storage().persistent().set(&Slot::Shares(holder.clone()), &(shares_of(env, holder) + shares));
    env.storage().instance().set(&Slot::TotalShares, &(total_shares(env) + shares));
}
