//! A game's currency, with the SEP-41 interface. Allowances live in temporary storage.
#![no_std]

use soroban_sdk::{Address, Env, String, contract, contractimpl, contracttype};

#[contracttype]
enum DataKey {
    Admin,
    Supply,
    Balance(Address),
    Allowance(Address, Address),
}

#[contract]
pub struct GameToken;

#[contractimpl]
impl GameToken {
    pub fn __constructor(e: Env, admin: Address) {
        e.storage().instance().set(&DataKey::Admin, &admin);
    }

    pub fn mint(e: Env, to: Address, amount: i128) {
        e.storage().instance().get::<_, Address>(&DataKey::Admin).unwrap().require_auth();
        assert!(amount >= 0, "negative amount");
        adjust_supply(&e, amount);
        receive_balance(&e, to, amount);
    }

    pub fn approve(e: Env, from: Address, spender: Address, amount: i128, expiration_ledger: u32) {
        from.require_auth();
        assert!(amount >= 0, "negative amount");
        let key = DataKey::Allowance(from, spender);
        e.storage().temporary().set(&key, &(amount, expiration_ledger));
        if amount > 0 {
            let live_for = expiration_ledger.checked_sub(e.ledger().sequence()).expect("already expired");
            assert!(live_for <= e.storage().max_ttl(), "expires too late");
            e.storage().temporary().extend_ttl(&key, live_for, live_for);
        }
    }

    pub fn transfer(e: Env, from: Address, to: Address, amount: i128) {
        from.require_auth();
        spend_balance(&e, from, amount);
        receive_balance(&e, to, amount);
    }

    pub fn transfer_from(e: Env, spender: Address, from: Address, to: Address, amount: i128) {
        spend_allowance(&e, spender, from, amount);
        receive_balance(&e, to, amount);
    }

    pub fn burn(e: Env, from: Address, amount: i128) {
        from.require_auth();
        spend_balance(&e, from, amount);
        adjust_supply(&e, -amount);
    }

    pub fn burn_from(e: Env, spender: Address, from: Address, amount: i128) {
        spend_allowance(&e, spender, from, amount);
        adjust_supply(&e, -amount);
    }

    pub fn allowance(e: Env, from: Address, spender: Address) -> i128 {
        read_allowance(&e, &DataKey::Allowance(from, spender)).0
    }

    pub fn balance(e: Env, id: Address) -> i128 {
        e.storage().persistent().get(&DataKey::Balance(id)).unwrap_or(0)
    }

    pub fn total_supply(e: Env) -> i128 {
        e.storage().instance().get(&DataKey::Supply).unwrap_or(0)
    }

    pub fn decimals() -> u32 {
        2
    }

    pub fn name(e: Env) -> String {
        String::from_str(&e, "Dungeon Gold")
    }

    pub fn symbol(e: Env) -> String {
        String::from_str(&e, "GOLD")
    }
}

fn adjust_supply(e: &Env, change: i128) {
    let supply = GameToken::total_supply(e.clone()).checked_add(change).expect("supply overflow");
    e.storage().instance().set(&DataKey::Supply, &supply);
}

fn read_allowance(e: &Env, key: &DataKey) -> (i128, u32) {
    let (amount, expiration_ledger) = e.storage().temporary().get(key).unwrap_or((0, 0));
    // The bug: expiry is left to the entry's TTL, which is never less than a day and which anyone can extend.
    if cfg!(feature = "fixed") && expiration_ledger < e.ledger().sequence() {
        return (0, expiration_ledger);
    }
    (amount, expiration_ledger)
}

fn receive_balance(e: &Env, to: Address, amount: i128) {
    e.storage().persistent().set(&DataKey::Balance(to.clone()), &(GameToken::balance(e.clone(), to) + amount));
}

fn spend_balance(e: &Env, from: Address, amount: i128) {
    assert!(amount >= 0, "negative amount");
    assert!(amount <= GameToken::balance(e.clone(), from.clone()), "insufficient balance");
    receive_balance(e, from, -amount);
}

fn spend_allowance(e: &Env, spender: Address, from: Address, amount: i128) {
    spender.require_auth();
    let key = DataKey::Allowance(from.clone(), spender);
    let (allowed, expiration_ledger) = read_allowance(e, &key);
    assert!(amount <= allowed, "insufficient allowance");
    spend_balance(e, from, amount);
    e.storage().temporary().set(&key, &(allowed - amount, expiration_ledger));
}
