//! Holds deposits, and charges a fee on withdrawals that its owner collects.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

const FEE_DIVISOR: i128 = 200;

#[contracttype]
enum DataKey {
    Owner,
    Token,
    Fees,
    Deposit(Address),
}

#[contract]
pub struct Custody;

#[contractimpl]
impl Custody {
    pub fn initialize(e: Env, owner: Address, token: Address) {
        assert!(!e.storage().instance().has(&DataKey::Owner), "already initialized");
        owner.require_auth();
        e.storage().instance().set(&DataKey::Owner, &owner);
        e.storage().instance().set(&DataKey::Token, &token);
    }

    pub fn deposit(e: Env, user: Address, amount: i128) {
        user.require_auth();
        assert!(amount > 0, "amount must be positive");
        let held = Self::get_deposit(e.clone(), user.clone()).checked_add(amount).expect("too much");
        token(&e).transfer(&user, e.current_contract_address(), &amount);
        e.storage().persistent().set(&DataKey::Deposit(user), &held);
    }

    pub fn withdraw(e: Env, user: Address, amount: i128) {
        user.require_auth();
        let held = Self::get_deposit(e.clone(), user.clone());
        assert!(amount > 0 && amount <= held, "bad amount");
        let fee = amount / FEE_DIVISOR;
        e.storage().persistent().set(&DataKey::Deposit(user.clone()), &(held - amount));
        e.storage().instance().set(&DataKey::Fees, &(Self::get_fees(e.clone()) + fee));
        token(&e).transfer(&e.current_contract_address(), &user, &(amount - fee));
    }

    pub fn collect_fees(e: Env) -> i128 {
        let owner = Self::get_owner(e.clone());
        owner.require_auth();
        let fees = Self::get_fees(e.clone());
        e.storage().instance().set(&DataKey::Fees, &0i128);
        token(&e).transfer(&e.current_contract_address(), &owner, &fees);
        fees
    }

    /// The new owner signs too, so that a typing mistake cannot orphan the contract.
    pub fn transfer_ownership(e: Env, new_owner: Address) {
        let owner = Self::get_owner(e.clone());
        assert!(new_owner != owner, "already the owner");
        new_owner.require_auth();
        // The bug: the present owner's signature is not asked for.
        if cfg!(feature = "fixed") {
            owner.require_auth();
        }
        e.storage().instance().set(&DataKey::Owner, &new_owner);
    }

    pub fn get_owner(e: Env) -> Address {
        e.storage().instance().get(&DataKey::Owner).expect("not initialized")
    }

    pub fn get_deposit(e: Env, user: Address) -> i128 {
        e.storage().persistent().get(&DataKey::Deposit(user)).unwrap_or(0)
    }

    pub fn get_fees(e: Env) -> i128 {
        e.storage().instance().get(&DataKey::Fees).unwrap_or(0)
    }
}

fn token(e: &Env) -> TokenClient<'_> {
    TokenClient::new(e, &e.storage().instance().get(&DataKey::Token).expect("not initialized"))
}
