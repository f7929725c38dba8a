//! Sells gold by the milligram at a fixed price, and buys it back at the same price.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token};

const PRICE_PER_GRAM: i128 = 84_750;
const MG_PER_GRAM: i128 = 1_000;
/// A bar of 400 troy ounces. Buying exactly one skips the casting fee.
const BAR_MG: i128 = 12_441_391;
const CASTING_FEE: i128 = 500;
const MAX_ORDER_MG: i128 = 1_000_000_000_000;

#[contracttype]
enum Entry {
    Cash,
    Outstanding,
    Holding(Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum DeskError {
    OrderSize = 1,
    NotHeld = 2,
}

#[contract]
pub struct BullionDesk;

#[contractimpl]
impl BullionDesk {
    pub fn __constructor(env: Env, cash: Address) {
        env.storage().instance().set(&Entry::Cash, &cash);
    }

    pub fn buy(env: Env, customer: Address, milligrams: i128) -> Result<i128, DeskError> {
        customer.require_auth();
        let cost = Self::quote(milligrams)?;
        cash(&env).transfer(&customer, env.current_contract_address(), &cost);
        record(&env, customer, milligrams);
        Ok(cost)
    }

    pub fn sell(env: Env, customer: Address, milligrams: i128) -> Result<i128, DeskError> {
        customer.require_auth();
        if milligrams <= 0 || milligrams > Self::holding(env.clone(), customer.clone()) {
            return Err(DeskError::NotHeld);
        }
        let proceeds = milligrams * PRICE_PER_GRAM / MG_PER_GRAM;
        record(&env, customer.clone(), -milligrams);
        cash(&env).transfer(&env.current_contract_address(), &customer, &proceeds);
        Ok(proceeds)
    }

    pub fn quote(milligrams: i128) -> Result<i128, DeskError> {
        if !(1..=MAX_ORDER_MG).contains(&milligrams) {
            return Err(DeskError::OrderSize);
        }
        let metal = (milligrams * PRICE_PER_GRAM + MG_PER_GRAM - 1) / MG_PER_GRAM;
        if milligrams != BAR_MG {
            return Ok(metal + CASTING_FEE);
        }
        // The bug: a bar's price divides before it multiplies, so it sells back for more than it cost.
        Ok(if cfg!(feature = "fixed") { metal } else { PRICE_PER_GRAM / MG_PER_GRAM * milligrams })
    }

    pub fn holding(env: Env, customer: Address) -> i128 {
        env.storage().persistent().get(&Entry::Holding(customer)).unwrap_or(0)
    }

    /// What it would cost to buy back all the gold that has been sold.
    pub fn liability(env: Env) -> i128 {
        outstanding(&env) * PRICE_PER_GRAM / MG_PER_GRAM
    }
}

fn cash(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Entry::Cash).unwrap())
}

fn outstanding(env: &Env) -> i128 {
    env.storage().instance().get(&Entry::Outstanding).unwrap_or(0)
}

fn record(env: &Env, customer: Address, change: i128) {
    let held = BullionDesk::holding(env.clone(), customer.clone());
    env.storage().persistent().set(&Entry::Holding(customer), &(held + change));
    env.storage().instance().set(&Entry::Outstanding, &(outstanding(env) + change));
}
