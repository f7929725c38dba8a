//! Makes flash loans in each of the ways that lenders do, and sells credits at an oracle's price.
#![no_std]

use soroban_sdk::token::TokenClient;
use soroban_sdk::{Address, Env, IntoVal, Symbol, Val, Vec, contract, contracterror, contractimpl, contracttype, vec};

const TOKEN: u32 = 0;
const FEE_DIVISOR: i128 = 100;
const ONE: i128 = 10_000_000;

#[contracterror]
#[derive(Clone, Copy)]
pub enum LenderError {
    NotRepaid = 1,
    BadAmount = 2,
}

#[contracttype]
enum Asset {
    Stellar(Address),
}

#[contracttype]
struct PriceData {
    price: i128,
    timestamp: u64,
}

type Outcome = Result<(), LenderError>;

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&TOKEN).unwrap())
}

fn held(env: &Env) -> i128 {
    token(env).balance(&env.current_contract_address())
}

/// Gives how much more it holds after the callback than before the loan.
fn lend(env: &Env, receiver: &Address, amount: i128, callback: &str, args: Vec<Val>) -> i128 {
    let before = held(env);
    token(env).transfer(&env.current_contract_address(), receiver, &amount);
    env.invoke_contract::<Val>(receiver, &Symbol::new(env, callback), args);
    held(env) - before
}

fn lend_on_terms(env: &Env, receiver: &Address, amount: i128) -> i128 {
    lend(env, receiver, amount, "on_loan", (amount / FEE_DIVISOR, token(env).address, amount).into_val(env))
}

fn add_to_record(env: &Env, holder: &Address, amount: i128) {
    let record: i128 = env.storage().persistent().get(holder).unwrap_or(0);
    if amount != 0 {
        env.storage().persistent().set(holder, &(record + amount));
    }
}

#[contract]
pub struct Lender;

#[contractimpl]
impl Lender {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&TOKEN, &token);
    }

    pub fn exact(env: Env, receiver: Address, amount: i128) -> Outcome {
        (lend_on_terms(&env, &receiver, amount) == amount / FEE_DIVISOR).then_some(()).ok_or(LenderError::NotRepaid)
    }

    /// Its callback is told nothing.
    pub fn silent(env: Env, receiver: Address, amount: i128) -> Outcome {
        let gain = lend(&env, &receiver, amount, "on_silent_loan", vec![&env]);
        (gain >= amount / FEE_DIVISOR).then_some(()).ok_or(LenderError::NotRepaid)
    }

    pub fn by_allowance(env: Env, receiver: Address, amount: i128) {
        lend_on_terms(&env, &receiver, amount);
        let itself = env.current_contract_address();
        token(&env).transfer_from(&itself, &receiver, &itself, &(amount + amount / FEE_DIVISOR));
    }

    pub fn by_transfer(env: Env, receiver: Address, amount: i128) {
        lend_on_terms(&env, &receiver, amount);
        token(&env).transfer(&receiver, env.current_contract_address(), &(amount + amount / FEE_DIVISOR));
    }

    pub fn as_debt(env: Env, from: Address, receiver: Address, amount: i128) {
        from.require_auth();
        lend_on_terms(&env, &receiver, amount);
        add_to_record(&env, &from, -amount);
    }

    /// It counts what is left of its own surplus as repayment.
    pub fn down_to(env: Env, receiver: Address, amount: i128) -> Outcome {
        lend_on_terms(&env, &receiver, amount);
        (held(&env) >= 1_000 * ONE).then_some(()).ok_or(LenderError::NotRepaid)
    }

    /// The flaw: it never looks.
    pub fn trusting(env: Env, receiver: Address, amount: i128) {
        lend_on_terms(&env, &receiver, amount);
    }

    /// Passes a payment on, which costs the contract nothing.
    pub fn forward(env: Env, from: Address, to: Address, amount: i128) {
        from.require_auth();
        token(&env).transfer(&from, &to, &amount);
    }

    pub fn buy(env: Env, from: Address, oracle: Address, amount: i128) -> Outcome {
        from.require_auth();
        if amount <= 0 {
            return Err(LenderError::BadAmount);
        }
        let asset = Asset::Stellar(token(&env).address);
        let quote: PriceData = env.invoke_contract(&oracle, &Symbol::new(&env, "lastprice"), (asset,).into_val(&env));
        token(&env).transfer(&from, env.current_contract_address(), &amount);
        add_to_record(&env, &from, amount * quote.price / ONE / ONE);
        Ok(())
    }
}
