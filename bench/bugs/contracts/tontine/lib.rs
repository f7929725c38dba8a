//! Members pool one token. Each owns a part of the pot, and may renounce it.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token};

const LIMIT: i128 = 1_000_000_000_000_000_000;

#[contracttype]
enum Key {
    Token,
    Pot,
    Parts,
    Part(Address),
}

#[contract]
pub struct Tontine;

#[contractimpl]
impl Tontine {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn join(env: Env, member: Address, amount: i128) {
        member.require_auth();
        let (pot, parts) = (read(&env, Key::Pot), read(&env, Key::Parts));
        assert!(amount > 0 && amount <= LIMIT - pot, "amount out of range");
        let minted = if parts == 0 { amount } else { amount * parts / pot };
        assert!(minted > 0, "amount too small");
        coin(&env).transfer(&member, env.current_contract_address(), &amount);
        add(&env, Key::Pot, amount);
        add(&env, Key::Parts, minted);
        add(&env, Key::Part(member), minted);
    }

    pub fn leave(env: Env, member: Address, parts: i128) {
        member.require_auth();
        assert!(parts > 0 && parts <= read(&env, Key::Part(member.clone())), "parts out of range");
        let amount = parts * read(&env, Key::Pot) / read(&env, Key::Parts);
        add(&env, Key::Pot, -amount);
        add(&env, Key::Parts, -parts);
        add(&env, Key::Part(member.clone()), -parts);
        coin(&env).transfer(&env.current_contract_address(), &member, &amount);
    }

    /// Gives up a member's whole part, which then belongs to all who stay.
    pub fn renounce(env: Env, member: Address) {
        member.require_auth();
        let part = read(&env, Key::Part(member.clone()));
        assert!(part > 0 && part < read(&env, Key::Parts), "nothing to give, or nobody to give it to");
        add(&env, Key::Parts, -part);
        // The bug: the part leaves the total and stays the member's, so it is worth more than before.
        if cfg!(feature = "fixed") {
            add(&env, Key::Part(member), -part);
        }
    }

    pub fn part_of(env: Env, member: Address) -> i128 {
        read(&env, Key::Part(member))
    }
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn read(env: &Env, key: Key) -> i128 {
    env.storage().persistent().get(&key).unwrap_or(0)
}

fn add(env: &Env, key: Key, change: i128) {
    env.storage().persistent().update(&key, |value: Option<i128>| value.unwrap_or(0) + change);
}
