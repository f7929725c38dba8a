//! Takes listeners' tips for the songs of `song_catalogue`. Anyone may have a song's takings sent to its wallet.
#![no_std]

use soroban_sdk::{
    Address, Env, contract, contractclient, contracterror, contractimpl, contracttype, token::TokenClient,
};

#[contractclient(name = "CatalogueClient")]
pub trait Catalogue {
    fn wallet_of(env: Env, song_id: u32) -> Address;
}

#[contracttype]
enum Key {
    Catalogue,
    Token,
    Takings(u32),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum TillError {
    BadAmount = 1,
    NothingDue = 2,
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn wallet_of(env: &Env, song_id: u32) -> Address {
    CatalogueClient::new(env, &env.storage().instance().get(&Key::Catalogue).unwrap()).wallet_of(&song_id)
}

#[contract]
pub struct RoyaltyTill;

#[contractimpl]
impl RoyaltyTill {
    pub fn __constructor(env: Env, catalogue: Address, token: Address) {
        env.storage().instance().set(&Key::Catalogue, &catalogue);
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn tip(env: Env, listener: Address, song_id: u32, amount: i128) -> Result<(), TillError> {
        listener.require_auth();
        if amount <= 0 {
            return Err(TillError::BadAmount);
        }
        // The catalogue refuses a song that it does not list.
        wallet_of(&env, song_id);
        token(&env).transfer(&listener, env.current_contract_address(), &amount);
        let takings: i128 = env.storage().persistent().get(&Key::Takings(song_id)).unwrap_or(0);
        env.storage().persistent().set(&Key::Takings(song_id), &(takings + amount));
        Ok(())
    }

    pub fn remit(env: Env, song_id: u32) -> Result<(), TillError> {
        let key = Key::Takings(song_id);
        let takings: i128 = env.storage().persistent().get(&key).ok_or(TillError::NothingDue)?;
        env.storage().persistent().remove(&key);
        token(&env).transfer(&env.current_contract_address(), wallet_of(&env, song_id), &takings);
        Ok(())
    }
}
