//! A tokenised vault whose manager pays in the yield that it earns elsewhere.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

/// Keeps the product of assets and shares within an `i128`.
const CAP: i128 = 1_000_000_000_000_000_000;

#[contracttype]
enum Key {
    Manager,
    Asset,
    Totals,
    Shares(Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum VaultError {
    InvalidAmount = 1,
    ExceedsCap = 2,
    InsufficientShares = 3,
}

#[contract]
pub struct YieldVault;

#[contractimpl]
impl YieldVault {
    pub fn __constructor(e: Env, manager: Address, asset: Address) {
        e.storage().instance().set(&Key::Manager, &manager);
        e.storage().instance().set(&Key::Asset, &asset);
    }

    /// Takes only what the whole shares cost, so that rounding loses a depositor less than one unit.
    pub fn deposit(e: Env, owner: Address, assets: i128) -> Result<i128, VaultError> {
        owner.require_auth();
        let (held, issued) = Self::totals(e.clone());
        if assets > CAP - held {
            return Err(VaultError::ExceedsCap);
        }
        let shares = if issued == 0 || assets <= 0 { assets } else { assets * issued / held };
        if shares <= 0 {
            return Err(VaultError::InvalidAmount);
        }
        let cost = if issued == 0 { assets } else { (shares * held + issued - 1) / issued };
        asset(&e).transfer(&owner, e.current_contract_address(), &cost);
        book(&e, owner, cost, shares);
        Ok(shares)
    }

    pub fn withdraw(e: Env, owner: Address, assets: i128) -> Result<i128, VaultError> {
        owner.require_auth();
        let (held, issued) = Self::totals(e.clone());
        if assets <= 0 || assets > held {
            return Err(VaultError::InvalidAmount);
        }
        // The bug: the shares to burn are rounded down, so a small withdrawal burns none.
        let shares = if cfg!(feature = "fixed") { (assets * issued + held - 1) / held } else { assets * issued / held };
        if shares > Self::shares(e.clone(), owner.clone()) {
            return Err(VaultError::InsufficientShares);
        }
        // What the burned shares were worth beyond the request is the owner's too.
        let paid = assets.max(shares * held / issued);
        book(&e, owner.clone(), -paid, -shares);
        asset(&e).transfer(&e.current_contract_address(), &owner, &paid);
        Ok(shares)
    }

    /// At most a tenth at a time, so that a mistake cannot move the price far.
    pub fn harvest(e: Env, gain: i128) -> Result<(), VaultError> {
        let manager: Address = e.storage().instance().get(&Key::Manager).unwrap();
        manager.require_auth();
        let (held, issued) = Self::totals(e.clone());
        if gain <= 0 || gain > held / 10 || gain > CAP - held {
            return Err(VaultError::InvalidAmount);
        }
        asset(&e).transfer(&manager, e.current_contract_address(), &gain);
        e.storage().instance().set(&Key::Totals, &(held + gain, issued));
        Ok(())
    }

    pub fn max_withdraw(e: Env, owner: Address) -> i128 {
        let (held, issued) = Self::totals(e.clone());
        (Self::shares(e, owner) * held).checked_div(issued).unwrap_or(0)
    }

    pub fn shares(e: Env, owner: Address) -> i128 {
        e.storage().persistent().get(&Key::Shares(owner)).unwrap_or(0)
    }

    /// Assets, then shares.
    pub fn totals(e: Env) -> (i128, i128) {
        e.storage().instance().get(&Key::Totals).unwrap_or((0, 0))
    }
}

fn asset(e: &Env) -> TokenClient<'_> {
    TokenClient::new(e, &e.storage().instance().get(&Key::Asset).unwrap())
}

fn book(e: &Env, owner: Address, assets: i128, shares: i128) {
    let (held, issued) = YieldVault::totals(e.clone());
    e.storage().instance().set(&Key::Totals, &(held + assets, issued + shares));
    let owned = YieldVault::shares(e.clone(), owner.clone());
    e.storage().persistent().set(&Key::Shares(owner), &(owned + shares));
}
