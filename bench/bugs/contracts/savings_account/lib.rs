//! Savings with a fee on each withdrawal. Customers of a partner bank get some of it off.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

const FEE_BPS: u32 = 40;
/// The partner's routing number, and the code of its premium product.
const PARTNER_BANK: u32 = 121_042_882;
const PREMIUM_PRODUCT: u32 = 7_316;
const PARTNER_REBATE_BPS: u32 = 15;
const PREMIUM_REBATE_BPS: u32 = 30;
const MAX_BALANCE: i128 = 1_000_000_000_000_000_000_000_000;

#[contracttype]
enum Key {
    Token,
    Account(Address),
}

#[contracttype]
pub struct Account {
    pub balance: i128,
    pub rebate_bps: u32,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum BankError {
    AlreadyOpen = 1,
    NoAccount = 2,
    InvalidAmount = 3,
}

#[contract]
pub struct Savings;

#[contractimpl]
impl Savings {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn open_account(env: Env, saver: Address, bank: u32, product: u32) -> Result<(), BankError> {
        saver.require_auth();
        if Self::account(env.clone(), saver.clone()).is_some() {
            return Err(BankError::AlreadyOpen);
        }
        let rebate_bps = match (bank, product) {
            (PARTNER_BANK, PREMIUM_PRODUCT) => PARTNER_REBATE_BPS + PREMIUM_REBATE_BPS,
            (PARTNER_BANK, _) => PARTNER_REBATE_BPS,
            _ => 0,
        };
        env.storage().persistent().set(&Key::Account(saver), &Account { balance: 0, rebate_bps });
        Ok(())
    }

    pub fn deposit(env: Env, saver: Address, amount: i128) -> Result<(), BankError> {
        saver.require_auth();
        let mut account = Self::account(env.clone(), saver.clone()).ok_or(BankError::NoAccount)?;
        if amount <= 0 || amount > MAX_BALANCE - account.balance {
            return Err(BankError::InvalidAmount);
        }
        account.balance += amount;
        token(&env).transfer(&saver, env.current_contract_address(), &amount);
        env.storage().persistent().set(&Key::Account(saver), &account);
        Ok(())
    }

    /// The fee is burned.
    pub fn withdraw(env: Env, saver: Address, amount: i128) -> Result<i128, BankError> {
        saver.require_auth();
        let mut account = Self::account(env.clone(), saver.clone()).ok_or(BankError::NoAccount)?;
        if amount <= 0 || amount > account.balance {
            return Err(BankError::InvalidAmount);
        }
        // The bug: both rebates together exceed the fee, so this underflows and the savings are stuck.
        let bps = if cfg!(feature = "fixed") {
            FEE_BPS.saturating_sub(account.rebate_bps)
        } else {
            FEE_BPS - account.rebate_bps
        };
        let fee = amount * i128::from(bps) / 10_000;
        account.balance -= amount;
        env.storage().persistent().set(&Key::Account(saver.clone()), &account);
        token(&env).burn(&env.current_contract_address(), &fee);
        token(&env).transfer(&env.current_contract_address(), &saver, &(amount - fee));
        Ok(amount - fee)
    }

    pub fn account(env: Env, saver: Address) -> Option<Account> {
        env.storage().persistent().get(&Key::Account(saver))
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}
