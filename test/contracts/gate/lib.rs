//! Each way in which a contract refuses a call, and each kind of value that it compares an argument with.
#![no_std]

use soroban_sdk::{
    Address, Bytes, BytesN, Env, String, Symbol, contract, contracterror, contractimpl, contracttype, panic_with_error,
    symbol_short,
};

const PASS: Symbol = symbol_short!("pass");

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    Low = 1,
    High = 2,
    Unlucky = 3,
    Wrong = 4,
}

#[contracttype]
pub struct Pass {
    pub holder: Address,
    pub amount: i128,
    pub id: BytesN<32>,
}

#[contract]
pub struct Gate;

#[contractimpl]
impl Gate {
    /// Three guards that share one exit.
    pub fn returns(env: Env, n: u32) -> Result<(), Error> {
        if n < 10 {
            return Err(Error::Low);
        }
        mark(&env, 1);
        if n > 1000 {
            return Err(Error::High);
        }
        mark(&env, 2);
        if n == 13 {
            return Err(Error::Unlucky);
        }
        mark(&env, 3);
        Ok(())
    }

    /// Two guards, whose errors are passed up.
    pub fn passes_up(env: Env, n: u32) -> Result<(), Error> {
        mark(&env, within_bounds(&env, n)?);
        Ok(())
    }

    pub fn raises(env: Env, n: u32) {
        if n < 10 {
            panic_with_error!(env, Error::Low);
        }
        mark(&env, n);
    }

    pub fn panics(env: Env, n: u32) {
        assert!(n >= 10);
        mark(&env, n);
    }

    /// A table of jumps, two of which refuse.
    pub fn chooses(env: Env, n: u32) -> Result<(), Error> {
        match n {
            0 => mark(&env, 7),
            1 => env.storage().instance().remove(&PASS),
            2 => panic_with_error!(env, Error::Unlucky),
            3 => env.storage().instance().extend_ttl(1, 2),
            4 => env.storage().temporary().remove(&PASS),
            _ => return Err(Error::High),
        }
        Ok(())
    }

    /// It checks many types and leaves early, and refuses nothing.
    pub fn admits(env: Env, pass: Pass) -> Result<Option<Pass>, Error> {
        if pass.amount == 0 {
            return Ok(None);
        }
        let earlier = env.storage().persistent().get(&PASS);
        env.storage().persistent().set(&PASS, &pass);
        Ok(earlier)
    }

    pub fn digest(env: Env, id: BytesN<32>, preimage: Bytes) -> Result<(), Error> {
        if id == env.crypto().sha256(&preimage).to_bytes() { Ok(()) } else { Err(Error::Wrong) }
    }

    pub fn chain(id: u32) -> bool {
        id == 1500
    }

    pub fn name(env: Env, name: String) -> bool {
        name == String::from_str(&env, "stellar:testnet")
    }

    pub fn short(name: Symbol) -> bool {
        name == symbol_short!("stellar")
    }

    pub fn long(env: Env, name: Symbol) -> bool {
        name == Symbol::new(&env, "stellar_testnet")
    }

    pub fn is_self(env: Env, address: Address) -> bool {
        address == env.current_contract_address()
    }

    pub fn verify(env: Env, key: BytesN<32>, mut message: Bytes, signature: BytesN<64>) {
        message.push_back(b'!');
        env.crypto().ed25519_verify(&key, &message, &signature);
    }
}

#[inline(never)]
fn within_bounds(env: &Env, n: u32) -> Result<u32, Error> {
    if n < 10 {
        return Err(Error::Low);
    }
    mark(env, 1);
    if n > 1000 {
        return Err(Error::High);
    }
    mark(env, 2);
    Ok(n)
}

/// Work between guards, so that the compiler does not merge them.
fn mark(env: &Env, n: u32) {
    env.storage().instance().set(&PASS, &n);
}
