//! Invoices that are paid in instalments, or in one payment at a discount. The seller collects a settled one.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

const MIN_FACE: i128 = 1_000_000;
const MAX_FACE: i128 = 1_000_000_000_000_000_000;
const DISCOUNT_BPS: i128 = 175;

#[contracttype]
enum Record {
    Currency,
    Next,
    Invoice(u64),
}

#[contracttype]
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Open = 0,
    Paid = 1,
    Discounted = 2,
    Collected = 3,
}

#[contracttype]
pub struct Invoice {
    pub seller: Address,
    pub face: i128,
    pub paid: i128,
    pub state: State,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum BookError {
    OutOfRange = 10,
    NotFound = 11,
    NotOpen = 12,
    NotSettled = 13,
}

#[contract]
pub struct InvoiceBook;

#[contractimpl]
impl InvoiceBook {
    pub fn __constructor(env: Env, currency: Address) {
        env.storage().instance().set(&Record::Currency, &currency);
    }

    pub fn raise(env: Env, seller: Address, face: i128) -> Result<u64, BookError> {
        seller.require_auth();
        if !(MIN_FACE..=MAX_FACE).contains(&face) {
            return Err(BookError::OutOfRange);
        }
        let number = Self::next_number(env.clone());
        env.storage()
            .persistent()
            .set(&Record::Invoice(number), &Invoice { seller, face, paid: 0, state: State::Open });
        env.storage().instance().set(&Record::Next, &(number + 1));
        Ok(number)
    }

    pub fn pay(env: Env, payer: Address, number: u64, amount: i128) -> Result<(), BookError> {
        payer.require_auth();
        let mut invoice = Self::invoice(env.clone(), number).ok_or(BookError::NotFound)?;
        if invoice.state != State::Open {
            return Err(BookError::NotOpen);
        }
        if amount <= 0 || amount > invoice.face - invoice.paid {
            return Err(BookError::OutOfRange);
        }
        if invoice.paid == 0 && amount == invoice.face - invoice.face * DISCOUNT_BPS / 10_000 {
            invoice.state = State::Discounted;
        } else if invoice.paid + amount == invoice.face {
            invoice.state = State::Paid;
        }
        invoice.paid += amount;
        currency(&env).transfer(&payer, env.current_contract_address(), &amount);
        env.storage().persistent().set(&Record::Invoice(number), &invoice);
        Ok(())
    }

    pub fn collect(env: Env, number: u64) -> Result<i128, BookError> {
        let mut invoice = Self::invoice(env.clone(), number).ok_or(BookError::NotFound)?;
        invoice.seller.require_auth();
        if !matches!(invoice.state, State::Paid | State::Discounted) {
            return Err(BookError::NotSettled);
        }
        // The bug: a discounted invoice is never marked as collected, so it can be collected again.
        if cfg!(feature = "fixed") || invoice.state == State::Paid {
            invoice.state = State::Collected;
        }
        env.storage().persistent().set(&Record::Invoice(number), &invoice);
        currency(&env).transfer(&env.current_contract_address(), &invoice.seller, &invoice.paid);
        Ok(invoice.paid)
    }

    pub fn invoice(env: Env, number: u64) -> Option<Invoice> {
        env.storage().persistent().get(&Record::Invoice(number))
    }

    pub fn next_number(env: Env) -> u64 {
        env.storage().instance().get(&Record::Next).unwrap_or(0)
    }
}

fn currency(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Record::Currency).unwrap())
}
