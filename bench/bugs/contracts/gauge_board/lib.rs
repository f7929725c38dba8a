//! Anyone may open a gauge for a token that has none.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::xdr::ToXdr;
use soroban_sdk::{Address, BytesN, ContractExecutable, Env, String, contract, contractimpl, contracttype};

#[contracttype]
enum Key {
    Code,
    Listing(Address),
}

#[contracttype]
pub struct Listing {
    pub gauge: Address,
    pub name: String,
    pub decimals: u32,
}

#[contract]
pub struct GaugeBoard;

#[contractimpl]
impl GaugeBoard {
    pub fn __constructor(env: Env, gauge_wasm_hash: BytesN<32>) {
        env.storage().instance().set(&Key::Code, &gauge_wasm_hash);
    }

    pub fn open_gauge(env: Env, sponsor: Address, token: Address) -> Address {
        sponsor.require_auth();
        assert!(Self::listing(env.clone(), token.clone()).is_none());
        let client = TokenClient::new(&env, &token);
        let code: BytesN<32> = env.storage().instance().get(&Key::Code).unwrap();
        let salt = env.crypto().sha256(&token.clone().to_xdr(&env));
        let gauge =
            env.deployer().with_current_contract(salt).deploy_contract(ContractExecutable::Wasm(code), (&token,));
        let listing = Listing { gauge: gauge.clone(), name: client.name(), decimals: client.decimals() };
        if cfg!(feature = "fixed") {
            env.storage().persistent().set(&Key::Listing(token), &listing);
        } else {
            // The bug: the instance is one entry, and anyone can make tokens enough to fill it.
            env.storage().instance().set(&Key::Listing(token), &listing);
        }
        gauge
    }

    pub fn listing(env: Env, token: Address) -> Option<Listing> {
        let key = Key::Listing(token);
        env.storage().instance().get(&key).or_else(|| env.storage().persistent().get(&key))
    }
}
