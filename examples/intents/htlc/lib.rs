//! One leg of an atomic swap: a hashed timelock.
#![no_std]
use soroban_sdk::{
    Address, Bytes, BytesN, Env, contract, contracterror, contractevent, contractimpl, contracttype,
    token::TokenClient, xdr::ToXdr,
};

#[contracttype]
pub struct Swap {
    pub sender: Address,
    pub receiver: Address,
    pub token: Address,
    pub value: i128,
    pub hashlock: BytesN<32>,
    pub timelock: u64,
    pub claimed: bool,
    pub refunded: bool,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    FundsNotSent = 1,
    NotFutureTimelock = 2,
    SwapExists = 3,
    SwapNotFound = 4,
    HashlockMismatch = 5,
    TimelockPassed = 6,
    TimelockNotPassed = 7,
    AlreadyClaimed = 8,
    AlreadyRefunded = 9,
}

#[contractevent]
pub struct Locked {
    #[topic]
    pub hashlock: BytesN<32>,
    pub swap_id: BytesN<32>,
}

#[contractevent]
pub struct Claimed {
    #[topic]
    pub swap_id: BytesN<32>,
    pub preimage: Bytes,
}

#[contractevent]
pub struct Refunded {
    #[topic]
    pub swap_id: BytesN<32>,
}

#[contract]
pub struct HashedTimelock;

#[contractimpl]
impl HashedTimelock {
    pub fn lock(
        env: Env,
        sender: Address,
        receiver: Address,
        token: Address,
        value: i128,
        hashlock: BytesN<32>,
        timelock: u64,
    ) -> Result<BytesN<32>, Error> {
        sender.require_auth();
        if value <= 0 {
            return Err(Error::FundsNotSent);
        }
        #[cfg(not(feature = "deposit_expired"))]
        if timelock <= env.ledger().timestamp() {
            return Err(Error::NotFutureTimelock);
        }
        let terms = (sender.clone(), receiver.clone(), token.clone(), value, hashlock.clone(), timelock);
        let swap_id: BytesN<32> = env.crypto().keccak256(&terms.to_xdr(&env)).into();
        #[cfg(not(feature = "deposit_replay"))]
        if env.storage().persistent().has(&swap_id) {
            return Err(Error::SwapExists);
        }

        let swap = Swap { sender, receiver, token, value, hashlock, timelock, claimed: false, refunded: false };
        env.storage().persistent().set(&swap_id, &swap);
        TokenClient::new(&env, &swap.token).transfer(&swap.sender, env.current_contract_address(), &value);
        Locked { hashlock: swap.hashlock, swap_id: swap_id.clone() }.publish(&env);
        Ok(swap_id)
    }

    /// Anyone who knows the preimage may claim, since only the receiver is paid.
    pub fn claim(env: Env, swap_id: BytesN<32>, preimage: Bytes) -> Result<(), Error> {
        let mut swap = Self::get_swap(&env, swap_id.clone())?;
        #[cfg(not(feature = "wrong_preimage"))]
        if env.crypto().sha256(&preimage).to_bytes() != swap.hashlock {
            return Err(Error::HashlockMismatch);
        }
        #[cfg(not(feature = "fill_replay"))]
        if swap.claimed {
            return Err(Error::AlreadyClaimed);
        }
        if swap.refunded {
            return Err(Error::AlreadyRefunded);
        }
        #[cfg(not(feature = "fill_expired"))]
        if swap.timelock <= env.ledger().timestamp() {
            return Err(Error::TimelockPassed);
        }

        swap.claimed = true;
        env.storage().persistent().set(&swap_id, &swap);
        TokenClient::new(&env, &swap.token).transfer(&env.current_contract_address(), &swap.receiver, &swap.value);
        // The other leg is claimed with the preimage published here.
        Claimed { swap_id, preimage }.publish(&env);
        Ok(())
    }

    pub fn refund(env: Env, swap_id: BytesN<32>) -> Result<(), Error> {
        let mut swap = Self::get_swap(&env, swap_id.clone())?;
        swap.sender.require_auth();
        #[cfg(not(feature = "fill_and_refund"))]
        if swap.claimed {
            return Err(Error::AlreadyClaimed);
        }
        #[cfg(not(feature = "refund_replay"))]
        if swap.refunded {
            return Err(Error::AlreadyRefunded);
        }
        #[cfg(not(feature = "early_refund"))]
        if swap.timelock > env.ledger().timestamp() {
            return Err(Error::TimelockNotPassed);
        }

        swap.refunded = true;
        env.storage().persistent().set(&swap_id, &swap);
        TokenClient::new(&env, &swap.token).transfer(&env.current_contract_address(), &swap.sender, &swap.value);
        Refunded { swap_id }.publish(&env);
        Ok(())
    }

    pub fn get_swap(env: &Env, swap_id: BytesN<32>) -> Result<Swap, Error> {
        env.storage().persistent().get(&swap_id).ok_or(Error::SwapNotFound)
    }
}
