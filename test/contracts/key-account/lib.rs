//! A custom account that takes one key's signature, or a guardian's approval of the payload, and never burns.
#![no_std]

use soroban_sdk::auth::{Context, CustomAccountInterface};
use soroban_sdk::crypto::Hash;
use soroban_sdk::{
    Address, BytesN, Env, IntoVal, Vec, contract, contracterror, contractimpl, contracttype, symbol_short,
};

#[contracterror]
#[derive(Clone, Copy)]
pub enum AccountError {
    NoBurning = 7,
}

#[contracttype]
pub enum Proof {
    Key(BytesN<64>),
    Guardian,
}

#[contract]
pub struct KeyAccount;

#[contractimpl]
impl KeyAccount {
    pub fn __constructor(env: Env, key: BytesN<32>, guardian: Address) {
        env.storage().instance().set(&(), &(key, guardian));
    }
}

#[contractimpl]
impl CustomAccountInterface for KeyAccount {
    type Error = AccountError;
    type Signature = Proof;

    fn __check_auth(env: Env, payload: Hash<32>, proof: Proof, contexts: Vec<Context>) -> Result<(), AccountError> {
        let (key, guardian): (BytesN<32>, Address) = env.storage().instance().get(&()).unwrap();
        match proof {
            Proof::Key(signature) => env.crypto().ed25519_verify(&key, &payload.into(), &signature),
            Proof::Guardian => guardian.require_auth_for_args((payload.to_bytes(),).into_val(&env)),
        }
        let burns = |context| matches!(context, Context::Contract(call) if call.fn_name == symbol_short!("burn"));
        if contexts.iter().any(burns) { Err(AccountError::NoBurning) } else { Ok(()) }
    }
}
