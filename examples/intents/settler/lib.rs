//! A settler in the manner of ERC-7683. The same contract serves as an order's origin, its destination, or both.
#![no_std]
use soroban_sdk::{
    Address, BytesN, Env, contract, contracterror, contractevent, contractimpl, contracttype, token::TokenClient,
    xdr::ToXdr,
};

#[contracttype]
#[derive(Clone)]
pub struct CrossChainOrder {
    pub user: Address,
    pub nonce: u64,
    pub origin_chain_id: u64,
    pub destination_chain_id: u64,
    pub fill_deadline: u64,
    pub input_token: Address,
    pub input_amount: i128,
    pub output_token: Address,
    pub output_amount: i128,
    pub recipient: Address,
}

#[contracttype]
#[derive(Clone, Copy, PartialEq)]
pub enum OrderStatus {
    Unknown,
    Opened,
    Settled,
    Refunded,
}

#[contracttype]
enum DataKey {
    ChainId,
    Operator,
    UsedNonce(Address, u64),
    Status(BytesN<32>),
    Filler(BytesN<32>),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum SettlerError {
    InvalidAmount = 1,
    InvalidOriginChain = 2,
    InvalidDestinationChain = 3,
    OrderExpired = 4,
    OrderNotExpired = 5,
    NonceAlreadyUsed = 6,
    OrderNotOpen = 7,
    AlreadyFilled = 8,
    AlreadyRefunded = 9,
}

#[contractevent]
pub struct Open {
    #[topic]
    pub order_id: BytesN<32>,
    pub order: CrossChainOrder,
}

#[contractevent]
pub struct Filled {
    #[topic]
    pub order_id: BytesN<32>,
    pub filler: Address,
}

#[contractevent]
pub struct Settled {
    #[topic]
    pub order_id: BytesN<32>,
    pub filler: Address,
}

#[contractevent]
pub struct Refunded {
    #[topic]
    pub order_id: BytesN<32>,
}

#[contract]
pub struct Settler;

#[contractimpl]
impl Settler {
    pub fn __constructor(env: Env, operator: Address, chain_id: u64) {
        env.storage().instance().set(&DataKey::Operator, &operator);
        env.storage().instance().set(&DataKey::ChainId, &chain_id);
    }

    /// Escrows the order's input on its origin chain.
    pub fn open(env: Env, order: CrossChainOrder) -> Result<BytesN<32>, SettlerError> {
        order.user.require_auth();
        if order.input_amount <= 0 || order.output_amount <= 0 {
            return Err(SettlerError::InvalidAmount);
        }
        #[cfg(not(feature = "deposit_wrong_chain"))]
        if order.origin_chain_id != Self::chain_id(&env) {
            return Err(SettlerError::InvalidOriginChain);
        }
        #[cfg(not(feature = "deposit_expired"))]
        if env.ledger().timestamp() > order.fill_deadline {
            return Err(SettlerError::OrderExpired);
        }
        let nonce = DataKey::UsedNonce(order.user.clone(), order.nonce);
        #[cfg(not(feature = "deposit_replay"))]
        if env.storage().persistent().has(&nonce) {
            return Err(SettlerError::NonceAlreadyUsed);
        }

        let order_id = hash_order(&env, &order);
        env.storage().persistent().set(&nonce, &true);
        set_status(&env, &order_id, OrderStatus::Opened);
        let escrow = env.current_contract_address();
        TokenClient::new(&env, &order.input_token).transfer(&order.user, &escrow, &order.input_amount);
        Open { order_id: order_id.clone(), order }.publish(&env);
        Ok(order_id)
    }

