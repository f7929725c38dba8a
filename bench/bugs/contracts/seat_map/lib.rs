//! A theatre's seats as SEP-50 tokens. Anyone may book a free seat, and then sell it or have an agent sell it.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractevent, contractimpl, contracttype};

const SEATS: u32 = 12;

#[contracttype]
enum Key {
    Booked,
    Holder(u32),
    Held(Address),
    Agent(u32),
}

#[contractevent(data_format = "single-value")]
struct Mint {
    #[topic]
    to: Address,
    token_id: u32,
}

#[contractevent(data_format = "single-value")]
struct Transfer {
    #[topic]
    from: Address,
    #[topic]
    to: Address,
    token_id: u32,
}

#[contractevent(data_format = "vec")]
struct Approve {
    #[topic]
    owner: Address,
    #[topic]
    token_id: u32,
    approved: Address,
    live_until_ledger: u32,
}

fn count(env: &Env, holder: &Address, change: i32) {
    let held = SeatMap::balance(env.clone(), holder.clone()).checked_add_signed(change).unwrap();
    env.storage().persistent().set(&Key::Held(holder.clone()), &held);
}

fn hand_over(env: &Env, from: Address, to: Address, token_id: u32) {
    assert!(SeatMap::owner_of(env.clone(), token_id) == from);
    count(env, &from, -1);
    count(env, &to, 1);
    env.storage().persistent().set(&Key::Holder(token_id), &to);
    Transfer { from, to, token_id }.publish(env);
}

#[contract]
pub struct SeatMap;

#[contractimpl]
impl SeatMap {
    pub fn book(env: Env, guest: Address) -> u32 {
        guest.require_auth();
        let token_id: u32 = env.storage().instance().get(&Key::Booked).unwrap_or(0);
        assert!(token_id < SEATS);
        env.storage().instance().set(&Key::Booked, &(token_id + 1));
        env.storage().persistent().set(&Key::Holder(token_id), &guest);
        count(&env, &guest, 1);
        Mint { to: guest, token_id }.publish(&env);
        token_id
    }

    pub fn transfer(env: Env, from: Address, to: Address, token_id: u32) {
        from.require_auth();
        // The bug: the seller's agent stays approved, and can take the seat back from its buyer.
        if cfg!(feature = "fixed") {
            env.storage().persistent().remove(&Key::Agent(token_id));
        }
        hand_over(&env, from, to, token_id);
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, token_id: u32) {
        spender.require_auth();
        assert!(Self::get_approved(env.clone(), token_id) == Some(spender));
        env.storage().persistent().remove(&Key::Agent(token_id));
        hand_over(&env, from, to, token_id);
    }

    pub fn approve(env: Env, owner: Address, approved: Address, token_id: u32, live_until_ledger: u32) {
        owner.require_auth();
        assert!(Self::owner_of(env.clone(), token_id) == owner);
        env.storage().persistent().set(&Key::Agent(token_id), &(approved.clone(), live_until_ledger));
        Approve { owner, token_id, approved, live_until_ledger }.publish(&env);
    }

    pub fn get_approved(env: Env, token_id: u32) -> Option<Address> {
        let (agent, until): (Address, u32) = env.storage().persistent().get(&Key::Agent(token_id))?;
        (env.ledger().sequence() <= until).then_some(agent)
    }

    pub fn owner_of(env: Env, token_id: u32) -> Address {
        env.storage().persistent().get(&Key::Holder(token_id)).unwrap()
    }

    pub fn balance(env: Env, owner: Address) -> u32 {
        env.storage().persistent().get(&Key::Held(owner)).unwrap_or(0)
    }
}
