//! A liquidity bridge with flat arguments. Deadlines are this network's ledger numbers, in both directions.
#![no_std]
// A contract's entry point takes up to ten arguments, and these are flat by design.
#![allow(clippy::too_many_arguments)]
use soroban_sdk::{
    Address, Bytes, BytesN, Env, Symbol, Vec, contract, contracterror, contractevent, contractimpl, contracttype,
    panic_with_error, symbol_short, token::TokenClient, xdr::ToXdr,
};

const HOME: Symbol = symbol_short!("stellar");
/// About a week. Bounding deadlines is what lets the replay guards be temporary.
const HORIZON: u32 = 7 * 17_280;

#[contracttype]
pub struct Parcel {
    pub from: Address,
    pub tkn: Address,
    pub amt: i128,
    pub good_til: u32,
}

#[contracttype]
enum Key {
    Admin,
    Routes,
    Parcel(BytesN<32>),
    Out(BytesN<32>),
    In(BytesN<32>),
    Solver(Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Fault {
    BadAmt = 1,
    NoRoute = 2,
    NotHere = 3,
    Stale = 4,
    TooFar = 5,
    Dup = 6,
    NoParcel = 7,
    TooSoon = 8,
    Denied = 9,
}

#[contractevent]
pub struct Shipped {
    #[topic]
    pub dst: Symbol,
    pub id: BytesN<32>,
    pub from: Address,
    pub rcpt: BytesN<32>,
    pub tkn: Address,
    pub amt: i128,
    pub seq: u64,
    pub good_til: u32,
}

#[contractevent]
pub struct Landed {
    #[topic]
    pub src: Symbol,
    pub id: BytesN<32>,
    pub seq: u64,
    pub lp: Address,
}

#[contractevent]
pub struct Closed {
    pub id: BytesN<32>,
    pub paid: Address,
}

#[contract]
pub struct Ferry;

#[contractimpl]
impl Ferry {
    pub fn __constructor(e: Env, admin: Address) {
        e.storage().instance().set(&Key::Admin, &admin);
    }

    pub fn add_route(e: Env, chain: Symbol) {
        only_admin(&e);
        if chain == HOME {
            panic_with_error!(&e, Fault::NoRoute);
        }
        let mut routes = Self::routes(&e);
        if !routes.contains(&chain) {
            routes.push_back(chain);
            e.storage().instance().set(&Key::Routes, &routes);
        }
    }

    pub fn routes(e: &Env) -> Vec<Symbol> {
        e.storage().instance().get(&Key::Routes).unwrap_or(Vec::new(e))
    }

    pub fn ship(
        e: Env,
        from: Address,
        tkn: Address,
        amt: i128,
        dst: Symbol,
        rcpt: BytesN<32>,
        seq: u64,
        good_til: u32,
    ) {
        from.require_auth();
        check_terms(&e, &dst, amt, good_til);
        #[cfg(not(feature = "deposit_expired"))]
        if e.ledger().sequence() > good_til {
            panic_with_error!(&e, Fault::Stale);
        }
        let id =
            digest(&e, (HOME, dst.clone(), seq, from.clone(), rcpt.clone(), tkn.clone(), amt, good_til).to_xdr(&e));
        let seen = Key::Out(id.clone());
        #[cfg(not(feature = "deposit_replay"))]
        if e.storage().temporary().has(&seen) {
            panic_with_error!(&e, Fault::Dup);
        }
        e.storage().temporary().set(&seen, &());
        #[cfg(not(feature = "deposit_lapsed"))]
        keep_past(&e, &seen, good_til);

        let parcel = Parcel { from: from.clone(), tkn: tkn.clone(), amt, good_til };
        e.storage().persistent().set(&Key::Parcel(id.clone()), &parcel);
        TokenClient::new(&e, &tkn).transfer(&from, e.current_contract_address(), &amt);
        Shipped { dst, id, from, rcpt, tkn, amt, seq, good_til }.publish(&e);
    }

    pub fn land(
        e: Env,
        lp: Address,
        src: Symbol,
        dst: Symbol,
        seq: u64,
        rcpt: Address,
        tkn: Address,
        amt: i128,
        good_til: u32,
    ) {
        lp.require_auth();
        #[cfg(feature = "gated_role")]
        if !e.storage().persistent().has(&Key::Solver(lp.clone())) {
            panic_with_error!(&e, Fault::Denied);
        }
        check_terms(&e, &src, amt, good_til);
        #[cfg(not(feature = "fill_wrong_chain"))]
        if dst != HOME {
            panic_with_error!(&e, Fault::NotHere);
        }
        #[cfg(not(feature = "fill_expired"))]
        if e.ledger().sequence() > good_til {
            panic_with_error!(&e, Fault::Stale);
        }
        let id = digest(&e, (src.clone(), dst, seq, rcpt.clone(), tkn.clone(), amt, good_til).to_xdr(&e));
        let seen = Key::In(id.clone());
        #[cfg(not(feature = "fill_replay"))]
        if e.storage().temporary().has(&seen) {
            panic_with_error!(&e, Fault::Dup);
        }
        e.storage().temporary().set(&seen, &());
        #[cfg(not(feature = "fill_lapsed"))]
        keep_past(&e, &seen, good_til);

        TokenClient::new(&e, &tkn).transfer(&lp, &rcpt, &amt);
        Landed { src, id, seq, lp }.publish(&e);
    }

    /// Pays a parcel to whoever landed it on the far side.
    pub fn repay(e: Env, id: BytesN<32>, lp: Address) {
        only_admin(&e);
        let parcel = load(&e, &id);
        e.storage().persistent().remove(&Key::Parcel(id.clone()));
        pay_out(&e, id, &parcel, &lp);
    }

    /// Anyone may call it, since the funds can only go back to the shipper.
    pub fn recall(e: Env, id: BytesN<32>) {
        let parcel = load(&e, &id);
        #[cfg(not(feature = "early_refund"))]
        if e.ledger().sequence() <= parcel.good_til {
            panic_with_error!(&e, Fault::TooSoon);
        }
        #[cfg(not(feature = "refund_replay"))]
        e.storage().persistent().remove(&Key::Parcel(id.clone()));
        pay_out(&e, id, &parcel, &parcel.from);
    }
}

#[cfg(feature = "gated_role")]
#[contractimpl]
impl Ferry {
    pub fn grant_solver(e: Env, who: Address) {
        only_admin(&e);
        e.storage().persistent().set(&Key::Solver(who), &());
    }

    pub fn revoke_solver(e: Env, who: Address) {
        only_admin(&e);
        e.storage().persistent().remove(&Key::Solver(who));
    }
}

fn only_admin(e: &Env) {
    e.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
}

fn check_terms(e: &Env, peer: &Symbol, amt: i128, good_til: u32) {
    if amt <= 0 {
        panic_with_error!(e, Fault::BadAmt);
    }
    if !Ferry::routes(e).contains(peer) {
        panic_with_error!(e, Fault::NoRoute);
    }
    if good_til.saturating_sub(e.ledger().sequence()) > HORIZON {
        panic_with_error!(e, Fault::TooFar);
    }
}

fn digest(e: &Env, terms: Bytes) -> BytesN<32> {
    e.crypto().sha256(&terms).into()
}

/// The id covers the deadline, so once that has passed the deadline check refuses a replay.
fn keep_past(e: &Env, key: &Key, good_til: u32) {
    let ttl = good_til.saturating_sub(e.ledger().sequence()) + 1;
    e.storage().temporary().extend_ttl(key, ttl, ttl);
}

fn load(e: &Env, id: &BytesN<32>) -> Parcel {
    e.storage().persistent().get(&Key::Parcel(id.clone())).unwrap_or_else(|| panic_with_error!(e, Fault::NoParcel))
}

fn pay_out(e: &Env, id: BytesN<32>, parcel: &Parcel, to: &Address) {
    TokenClient::new(e, &parcel.tkn).transfer(&e.current_contract_address(), to, &parcel.amt);
    Closed { id, paid: to.clone() }.publish(e);
}
