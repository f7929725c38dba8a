//! Checks the Ed25519 signatures of an account's External signers.
#![no_std]

use soroban_sdk::{Bytes, BytesN, Env, Vec, contract, contractimpl};
use stellar_accounts::verifiers::{Verifier, ed25519};

#[contract]
pub struct Ed25519Verifier;

#[contractimpl]
impl Verifier for Ed25519Verifier {
    type KeyData = BytesN<32>;
    type SigData = BytesN<64>;

    fn verify(env: &Env, hash: Bytes, key: BytesN<32>, signature: BytesN<64>) -> bool {
        ed25519::verify(env, &hash, &key, &signature)
    }

    fn canonicalize_key(env: &Env, key: BytesN<32>) -> Bytes {
        ed25519::canonicalize_key(env, &key)
    }

    fn batch_canonicalize_key(env: &Env, keys: Vec<BytesN<32>>) -> Vec<Bytes> {
        ed25519::batch_canonicalize_key(env, &keys)
    }
}
