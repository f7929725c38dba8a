//! An escrow with three refunds, which differ in who must wait for the deadline.
#![no_std]
use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

#[contracttype]
pub struct Order {
    pub sender: Address,
    pub recipient: Address,
    pub token: Address,
    pub amount: i128,
    pub deadline: u64,
}

#[contract]
pub struct Holdback;

fn give_back(env: &Env, caller: &Address, id: u64, need_not_wait: impl Fn(&Order) -> bool) {
    caller.require_auth();
    let order: Order = env.storage().persistent().get(&id).unwrap();
    assert!(need_not_wait(&order) || env.ledger().timestamp() > order.deadline);
    env.storage().persistent().remove(&id);
    TokenClient::new(env, &order.token).transfer(&env.current_contract_address(), &order.sender, &order.amount);
}

#[contractimpl]
impl Holdback {
    pub fn deposit(env: Env, id: u64, order: Order) {
        order.sender.require_auth();
        assert!(!env.storage().persistent().has(&id) && env.ledger().timestamp() <= order.deadline);
        TokenClient::new(&env, &order.token).transfer(&order.sender, env.current_contract_address(), &order.amount);
        env.storage().persistent().set(&id, &order);
    }

    pub fn refund(env: Env, caller: Address, id: u64) {
        give_back(&env, &caller, id, |_| false);
    }

    pub fn cancel(env: Env, caller: Address, id: u64) {
        give_back(&env, &caller, id, |order| caller == order.recipient);
    }

    /// It has its comparison the wrong way round.
    pub fn reclaim(env: Env, caller: Address, id: u64) {
        give_back(&env, &caller, id, |order| caller != order.sender);
    }
}
