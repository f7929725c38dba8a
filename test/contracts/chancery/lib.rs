//! Each function asks for the signature that it should, but for the one that `flaw` names.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{Address, Env, String, Symbol, contract, contractevent, contractimpl, contracttype};

#[contracttype]
enum Key {
    Flaw,
    Token,
    Owner,
    Heir,
    Paused,
    Version,
    Operator(Address),
    Chain(String),
    Tag(String),
    Delegate(Address),
    Shares(Address),
    Debt(Address),
}

#[contractevent]
pub struct Sent {
    #[topic]
    pub caller: Address,
    pub text: String,
}

#[contractevent]
pub struct Claimed {
    #[topic]
    pub from: Address,
    pub to: Address,
}

#[contractevent]
pub struct Unpaused {}

fn stored(env: &Env, key: &Key) -> Address {
    env.storage().instance().get(key).unwrap()
}

fn ask(env: &Env, function: &str, signer: &Address) {
    if env.storage().instance().get(&Key::Flaw) != Some(Symbol::new(env, function)) {
        signer.require_auth();
    }
}

fn add_shares(env: &Env, holder: Address, amount: i128) {
    let key = Key::Shares(holder);
    let shares = env.storage().persistent().get(&key).unwrap_or(0) + amount;
    assert!(shares >= 0);
    env.storage().persistent().set(&key, &shares);
}

#[contract]
pub struct Chancery;

#[contractimpl]
impl Chancery {
    pub fn __constructor(env: Env, owner: Address, token: Address, flaw: Symbol) {
        env.storage().instance().set(&Key::Owner, &owner);
        env.storage().instance().set(&Key::Token, &token);
        env.storage().instance().set(&Key::Flaw, &flaw);
    }

    pub fn pause(env: Env) {
        ask(&env, "pause", &stored(&env, &Key::Owner));
        env.storage().instance().set(&Key::Paused, &());
    }

    pub fn add_operator(env: Env, account: Address) {
        ask(&env, "add_operator", &stored(&env, &Key::Owner));
        env.storage().persistent().set(&Key::Operator(account), &());
    }

    pub fn remove_operator(env: Env, account: Address) {
        ask(&env, "remove_operator", &stored(&env, &Key::Owner));
        env.storage().persistent().remove(&Key::Operator(account));
    }

    pub fn set_trusted_chain(env: Env, chain: String) {
        ask(&env, "set_trusted_chain", &stored(&env, &Key::Owner));
        env.storage().persistent().set(&Key::Chain(chain), &());
    }

    /// A list that is meant to be open to all.
    pub fn add_tag(env: Env, tag: String) {
        env.storage().persistent().set(&Key::Tag(tag), &());
    }

    pub fn migrate(env: Env, steps: u32) {
        ask(&env, "migrate", &stored(&env, &Key::Owner));
        env.storage().instance().set(&Key::Version, &(steps * 2));
    }

    pub fn transfer_ownership(env: Env, heir: Address) {
        ask(&env, "transfer_ownership", &stored(&env, &Key::Owner));
        env.storage().instance().set(&Key::Heir, &heir);
    }

    pub fn accept_ownership(env: Env) {
        let heir = stored(&env, &Key::Heir);
        ask(&env, "accept_ownership", &heir);
        env.storage().instance().set(&Key::Owner, &heir);
    }

    pub fn delegate(env: Env, account: Address, delegatee: Address) {
        ask(&env, "delegate", &account);
        env.storage().persistent().set(&Key::Delegate(account), &delegatee);
    }

    pub fn send_text(env: Env, caller: Address, text: String) {
        ask(&env, "send_text", &caller);
        Sent { caller, text }.publish(&env);
    }

    pub fn buy(env: Env, from: Address, to: Address, amount: i128) {
        ask(&env, "buy", &from);
        TokenClient::new(&env, &stored(&env, &Key::Token)).transfer(&from, env.current_contract_address(), &amount);
        add_shares(&env, to, amount * 3);
    }

    pub fn sell(env: Env, holder: Address, amount: i128) {
        ask(&env, "sell", &holder);
        TokenClient::new(&env, &stored(&env, &Key::Token)).transfer(&env.current_contract_address(), &holder, &amount);
        add_shares(&env, holder, -amount * 3);
    }

    pub fn unpause(env: Env) {
        ask(&env, "unpause", &stored(&env, &Key::Owner));
        env.storage().instance().remove(&Key::Paused);
        Unpaused {}.publish(&env);
    }

    pub fn bridge(env: Env, from: Address, amount: i128, text: String) {
        ask(&env, "bridge", &from);
        TokenClient::new(&env, &stored(&env, &Key::Token)).burn(&from, &amount);
        Sent { caller: from, text }.publish(&env);
    }

    /// Buys twice, by calls of another of its kind.
    pub fn route(env: Env, from: Address, through: Address, amount: i128) {
        ask(&env, "route", &from);
        ChanceryClient::new(&env, &through).buy(&from, &from, &amount);
        ChanceryClient::new(&env, &through).buy(&from, &from, &amount);
    }

    pub fn borrow(env: Env, from: Address, amount: i128) {
        ask(&env, "borrow", &from);
        env.storage().persistent().set(&Key::Debt(from), &(amount * 2));
    }

    /// No reward has been earned, so it only says so.
    pub fn claim(env: Env, from: Address, to: Address) {
        ask(&env, "claim", &from);
        Claimed { from, to }.publish(&env);
    }

    /// The token's own transfer says all that there is to sign for.
    pub fn forward(env: Env, from: Address, to: Address, amount: i128) {
        TokenClient::new(&env, &stored(&env, &Key::Token)).transfer(&from, &to, &amount);
    }
}
