//! Holds members' stakes, which they may hand to one another. The fruit stand pays their dividends.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractclient, contractimpl, contracttype, token::TokenClient};

#[contractclient(name = "StandClient")]
pub trait Stand {
    fn checkpoint(member: Address, stake: i128);
}

#[contracttype]
enum Key {
    Token,
    Stand,
    Total,
    Stake(Address),
}

#[contract]
pub struct Orchard;

#[contractimpl]
impl Orchard {
    pub fn __constructor(env: Env, stake_token: Address, fruit_stand: Address) {
        env.storage().instance().set(&Key::Token, &stake_token);
        env.storage().instance().set(&Key::Stand, &fruit_stand);
    }

    pub fn plant(env: Env, member: Address, amount: i128) {
        member.require_auth();
        assert!(amount > 0, "the amount must be positive");
        token(&env).transfer(&member, env.current_contract_address(), &amount);
        settle(&env, &member);
        change_stake(&env, member, amount);
    }

    pub fn withdraw(env: Env, member: Address, amount: i128) {
        member.require_auth();
        assert!(amount > 0, "the amount must be positive");
        settle(&env, &member);
        change_stake(&env, member.clone(), -amount);
        token(&env).transfer(&env.current_contract_address(), &member, &amount);
    }

    pub fn bequeath(env: Env, member: Address, heir: Address, amount: i128) {
        member.require_auth();
        assert!(amount > 0, "the amount must be positive");
        settle(&env, &member);
        // The bug: the heir is not settled first, so the stake earns again all that it has earned.
        if cfg!(feature = "fixed") {
            settle(&env, &heir);
        }
        change_stake(&env, member, -amount);
        change_stake(&env, heir, amount);
    }

    pub fn stake_of(env: Env, member: Address) -> i128 {
        env.storage().persistent().get(&Key::Stake(member)).unwrap_or(0)
    }

    pub fn total_stake(env: Env) -> i128 {
        env.storage().instance().get(&Key::Total).unwrap_or(0)
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn settle(env: &Env, member: &Address) {
    let stand = StandClient::new(env, &env.storage().instance().get(&Key::Stand).unwrap());
    stand.checkpoint(member, &Orchard::stake_of(env.clone(), member.clone()));
}

fn change_stake(env: &Env, member: Address, change: i128) {
    let stake = Orchard::stake_of(env.clone(), member.clone()) + change;
    assert!(stake >= 0, "the stake is too small");
    env.storage().persistent().set(&Key::Stake(member), &stake);
    env.storage().instance().set(&Key::Total, &(Orchard::total_stake(env.clone()) + change));
}
