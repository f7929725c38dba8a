//! Changes either of two tokens for the other, one for one, out of what it has been sent.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token};

#[contracttype]
enum Key {
    Tokens,
}

#[contract]
pub struct ChangeBooth;

#[contractimpl]
impl ChangeBooth {
    pub fn __constructor(env: Env, token_a: Address, token_b: Address) {
        assert!(token_a != token_b, "the tokens must differ");
        env.storage().instance().set(&Key::Tokens, &(token_a, token_b));
    }

    pub fn change(env: Env, customer: Address, token_in: Address, amount: i128) {
        customer.require_auth();
        assert!(amount > 0, "amount must be positive");
        let (first, second): (Address, Address) = env.storage().instance().get(&Key::Tokens).unwrap();
        // The bug: any token at all is taken for the second.
        if cfg!(feature = "fixed") {
            assert!(token_in == first || token_in == second, "not traded here");
        }
        let token_out = if token_in == first { second } else { first };
        let booth = env.current_contract_address();
        token::Client::new(&env, &token_in).transfer(&customer, &booth, &amount);
        token::Client::new(&env, &token_out).transfer(&booth, &customer, &amount);
    }
}
