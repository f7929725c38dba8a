//! A SEP-41 token that is sound but for the one flaw that its constructor names.
#![no_std]

use soroban_sdk::{Address, Env, IntoVal, MuxedAddress, Symbol, TryFromVal, Val, contract, contractimpl, contracttype};

#[contracttype]
enum Key {
    Admin,
    Flaw,
    Supply,
    Balance(Address),
    Allowance(Address, Address),
}

#[contracttype]
struct Sent {
    amount: i128,
    to_muxed_id: Option<u64>,
}

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: Key) -> Option<T> {
    env.storage().persistent().get(&key)
}

fn set(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    env.storage().persistent().set(&key, &value);
}

fn has_flaw(env: &Env, name: &str) -> bool {
    get(env, Key::Flaw) == Some(Symbol::new(env, name))
}

#[allow(deprecated)]
fn announce(env: &Env, name: &str, parties: &[&Address], data: impl IntoVal<Env, Val>) {
    let mut topics = soroban_sdk::vec![env, Symbol::new(env, name).to_val()];
    topics.extend(parties.iter().map(|party| party.to_val()));
    if !has_flaw(env, "silent") && (name != "burn" || !has_flaw(env, "quiet_burn")) {
        env.events().publish(topics, data);
    }
}

fn add(env: &Env, key: impl Fn() -> Key, amount: i128) {
    let total = get(env, key()).unwrap_or(0_i128) + amount;
    assert!(total >= 0 || has_flaw(env, "overdraft"));
    set(env, key(), total);
}

fn send(env: &Env, from: Address, to: Address, amount: i128) {
    assert!(amount >= 0 || has_flaw(env, "negative"));
    if from != to || !has_flaw(env, "self") {
        add(env, || Key::Balance(from.clone()), -amount);
    }
    add(env, || Key::Balance(to.clone()), if has_flaw(env, "fee") { amount / 2 } else { amount });
}

#[contract]
pub struct Coin;

#[contractimpl]
impl Coin {
    pub fn __constructor(env: Env, admin: Address, flaw: Symbol) {
        set(&env, Key::Admin, admin);
        set(&env, Key::Flaw, flaw);
    }

    pub fn mint(env: Env, to: Address, amount: i128) {
        if !has_flaw(&env, "mint") {
            get::<Address>(&env, Key::Admin).unwrap().require_auth();
        }
        assert!(amount >= 0);
        add(&env, || Key::Balance(to.clone()), amount);
        add(&env, || Key::Supply, amount);
        if has_flaw(&env, "old_mint") {
            announce(&env, "mint", &[&get(&env, Key::Admin).unwrap(), &to], amount);
        } else if !has_flaw(&env, "quiet_mint") {
            announce(&env, "mint", &[&to], amount);
        }
    }

    pub fn burn(env: Env, from: Address, amount: i128) {
        from.require_auth();
        assert!(amount >= 0);
        add(&env, || Key::Balance(from.clone()), -amount);
        add(&env, || Key::Supply, if has_flaw(&env, "supply") { 0 } else { -amount });
        announce(&env, "burn", &[&from], amount);
    }

    pub fn transfer(env: Env, from: Address, to: MuxedAddress, amount: i128) {
        if !has_flaw(&env, "unsigned") {
            from.require_auth();
        }
        if has_flaw(&env, "muxed") && to.id().is_some() {
            add(&env, || Key::Balance(to.address()), amount);
        }
        let to_muxed_id = to.id().filter(|_| !has_flaw(&env, "no_id"));
        announce(&env, "transfer", &[&from, &to.address()], Sent { amount, to_muxed_id });
        send(&env, from, to.address(), amount);
    }

    pub fn approve(env: Env, from: Address, spender: Address, amount: i128, live_until_ledger: u32) {
        from.require_auth();
        assert!(amount >= 0);
        announce(&env, "approve", &[&from, &spender], (amount, live_until_ledger));
        set(&env, Key::Allowance(from, spender), (amount, live_until_ledger));
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, amount: i128) {
        spender.require_auth();
        let key = || Key::Allowance(from.clone(), spender.clone());
        let (stored, until) = get(&env, key()).unwrap_or((0_i128, 0_u32));
        let allowed = Self::allowance(env.clone(), from.clone(), spender.clone());
        let ignores_end = has_flaw(&env, "spent_late") || (has_flaw(&env, "spent_whole") && amount == stored);
        assert!(amount <= if ignores_end { stored } else { allowed } || has_flaw(&env, "unallowed"));
        let until = if has_flaw(&env, "prolonged") { until + 100 } else { until };
        announce(&env, "transfer", &[if has_flaw(&env, "wrong_party") { &spender } else { &from }, &to], amount);
        set(&env, key(), (if has_flaw(&env, "unspent") { stored } else { stored - amount }, until));
        send(&env, from, to, amount);
    }

    pub fn allowance(env: Env, from: Address, spender: Address) -> i128 {
        let (amount, until) = get(&env, Key::Allowance(from, spender)).unwrap_or((0_i128, 0_u32));
        let is_over = env.ledger().sequence() + u32::from(has_flaw(&env, "early")) > until;
        if is_over && !has_flaw(&env, "endless") { 0 } else { amount }
    }

    pub fn balance(env: Env, id: Address) -> i128 {
        get(&env, Key::Balance(id)).unwrap_or(0)
    }

    pub fn in_circulation(env: Env) -> i128 {
        get(&env, Key::Supply).unwrap_or(0)
    }
}
