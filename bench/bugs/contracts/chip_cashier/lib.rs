//! Keeps the players' chips, which one kiosk sells, and buys them back at a hundred units each.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

const UNITS_PER_CHIP: i128 = 100;

#[contracttype]
enum Slot {
    Token,
    Kiosk,
    Chips(Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum CashierError {
    InvalidAmount = 1,
}

#[contract]
pub struct ChipCashier;

#[contractimpl]
impl ChipCashier {
    pub fn __constructor(env: Env, token: Address, chip_kiosk: Address) {
        env.storage().instance().set(&Slot::Token, &token);
        env.storage().instance().set(&Slot::Kiosk, &chip_kiosk);
    }

    pub fn issue(env: Env, player: Address, chips: i128, price: i128) {
        let kiosk: Address = env.storage().instance().get(&Slot::Kiosk).unwrap();
        kiosk.require_auth();
        token(&env).transfer(&player, env.current_contract_address(), &price);
        env.storage().persistent().set(&Slot::Chips(player.clone()), &(chips_of(&env, &player) + chips));
    }

    pub fn cash_in(env: Env, player: Address, chips: i128) -> Result<(), CashierError> {
        player.require_auth();
        let held = chips_of(&env, &player);
        if chips <= 0 || chips > held {
            return Err(CashierError::InvalidAmount);
        }
        env.storage().persistent().set(&Slot::Chips(player.clone()), &(held - chips));
        token(&env).transfer(&env.current_contract_address(), &player, &(chips * UNITS_PER_CHIP));
        Ok(())
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Slot::Token).unwrap())
}

fn chips_of(env: &Env, player: &Address) -> i128 {
    env.storage().persistent().get(&Slot::Chips(player.clone())).unwrap_or(0)
}
