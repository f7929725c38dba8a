//! The admin funds an allocation for each account, which claims it once to a wallet of its choice.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token};

#[contracttype]
enum DataKey {
    Admin,
    Token,
    Allocation(Address),
    Claimed(Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum AirdropError {
    InvalidAmount = 1,
    AlreadyAllocated = 2,
    NotEligible = 3,
    AlreadyClaimed = 4,
}

#[contract]
pub struct Airdrop;

#[contractimpl]
impl Airdrop {
    pub fn __constructor(env: Env, admin: Address, token: Address) {
        env.storage().instance().set(&DataKey::Admin, &admin);
        env.storage().instance().set(&DataKey::Token, &token);
    }

    pub fn allocate(env: Env, account: Address, amount: i128) -> Result<(), AirdropError> {
        let admin: Address = env.storage().instance().get(&DataKey::Admin).unwrap();
        admin.require_auth();
        if amount <= 0 {
            return Err(AirdropError::InvalidAmount);
        }
        if Self::allocation(env.clone(), account.clone()) > 0 {
            return Err(AirdropError::AlreadyAllocated);
        }
        client(&env).transfer(&admin, env.current_contract_address(), &amount);
        env.storage().persistent().set(&DataKey::Allocation(account), &amount);
        Ok(())
    }

    pub fn claim(env: Env, account: Address, wallet: Address) -> Result<i128, AirdropError> {
        account.require_auth();
        let amount = Self::allocation(env.clone(), account.clone());
        if amount == 0 {
            return Err(AirdropError::NotEligible);
        }
        if Self::is_claimed(env.clone(), account.clone()) {
            return Err(AirdropError::AlreadyClaimed);
        }
        // The bug: the wallet is marked instead of the account, so a claim to another wallet can be repeated.
        let marked = if cfg!(feature = "fixed") { account } else { wallet.clone() };
        env.storage().persistent().set(&DataKey::Claimed(marked), &true);
        client(&env).transfer(&env.current_contract_address(), &wallet, &amount);
        Ok(amount)
    }

    pub fn allocation(env: Env, account: Address) -> i128 {
        env.storage().persistent().get(&DataKey::Allocation(account)).unwrap_or(0)
    }

    pub fn is_claimed(env: Env, account: Address) -> bool {
        env.storage().persistent().has(&DataKey::Claimed(account))
    }
}

fn client(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&DataKey::Token).unwrap())
}
