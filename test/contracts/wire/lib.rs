//! A bridge that talks to other chains by messages. `fill` checks no destination, and `relay` no deadline.
#![no_std]
use soroban_sdk::{
    Address, Bytes, Env, String, contract, contracterror, contractevent, contractimpl, contracttype, token::TokenClient,
};

#[contracterror]
#[derive(Copy, Clone)]
pub enum Error {
    Foreign = 1,
    Repeated = 2,
    Unknown = 3,
    Malformed = 4,
}

#[contracttype]
#[derive(Clone)]
pub struct Order {
    pub id: u128,
    pub src_nid: String,
    pub dst_nid: String,
    pub creator: Address,
    pub recipient: Address,
    pub token: Address,
    pub amount: i128,
}

#[contracttype]
enum Key {
    Count,
    Order(u128),
    Filled(String, u128),
    Heard(String, u128),
    Relayed(u64),
}

#[contractevent]
struct Opened {
    order: Order,
}

#[contractevent]
struct Message {
    nid: String,
    id: u128,
}

const NID: &str = "stellar";
const CHAIN: u64 = 1500;

fn require(holds: bool, error: Error) -> Result<(), Error> {
    holds.then_some(()).ok_or(error)
}

fn once(env: &Env, key: &Key) -> Result<(), Error> {
    require(!env.storage().persistent().has(key), Error::Repeated)?;
    env.storage().persistent().set(key, &true);
    Ok(())
}

/// The low bytes of one word in Solidity's ABI encoding.
fn word(bytes: &Bytes, index: u32) -> u64 {
    let mut low = [0; 8];
    bytes.slice(32 * index + 24..32 * index + 32).copy_into_slice(&mut low);
    u64::from_be_bytes(low)
}

#[contract]
pub struct Wire;

#[contractimpl]
impl Wire {
    /// Its own count takes the place of the caller's id.
    pub fn swap(env: Env, order: Order) -> Result<(), Error> {
        order.creator.require_auth();
        require(order.src_nid == String::from_str(&env, NID), Error::Foreign)?;
        let id = env.storage().instance().get(&Key::Count).unwrap_or(0u128) + 1;
        env.storage().instance().set(&Key::Count, &id);
        let order = Order { id, ..order };
        TokenClient::new(&env, &order.token).transfer(&order.creator, env.current_contract_address(), &order.amount);
        env.storage().persistent().set(&Key::Order(id), &order);
        Opened { order }.publish(&env);
        Ok(())
    }

    pub fn fill(env: Env, order: Order, solver: Address) -> Result<(), Error> {
        solver.require_auth();
        once(&env, &Key::Filled(order.src_nid, order.id))?;
        TokenClient::new(&env, &order.token).transfer(&solver, &order.recipient, &order.amount);
        Ok(())
    }

    /// It only asks the other chain, as often as its creator likes.
    pub fn cancel(env: Env, id: u128) -> Result<(), Error> {
        let order: Order = env.storage().persistent().get(&Key::Order(id)).ok_or(Error::Unknown)?;
        order.creator.require_auth();
        Message { nid: order.dst_nid, id }.publish(&env);
        Ok(())
    }

    pub fn recv_message(env: Env, src_nid: String, nonce: u128, sender: Address, _payload: Bytes) -> Result<(), Error> {
        sender.require_auth();
        once(&env, &Key::Heard(src_nid, nonce))
    }

    /// The payload is a nonce, a destination, an amount and a deadline.
    pub fn relay(env: Env, solver: Address, token: Address, recipient: Address, payload: Bytes) -> Result<(), Error> {
        solver.require_auth();
        require(payload.len() == 4 * 32, Error::Malformed)?;
        require(word(&payload, 1) == CHAIN, Error::Foreign)?;
        once(&env, &Key::Relayed(word(&payload, 0)))?;
        TokenClient::new(&env, &token).transfer(&solver, &recipient, &word(&payload, 2).into());
        Ok(())
    }
}
