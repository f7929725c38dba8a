//! A payer locks tokens for a payee, who may take them until the offer ends. After that the payer may take them back.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token};

const DAY: u64 = 86_400;

#[contracttype]
pub struct Offer {
    payee: Address,
    amount: i128,
    ends_at: u64,
}

#[contracttype]
enum Key {
    Token,
    Offer(Address),
}

#[contract]
pub struct StandingOffer;

#[contractimpl]
impl StandingOffer {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn open(env: Env, payer: Address, payee: Address, amount: i128) {
        payer.require_auth();
        let key = Key::Offer(payer.clone());
        assert!(amount > 0 && !env.storage().persistent().has(&key), "no amount, or an offer stands");
        coin(&env).transfer(&payer, env.current_contract_address(), &amount);
        env.storage().persistent().set(&key, &Offer { payee, amount, ends_at: env.ledger().timestamp() + 30 * DAY });
    }

    pub fn renew(env: Env, payer: Address, days: u32) {
        payer.require_auth();
        assert!(days <= 365, "too long");
        let mut offer = offer_of(&env, &payer);
        // The bug: the days count from now, so a short renewal ends the offer early.
        let from = if cfg!(feature = "fixed") { offer.ends_at } else { env.ledger().timestamp() };
        offer.ends_at = from + u64::from(days) * DAY;
        env.storage().persistent().set(&Key::Offer(payer), &offer);
    }

    pub fn claim(env: Env, payee: Address, payer: Address) {
        payee.require_auth();
        let offer = offer_of(&env, &payer);
        assert!(offer.payee == payee && env.ledger().timestamp() <= offer.ends_at, "not theirs to take");
        close(&env, payer, &payee, offer.amount);
    }

    pub fn refund(env: Env, payer: Address) {
        payer.require_auth();
        let offer = offer_of(&env, &payer);
        assert!(env.ledger().timestamp() > offer.ends_at, "the offer stands");
        close(&env, payer.clone(), &payer, offer.amount);
    }
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn offer_of(env: &Env, payer: &Address) -> Offer {
    env.storage().persistent().get(&Key::Offer(payer.clone())).expect("no offer")
}

fn close(env: &Env, payer: Address, to: &Address, amount: i128) {
    env.storage().persistent().remove(&Key::Offer(payer));
    coin(env).transfer(&env.current_contract_address(), to, &amount);
}
