//! Shares out its takings among the orchard's members, by their stakes.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractclient, contractimpl, contracttype, token::TokenClient};

const SCALE: i128 = 1_000_000_000_000;

#[contractclient(name = "OrchardClient")]
pub trait Orchard {
    fn stake_of(member: Address) -> i128;
    fn total_stake() -> i128;
}

#[contracttype]
enum Key {
    Token,
    Orchard,
    PerStake,
    Account(Address),
}

#[contracttype]
#[derive(Default)]
struct Account {
    index: i128,
    owed: i128,
}

#[contract]
pub struct FruitStand;

#[contractimpl]
impl FruitStand {
    pub fn __constructor(env: Env, dividend_token: Address, orchard: Address) {
        env.storage().instance().set(&Key::Token, &dividend_token);
        env.storage().instance().set(&Key::Orchard, &orchard);
    }

    pub fn share_out(env: Env, from: Address, amount: i128) {
        from.require_auth();
        let total = orchard(&env).total_stake();
        assert!(amount > 0 && total > 0, "there is nothing to share, or nobody to share it");
        token(&env).transfer(&from, env.current_contract_address(), &amount);
        env.storage().instance().set(&Key::PerStake, &(per_stake(&env) + amount * SCALE / total));
    }

    /// The orchard calls it before a stake changes.
    pub fn checkpoint(env: Env, member: Address, stake: i128) {
        orchard(&env).address.require_auth();
        env.storage().persistent().set(&Key::Account(member.clone()), &settled(&env, &member, stake));
    }

    pub fn collect(env: Env, member: Address) {
        member.require_auth();
        let Account { index, owed } = settled(&env, &member, orchard(&env).stake_of(&member));
        env.storage().persistent().set(&Key::Account(member.clone()), &Account { index, owed: 0 });
        token(&env).transfer(&env.current_contract_address(), &member, &owed);
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn orchard(env: &Env) -> OrchardClient<'_> {
    OrchardClient::new(env, &env.storage().instance().get(&Key::Orchard).unwrap())
}

fn per_stake(env: &Env) -> i128 {
    env.storage().instance().get(&Key::PerStake).unwrap_or(0)
}

fn settled(env: &Env, member: &Address, stake: i128) -> Account {
    let account: Account = env.storage().persistent().get(&Key::Account(member.clone())).unwrap_or_default();
    let index = per_stake(env);
    Account { index, owed: account.owed + stake * (index - account.index) / SCALE }
}
