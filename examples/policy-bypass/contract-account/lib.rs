//! An OpenZeppelin smart account whose first rule lets its owner do anything.
#![no_std]

use soroban_sdk::auth::{Context, CustomAccountInterface};
use soroban_sdk::crypto::Hash;
use soroban_sdk::{Address, BytesN, Env, Map, String, Symbol, Val, Vec, contract, contractimpl, vec};
use stellar_accounts::smart_account::{
    self, AuthDigestPreimage, AuthPayload, ContextRule, ContextRuleType, ExecutionEntryPoint, Signer, SmartAccount,
    SmartAccountError,
};

#[contract]
pub struct Account;

#[contractimpl]
impl Account {
    /// An account with no rule could never authorise the adding of one.
    pub fn __constructor(env: Env, owner: Signer) {
        let name = String::from_str(&env, "owner");
        smart_account::add_context_rule(
            &env,
            &ContextRuleType::Default,
            &name,
            None,
            &vec![&env, owner],
            &Map::new(&env),
        );
    }
}

#[contractimpl]
impl CustomAccountInterface for Account {
    type Error = SmartAccountError;
    type Signature = AuthPayload;

    fn __check_auth(
        env: Env,
        payload: Hash<32>,
        signature: AuthPayload,
        contexts: Vec<Context>,
    ) -> Result<(), SmartAccountError> {
        smart_account::do_check_auth(&env, &payload, &signature, &contexts)
    }
}

#[contractimpl(contracttrait)]
impl SmartAccount for Account {}

#[contractimpl(contracttrait)]
impl ExecutionEntryPoint for Account {}
