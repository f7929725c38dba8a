//! The part of a SEP-40 price feed that the vault uses.

use soroban_sdk::{contractclient, contracttype, Address, Env, Symbol};

#[contracttype]
pub enum Asset {
    Stellar(Address),
    Other(Symbol),
}

#[contracttype]
pub struct PriceData {
    pub price: i128,
    pub timestamp: u64,
}

/// In seconds.
const OLDEST_PRICE: u64 = 86_400;

impl PriceData {
    /// A stale price counts as none.
    pub fn if_fresh(&self, env: &Env) -> i128 {
        if env.ledger().timestamp().saturating_sub(self.timestamp) <= OLDEST_PRICE {
            self.price
        } else {
            0
        }
    }
}

#[contractclient(name = "FeedClient")]
pub trait Feed {
    fn decimals(env: Env) -> u32;
    fn lastprice(env: Env, asset: Asset) -> Option<PriceData>;
}
