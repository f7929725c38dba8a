//! Sells chips at a hundred units each. A cashier keeps them, and buys them back.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractclient, contracterror, contractimpl, contracttype};

const UNITS_PER_CHIP: i128 = 100;

#[contractclient(name = "CashierClient")]
pub trait Cashier {
    fn issue(env: Env, player: Address, chips: i128, price: i128);
}

#[contracttype]
enum Slot {
    Cashier,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum KioskError {
    InvalidAmount = 1,
}

#[contract]
pub struct ChipKiosk;

#[contractimpl]
impl ChipKiosk {
    pub fn __constructor(env: Env, chip_cashier: Address) {
        env.storage().instance().set(&Slot::Cashier, &chip_cashier);
    }

    pub fn buy(env: Env, player: Address, amount: i128) -> Result<i128, KioskError> {
        player.require_auth();
        if amount < UNITS_PER_CHIP {
            return Err(KioskError::InvalidAmount);
        }
        // The bug: a part of a chip's price buys a whole chip, which the cashier buys back in full.
        let chips = if cfg!(feature = "fixed") { amount / UNITS_PER_CHIP } else { (amount - 1) / UNITS_PER_CHIP + 1 };
        let cashier = CashierClient::new(&env, &env.storage().instance().get(&Slot::Cashier).unwrap());
        cashier.issue(&player, &chips, &amount.min(chips * UNITS_PER_CHIP));
        Ok(chips)
    }
}
