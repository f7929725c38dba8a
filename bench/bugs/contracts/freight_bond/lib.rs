//! Holds a shipper's fee until the inspector whom they chose has passed the cargo, and then pays the carrier.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

#[contracttype]
enum Key {
    Token,
    Booked,
    Shipment(u32),
}

#[contracttype]
pub struct Shipment {
    pub carrier: Address,
    pub inspector: Address,
    pub fee: i128,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum FreightError {
    BadFee = 1,
    UnknownShipment = 2,
    WrongInspector = 3,
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

#[contract]
pub struct FreightBond;

#[contractimpl]
impl FreightBond {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn book(
        env: Env,
        shipper: Address,
        carrier: Address,
        inspector: Address,
        fee: i128,
    ) -> Result<u32, FreightError> {
        shipper.require_auth();
        if fee <= 0 {
            return Err(FreightError::BadFee);
        }
        token(&env).transfer(&shipper, env.current_contract_address(), &fee);
        let id = env.storage().instance().get(&Key::Booked).unwrap_or(0);
        env.storage().instance().set(&Key::Booked, &(id + 1));
        env.storage().persistent().set(&Key::Shipment(id), &Shipment { carrier, inspector, fee });
        Ok(id)
    }

    pub fn pass_cargo(env: Env, inspector: Address, id: u32) -> Result<(), FreightError> {
        let key = Key::Shipment(id);
        let shipment: Shipment = env.storage().persistent().get(&key).ok_or(FreightError::UnknownShipment)?;
        if inspector != shipment.inspector {
            return Err(FreightError::WrongInspector);
        }
        // The bug: anyone can pass the inspector's address, so a carrier can pay themselves.
        if cfg!(feature = "fixed") {
            inspector.require_auth();
        }
        env.storage().persistent().remove(&key);
        token(&env).transfer(&env.current_contract_address(), &shipment.carrier, &shipment.fee);
        Ok(())
    }
}
