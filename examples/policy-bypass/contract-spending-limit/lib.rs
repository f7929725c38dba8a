//! OpenZeppelin's spending limit. It keeps one rolling window for each rule, so two caps take two instances.
#![no_std]

use soroban_sdk::auth::Context;
use soroban_sdk::{Address, Env, Vec, contract, contractimpl};
use stellar_accounts::policies::Policy;
use stellar_accounts::policies::spending_limit::{self, SpendingLimitAccountParams};
use stellar_accounts::smart_account::{ContextRule, Signer};

#[contract]
pub struct SpendingLimit;

#[contractimpl]
impl Policy for SpendingLimit {
    type AccountParams = SpendingLimitAccountParams;

    fn enforce(env: &Env, context: Context, signers: Vec<Signer>, rule: ContextRule, account: Address) {
        spending_limit::enforce(env, &context, &signers, &rule, &account);
    }

    fn install(env: &Env, params: SpendingLimitAccountParams, rule: ContextRule, account: Address) {
        spending_limit::install(env, &params, &rule, &account);
    }

    fn uninstall(env: &Env, rule: ContextRule, account: Address) {
        spending_limit::uninstall(env, &rule, &account);
    }
}
