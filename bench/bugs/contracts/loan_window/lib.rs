//! Holds one fund's tokens, and lends them out for the length of a callback.
#![no_std]

use soroban_sdk::{
    Address, Env, IntoVal, Symbol, contract, contracterror, contractimpl, contracttype, token::TokenClient, vec,
};

const FEE_DIVISOR: i128 = 1000;

#[contracttype]
enum Slot {
    Token,
    Fund,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum WindowError {
    InvalidAmount = 1,
}

#[contract]
pub struct LoanWindow;

#[contractimpl]
impl LoanWindow {
    pub fn __constructor(env: Env, token: Address, window_fund: Address) {
        env.storage().instance().set(&Slot::Token, &token);
        env.storage().instance().set(&Slot::Fund, &window_fund);
    }

    pub fn flash_loan(env: Env, receiver: Address, amount: i128) -> Result<(), WindowError> {
        if amount <= 0 {
            return Err(WindowError::InvalidAmount);
        }
        let (token, itself) = (token(&env), env.current_contract_address());
        let fee = amount / FEE_DIVISOR + 1;
        token.transfer(&itself, &receiver, &amount);
        let terms = vec![&env, token.address.to_val(), amount.into_val(&env), fee.into_val(&env)];
        env.invoke_contract::<()>(&receiver, &Symbol::new(&env, "on_loan"), terms);
        token.transfer_from(&itself, &receiver, &itself, &(amount + fee));
        Ok(())
    }

    pub fn pay_out(env: Env, to: Address, amount: i128) {
        let fund: Address = env.storage().instance().get(&Slot::Fund).unwrap();
        fund.require_auth();
        token(&env).transfer(&env.current_contract_address(), &to, &amount);
    }

    pub fn assets(env: Env) -> i128 {
        token(&env).balance(&env.current_contract_address())
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Slot::Token).unwrap())
}
