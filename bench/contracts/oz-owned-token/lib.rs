//! OpenZeppelin's fungible token as one would deploy it: holders burn, and only its owner mints.
#![no_std]

use soroban_sdk::{Address, Env, MuxedAddress, String, Symbol, contract, contractimpl, symbol_short};
use stellar_tokens::fungible::burnable::FungibleBurnable;
use stellar_tokens::fungible::total_supply::{FungibleTotalSupply, TotalSupply};
use stellar_tokens::fungible::{Base, FungibleToken};

const OWNER: Symbol = symbol_short!("owner");

#[contract]
pub struct OwnedToken;

#[contractimpl]
impl OwnedToken {
    pub fn __constructor(env: &Env, owner: Address, name: String, symbol: String) {
        Base::set_metadata(env, 7, name, symbol);
        env.storage().instance().set(&OWNER, &owner);
    }

    pub fn mint(env: &Env, to: Address, amount: i128) {
        env.storage().instance().get::<_, Address>(&OWNER).unwrap().require_auth();
        TotalSupply::mint(env, &to, amount);
    }
}

#[contractimpl(contracttrait)]
impl FungibleToken for OwnedToken {
    type ContractType = TotalSupply;
}

#[contractimpl(contracttrait)]
impl FungibleBurnable for OwnedToken {}

#[contractimpl(contracttrait)]
impl FungibleTotalSupply for OwnedToken {}
