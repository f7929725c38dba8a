//! A SEP-50 token that is sound but for the one flaw that its constructor names.
#![no_std]

use soroban_sdk::{Address, Env, IntoVal, Symbol, TryFromVal, Val, contract, contractimpl, contracttype};

#[contracttype]
enum Key {
    Admin,
    Flaw,
    Supply,
    Count(Address),
    Owner(u32),
    Approved(u32),
    Operator(Address, Address),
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
    env.events().publish(topics, data);
}

fn count(env: &Env, key: impl Fn() -> Key, change: i32) {
    set(env, key(), get(env, key()).unwrap_or(0_u32).checked_add_signed(change).unwrap());
}

fn take(env: &Env, from: &Address, token_id: u32) {
    assert!(Collectible::owner_of(env.clone(), token_id) == *from || has_flaw(env, "anyones"));
    if !has_flaw(env, "uncleared") {
        env.storage().persistent().remove(&Key::Approved(token_id));
    }
    count(env, || Key::Count(from.clone()), if has_flaw(env, "uncounted") { 0 } else { -1 });
}

fn give(env: &Env, to: &Address, token_id: u32) {
    set(env, Key::Owner(token_id), to);
    count(env, || Key::Count(to.clone()), 1);
}

#[contract]
pub struct Collectible;

#[contractimpl]
impl Collectible {
    pub fn __constructor(env: Env, admin: Address, flaw: Symbol) {
        set(&env, Key::Admin, admin);
        set(&env, Key::Flaw, flaw);
    }

    pub fn mint(env: Env, to: Address, token_id: u32) {
        get::<Address>(&env, Key::Admin).unwrap().require_auth();
        assert!(get::<Address>(&env, Key::Owner(token_id)).is_none() || has_flaw(&env, "reminted"));
        announce(&env, "mint", &[&to], token_id);
        give(&env, &to, token_id);
        count(&env, || Key::Supply, 1);
    }

    pub fn burn(env: Env, from: Address, token_id: u32) {
        from.require_auth();
        take(&env, &from, token_id);
        env.storage().persistent().remove(&Key::Owner(token_id));
        count(&env, || Key::Supply, if has_flaw(&env, "supply") { 0 } else { -1 });
    }

    pub fn transfer(env: Env, from: Address, to: Address, token_id: u32) {
        if !has_flaw(&env, "unsigned") {
            from.require_auth();
        }
        take(&env, &from, token_id);
        give(&env, &to, token_id);
        announce(&env, "transfer", &[&from, &to], token_id + u32::from(has_flaw(&env, "wrong_id")));
        if has_flaw(&env, "kept") {
            set(&env, Key::Owner(token_id), from);
        }
    }

    pub fn approve(env: Env, approver: Address, approved: Address, token_id: u32, live_until_ledger: u32) {
        approver.require_auth();
        assert!(Self::owner_of(env.clone(), token_id) == approver || has_flaw(&env, "approver"));
        announce(&env, "approve", &[&approver, &approved], (token_id, live_until_ledger));
        set(&env, Key::Approved(token_id), (approved, live_until_ledger));
    }

    pub fn approve_for_all(env: Env, owner: Address, operator: Address, live_until_ledger: u32) {
        if !has_flaw(&env, "appointed") {
            owner.require_auth();
        }
        assert!(live_until_ledger > 0 || !has_flaw(&env, "irrevocable"));
        announce(&env, "approve_for_all", &[&owner], (operator.clone(), live_until_ledger));
        if live_until_ledger > 0 || !has_flaw(&env, "unrevoked") {
            set(&env, Key::Operator(owner, operator), live_until_ledger);
        }
    }

    pub fn is_approved_for_all(env: Env, owner: Address, operator: Address) -> bool {
        get(&env, Key::Operator(owner, operator)).is_some_and(|until: u32| env.ledger().sequence() <= until)
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, token_id: u32) {
        spender.require_auth();
        let is_operator = Self::is_approved_for_all(env.clone(), from.clone(), spender.clone());
        let is_approved = Self::get_approved(env.clone(), token_id) == Some(spender);
        assert!(is_operator || is_approved || has_flaw(&env, "unapproved"));
        announce(&env, "transfer", &[&from, &to], token_id);
        take(&env, &from, token_id);
        give(&env, &to, token_id);
    }

    pub fn get_approved(env: Env, token_id: u32) -> Option<Address> {
        let (approved, until): (Address, u32) = get(&env, Key::Approved(token_id))?;
        (env.ledger().sequence() <= until).then_some(approved)
    }

    pub fn owner_of(env: Env, token_id: u32) -> Address {
        get(&env, Key::Owner(token_id)).unwrap()
    }

    pub fn balance(env: Env, owner: Address) -> u32 {
        get(&env, Key::Count(owner)).unwrap_or(0)
    }

    pub fn total_supply(env: Env) -> u32 {
        get(&env, Key::Supply).unwrap_or(0)
    }
}
