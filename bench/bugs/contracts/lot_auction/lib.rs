//! Auctions one physical lot. The price reaches the seller once the buyer has received the lot and kept it.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

#[contracttype]
enum K {
    Seller,
    Coin,
    Phase,
    Lead,
    Proceeds,
    Refund(Address),
}

#[contracttype]
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Draft = 0,
    Bidding = 1,
    Won = 2,
    Shipped = 3,
    Received = 4,
    Kept = 5,
    Archived = 6,
}

#[contract]
pub struct LotAuction;

#[contractimpl]
impl LotAuction {
    pub fn init(env: Env, seller: Address, coin: Address) {
        // The bug: the guard rests on the phase, which `archive` removes.
        let guard = if cfg!(feature = "fixed") { K::Seller } else { K::Phase };
        assert!(!env.storage().instance().has(&guard), "already set up");
        seller.require_auth();
        env.storage().instance().set(&K::Seller, &seller);
        env.storage().instance().set(&K::Coin, &coin);
        env.storage().instance().set(&K::Phase, &Phase::Draft);
    }

    pub fn open(env: Env) {
        step(&env, Self::seller(env.clone()), Phase::Draft, Phase::Bidding);
    }

    pub fn bid(env: Env, bidder: Address, price: i128) {
        step(&env, bidder.clone(), Phase::Bidding, Phase::Bidding);
        assert!(price > Self::lead(env.clone()).map_or(0, |(_, best)| best), "bid too low");
        release_lead(&env);
        coin(&env).transfer(&bidder, env.current_contract_address(), &price);
        env.storage().instance().set(&K::Lead, &(bidder, price));
    }

    pub fn hammer(env: Env, accept: bool) {
        let sold = accept && Self::lead(env.clone()).is_some();
        step(&env, Self::seller(env.clone()), Phase::Bidding, if sold { Phase::Won } else { Phase::Draft });
    }

    pub fn ship(env: Env) {
        step(&env, Self::seller(env.clone()), Phase::Won, Phase::Shipped);
    }

    pub fn receive(env: Env, intact: bool) {
        let (buyer, _) = Self::lead(env.clone()).expect("no buyer");
        step(&env, buyer, Phase::Shipped, if intact { Phase::Received } else { Phase::Draft });
    }

    pub fn appraise(env: Env, keep: bool) {
        let (buyer, price) = Self::lead(env.clone()).expect("no buyer");
        step(&env, buyer, Phase::Received, if keep { Phase::Kept } else { Phase::Draft });
        if keep {
            env.storage().instance().remove(&K::Lead);
            env.storage().instance().set(&K::Proceeds, &price);
        }
    }

    /// Frees the storage of a finished sale.
    pub fn archive(env: Env) {
        step(&env, Self::seller(env.clone()), Phase::Kept, Phase::Archived);
        env.storage().instance().remove(&K::Phase);
    }

    /// Pays out losing bids, and to the seller the proceeds too.
    pub fn collect(env: Env, who: Address) -> i128 {
        who.require_auth();
        let mut due = Self::refundable(env.clone(), who.clone());
        env.storage().persistent().remove(&K::Refund(who.clone()));
        if who == Self::seller(env.clone()) {
            due += env.storage().instance().get(&K::Proceeds).unwrap_or(0i128);
            env.storage().instance().remove(&K::Proceeds);
        }
        coin(&env).transfer(&env.current_contract_address(), &who, &due);
        due
    }

    pub fn seller(env: Env) -> Address {
        env.storage().instance().get(&K::Seller).expect("not set up")
    }

    pub fn phase(env: Env) -> Phase {
        env.storage().instance().get(&K::Phase).unwrap_or(Phase::Archived)
    }

    pub fn lead(env: Env) -> Option<(Address, i128)> {
        env.storage().instance().get(&K::Lead)
    }

    pub fn refundable(env: Env, who: Address) -> i128 {
        env.storage().persistent().get(&K::Refund(who)).unwrap_or(0)
    }
}

fn coin(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&K::Coin).expect("not set up"))
}

fn step(env: &Env, signer: Address, from: Phase, to: Phase) {
    signer.require_auth();
    assert!(LotAuction::phase(env.clone()) == from, "wrong phase");
    env.storage().instance().set(&K::Phase, &to);
    if to == Phase::Draft {
        release_lead(env);
    }
}

fn release_lead(env: &Env) {
    if let Some((bidder, price)) = LotAuction::lead(env.clone()) {
        let due = LotAuction::refundable(env.clone(), bidder.clone()) + price;
        env.storage().persistent().set(&K::Refund(bidder), &due);
        env.storage().instance().remove(&K::Lead);
    }
}
