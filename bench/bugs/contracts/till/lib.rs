//! Holds customers' tokens, and has another contract keep their accounts.
#![no_std]

use soroban_sdk::{Address, Env, Vec, contract, contractclient, contractimpl, contracttype, token};

#[contractclient(name = "BooksClient")]
pub trait Books {
    fn post(env: Env, account: Address, change: i128);
}

#[contracttype]
enum Key {
    Token,
    Books,
}

#[contract]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn __constructor(env: Env, token: Address, till_books: Address) {
        env.storage().instance().set(&Key::Token, &token);
        env.storage().instance().set(&Key::Books, &till_books);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) {
        from.require_auth();
        assert!(amount > 0, "amount must be positive");
        coin(&env).transfer(&from, env.current_contract_address(), &amount);
        books(&env).post(&from, &amount);
    }

    pub fn withdraw(env: Env, from: Address, amount: i128) {
        from.require_auth();
        assert!(amount > 0, "amount must be positive");
        books(&env).post(&from, &-amount);
        coin(&env).transfer(&env.current_contract_address(), &from, &amount);
    }

    /// Gives each of some customers the same amount of the sender's credit.
    pub fn treat(env: Env, from: Address, guests: Vec<Address>, amount: i128) {
        from.require_auth();
        assert!(amount > 0 && (1..=4).contains(&guests.len()), "nothing to give, or too many guests");
        // The bug: the sender pays for two guests at most.
        let charged = if cfg!(feature = "fixed") { guests.len() } else { guests.len().min(2) };
        books(&env).post(&from, &(-amount * i128::from(charged)));
        for guest in guests {
            books(&env).post(&guest, &amount);
        }
    }
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn books(env: &Env) -> BooksClient<'_> {
    BooksClient::new(env, &env.storage().instance().get(&Key::Books).unwrap())
}
