//! OpenZeppelin's fungible token as it comes.
#![no_std]

use soroban_sdk::{Address, Env, MuxedAddress, String, contract, contractimpl};
use stellar_tokens::fungible::total_supply::{FungibleTotalSupply, TotalSupply};
use stellar_tokens::fungible::{Base, FungibleToken};

#[contract]
pub struct OzToken;

#[contractimpl]
impl OzToken {
    pub fn __constructor(env: &Env) {
        Base::set_metadata(env, 7, String::from_str(env, "Benchmark"), String::from_str(env, "BEN"));
    }

    /// Open to all, so that set-up signs nothing.
    pub fn mint(env: &Env, to: Address, amount: i128) {
        TotalSupply::mint(env, &to, amount);
    }
}

#[contractimpl(contracttrait)]
impl FungibleToken for OzToken {
    type ContractType = TotalSupply;
}

#[contractimpl(contracttrait)]
impl FungibleTotalSupply for OzToken {}