    /// Pays the order's output from the filler's own funds, on its destination chain.
    pub fn fill(env: Env, order: CrossChainOrder, filler: Address) -> Result<(), SettlerError> {
        filler.require_auth();
        #[cfg(feature = "gated_address")]
        if filler != operator(&env) {
            operator(&env).require_auth();
        }
        if order.output_amount <= 0 {
            return Err(SettlerError::InvalidAmount);
        }
        let order_id = hash_order(&env, &order);
        if Self::order_status(&env, order_id.clone()) == OrderStatus::Refunded {
            return Err(SettlerError::AlreadyRefunded);
        }
        #[cfg(not(feature = "fill_wrong_chain"))]
        if order.destination_chain_id != Self::chain_id(&env) {
            return Err(SettlerError::InvalidDestinationChain);
        }
        #[cfg(not(feature = "fill_expired"))]
        if env.ledger().timestamp() > order.fill_deadline {
            return Err(SettlerError::OrderExpired);
        }
        #[cfg(not(feature = "fill_replay"))]
        if Self::filled_by(&env, order_id.clone()).is_some() {
            return Err(SettlerError::AlreadyFilled);
        }

        env.storage().persistent().set(&DataKey::Filler(order_id.clone()), &filler);
        TokenClient::new(&env, &order.output_token).transfer(&filler, &order.recipient, &order.output_amount);
        Filled { order_id, filler }.publish(&env);
        Ok(())
    }

    /// Repays a filler out of escrow, once the operator has seen the fill.
    pub fn settle(env: Env, order: CrossChainOrder, filler: Address) -> Result<(), SettlerError> {
        operator(&env).require_auth();
        let order_id = hash_order(&env, &order);
        if Self::order_status(&env, order_id.clone()) != OrderStatus::Opened {
            return Err(SettlerError::OrderNotOpen);
        }

        set_status(&env, &order_id, OrderStatus::Settled);
        release_input(&env, &order, &filler);
        Settled { order_id, filler }.publish(&env);
        Ok(())
    }

    /// Returns the input of an order that expired unfilled.
    pub fn refund(env: Env, order: CrossChainOrder) -> Result<(), SettlerError> {
        order.user.require_auth();
        let order_id = hash_order(&env, &order);
        let status = Self::order_status(&env, order_id.clone());
        if matches!(status, OrderStatus::Unknown | OrderStatus::Settled) {
            return Err(SettlerError::OrderNotOpen);
        }
        #[cfg(not(feature = "refund_replay"))]
        if status == OrderStatus::Refunded {
            return Err(SettlerError::AlreadyRefunded);
        }
        // A same-chain order is filled here, and its escrow is then owed to the filler.
        #[cfg(not(feature = "fill_and_refund"))]
        if Self::filled_by(&env, order_id.clone()).is_some() {
            return Err(SettlerError::AlreadyFilled);
        }
        #[cfg(not(feature = "early_refund"))]
        if env.ledger().timestamp() <= order.fill_deadline {
            return Err(SettlerError::OrderNotExpired);
        }

        set_status(&env, &order_id, OrderStatus::Refunded);
        release_input(&env, &order, &order.user);
        Refunded { order_id }.publish(&env);
        Ok(())
    }

    pub fn chain_id(env: &Env) -> u64 {
        env.storage().instance().get(&DataKey::ChainId).unwrap()
    }

    pub fn order_status(env: &Env, order_id: BytesN<32>) -> OrderStatus {
        env.storage().persistent().get(&DataKey::Status(order_id)).unwrap_or(OrderStatus::Unknown)
    }

    pub fn filled_by(env: &Env, order_id: BytesN<32>) -> Option<Address> {
        env.storage().persistent().get(&DataKey::Filler(order_id))
    }
}

fn operator(env: &Env) -> Address {
    env.storage().instance().get(&DataKey::Operator).unwrap()
}

fn hash_order(env: &Env, order: &CrossChainOrder) -> BytesN<32> {
    env.crypto().keccak256(&order.clone().to_xdr(env)).into()
}

fn set_status(env: &Env, order_id: &BytesN<32>, status: OrderStatus) {
    env.storage().persistent().set(&DataKey::Status(order_id.clone()), &status);
}

fn release_input(env: &Env, order: &CrossChainOrder, to: &Address) {
    TokenClient::new(env, &order.input_token).transfer(&env.current_contract_address(), to, &order.input_amount);
}
