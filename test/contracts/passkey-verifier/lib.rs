//! Checks WebAuthn assertions. A key is the 65 bytes of its point, and then any credential id.
#![no_std]

use soroban_sdk::xdr::FromXdr;
use soroban_sdk::{Bytes, Env, Vec, contract, contractimpl};
use stellar_accounts::verifiers::webauthn::{self, WebAuthnSigData};

#[contract]
pub struct PasskeyVerifier;

#[contractimpl]
impl PasskeyVerifier {
    pub fn verify(env: Env, hash: Bytes, key: Bytes, signature: Bytes) -> bool {
        let assertion = WebAuthnSigData::from_xdr(&env, &signature).unwrap();
        webauthn::verify(&env, &hash, &key.slice(..65).try_into().unwrap(), &assertion)
    }

    pub fn batch_canonicalize_key(env: Env, keys: Vec<Bytes>) -> Vec<Bytes> {
        webauthn::batch_canonicalize_key(&env, &keys)
    }
}
