//! A SEP-41 token with any decimals, which can burn a fee out of each transfer and freeze a holder.
#![no_std]

use soroban_sdk::{
    Address, Env, MuxedAddress, String, Symbol, contract, contracterror, contractevent, contractimpl, contracttype,
    panic_with_error, symbol_short,
};

const WHOLE_BPS: u32 = 10_000;

const ADMIN: Symbol = symbol_short!("admin");
const NAME: Symbol = symbol_short!("name");
const DECIMALS: Symbol = symbol_short!("decimals");
const FEE_BPS: Symbol = symbol_short!("fee_bps");

/// The codes are those of a Stellar Asset Contract.
#[contracterror]
#[derive(Clone, Copy)]
pub enum TokenError {
    NegativeAmountError = 8,
    AllowanceError = 9,
    BalanceError = 10,
    BalanceDeauthorizedError = 11,
    OverflowError = 12,
}

#[contracttype]
enum Key {
    Balance(Address),
    Frozen(Address),
    Allowance(Address, Address),
}

#[contractevent(data_format = "single-value")]
struct Transfer {
    #[topic]
    from: Address,
    #[topic]
    to: Address,
    amount: i128,
}

#[contractevent(data_format = "single-value")]
struct Mint {
    #[topic]
    to: Address,
    amount: i128,
}

#[contractevent(data_format = "single-value")]
struct Burn {
    #[topic]
    from: Address,
    amount: i128,
}

#[contractevent(data_format = "vec")]
struct Approve {
    #[topic]
    from: Address,
    #[topic]
    spender: Address,
    amount: i128,
    expiration_ledger: u32,
}

fn require(env: &Env, holds: bool, error: TokenError) {
    if !holds {
        panic_with_error!(env, error);
    }
}

fn change_balance(env: &Env, holder: &Address, amount: i128, change: fn(i128, i128) -> Option<i128>) {
    require(env, amount >= 0, TokenError::NegativeAmountError);
    require(env, !Token::frozen(env.clone(), holder.clone()), TokenError::BalanceDeauthorizedError);
    let balance = change(Token::balance(env.clone(), holder.clone()), amount);
    let balance = balance.unwrap_or_else(|| panic_with_error!(env, TokenError::OverflowError));
    require(env, balance >= 0, TokenError::BalanceError);
    env.storage().persistent().set(&Key::Balance(holder.clone()), &balance);
}

fn spend_allowance(env: &Env, from: &Address, spender: &Address, amount: i128) {
    spender.require_auth();
    require(env, amount >= 0, TokenError::NegativeAmountError);
    let allowed = Token::allowance(env.clone(), from.clone(), spender.clone());
    require(env, amount <= allowed, TokenError::AllowanceError);
    let key = Key::Allowance(from.clone(), spender.clone());
    if let Some((_, last_ledger)) = env.storage().persistent().get::<_, (i128, u32)>(&key) {
        env.storage().persistent().set(&key, &(allowed - amount, last_ledger));
    }
}

fn send(env: &Env, from: Address, to: Address, amount: i128) {
    change_balance(env, &from, amount, i128::checked_sub);
    let whole = i128::from(WHOLE_BPS);
    let rate = i128::from(Token::fee_bps(env.clone()));
    // In two parts, so that no amount overflows.
    let fee = amount / whole * rate + amount % whole * rate / whole;
    change_balance(env, &to, amount - fee, i128::checked_add);
    Transfer { from: from.clone(), to, amount: amount - fee }.publish(env);
    if fee > 0 {
        Burn { from, amount: fee }.publish(env);
    }
}

fn destroy(env: &Env, from: Address, amount: i128) {
    change_balance(env, &from, amount, i128::checked_sub);
    Burn { from, amount }.publish(env);
}

#[contract]
pub struct Token;

#[contractimpl]
impl Token {
    pub fn __constructor(env: Env, admin: Address, name: String, decimals: u32, fee_bps: u32) {
        let storage = env.storage().instance();
        storage.set(&ADMIN, &admin);
        storage.set(&NAME, &name);
        storage.set(&DECIMALS, &decimals);
        storage.set(&FEE_BPS, &fee_bps);
    }

    pub fn name(env: Env) -> String {
        env.storage().instance().get(&NAME).unwrap()
    }

    pub fn symbol(env: Env) -> String {
        Self::name(env)
    }

    pub fn decimals(env: Env) -> u32 {
        env.storage().instance().get(&DECIMALS).unwrap()
    }

    pub fn fee_bps(env: Env) -> u32 {
        env.storage().instance().get(&FEE_BPS).unwrap()
    }

    pub fn admin(env: Env) -> Address {
        env.storage().instance().get(&ADMIN).unwrap()
    }

    pub fn balance(env: Env, id: Address) -> i128 {
        env.storage().persistent().get(&Key::Balance(id)).unwrap_or(0)
    }

    pub fn frozen(env: Env, id: Address) -> bool {
        env.storage().persistent().has(&Key::Frozen(id))
    }

    pub fn allowance(env: Env, from: Address, spender: Address) -> i128 {
        match env.storage().persistent().get::<_, (i128, u32)>(&Key::Allowance(from, spender)) {
            Some((amount, last_ledger)) if last_ledger >= env.ledger().sequence() => amount,
            _ => 0,
        }
    }

    pub fn approve(env: Env, from: Address, spender: Address, amount: i128, expiration_ledger: u32) {
        from.require_auth();
        require(&env, amount >= 0, TokenError::NegativeAmountError);
        require(&env, amount == 0 || expiration_ledger >= env.ledger().sequence(), TokenError::AllowanceError);
        env.storage().persistent().set(&Key::Allowance(from.clone(), spender.clone()), &(amount, expiration_ledger));
        Approve { from, spender, amount, expiration_ledger }.publish(&env);
    }

    pub fn transfer(env: Env, from: Address, to: MuxedAddress, amount: i128) {
        from.require_auth();
        send(&env, from, to.address(), amount);
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, amount: i128) {
        spend_allowance(&env, &from, &spender, amount);
        send(&env, from, to, amount);
    }

    pub fn burn(env: Env, from: Address, amount: i128) {
        from.require_auth();
        destroy(&env, from, amount);
    }

    pub fn burn_from(env: Env, spender: Address, from: Address, amount: i128) {
        spend_allowance(&env, &from, &spender, amount);
        destroy(&env, from, amount);
    }

    pub fn mint(env: Env, to: Address, amount: i128) {
        Self::admin(env.clone()).require_auth();
        change_balance(&env, &to, amount, i128::checked_add);
        Mint { to, amount }.publish(&env);
    }

    pub fn set_admin(env: Env, new_admin: Address) {
        Self::admin(env.clone()).require_auth();
        env.storage().instance().set(&ADMIN, &new_admin);
    }

    /// It needs no signature, since it stands for an issuer who is no part of the suite.
    pub fn set_frozen(env: Env, id: Address, frozen: bool) {
        let key = Key::Frozen(id);
        if frozen { env.storage().persistent().set(&key, &()) } else { env.storage().persistent().remove(&key) }
    }
}
