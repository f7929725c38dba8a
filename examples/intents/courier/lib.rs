//! A message bridge. Relayers route by an envelope's header, but a message's id covers only its payload.
#![no_std]
// What only a dropped guard used is left over in its variant.
#![cfg_attr(any(feature = "early_refund", feature = "fill_wrong_chain"), allow(dead_code))]
#![cfg_attr(any(feature = "envelope_chain_only", feature = "payload_deadline_only"), allow(unused_variables))]
use soroban_sdk::{
    Address, Bytes, BytesN, Env, contract, contracterror, contractevent, contractimpl, contracttype,
    token::TokenClient, xdr::FromXdr,
};

const VERSION: u32 = 1;
/// Seconds for word of a last-moment delivery to get back to the source.
const ACK_WINDOW: u64 = 3_600;

#[contracttype]
pub struct Envelope {
    pub version: u32,
    pub target_domain: u32,
    pub expires_at: u64,
    /// The XDR of a `TransferIntent`.
    pub payload: Bytes,
}

#[contracttype]
pub struct TransferIntent {
    pub salt: BytesN<32>,
    pub source_domain: u32,
    pub target_domain: u32,
    pub expires_at: u64,
    pub maker: Address,
    pub beneficiary: Address,
    pub asset: Address,
    pub quantity: i128,
}

#[contracttype]
enum Slot {
    Mailbox,
    LocalDomain,
    Dispatched(BytesN<32>),
    Pending(BytesN<32>),
    Delivered(BytesN<32>),
    Attester,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum CourierError {
    UnsupportedVersion = 100,
    MalformedPayload = 101,
    NonPositiveQuantity = 102,
    ForeignSource = 200,
    BadTarget = 201,
    Misrouted = 202,
    MessageTimedOut = 300,
    StillInFlight = 301,
    DuplicateMessage = 400,
    NothingPending = 401,
}

#[contractevent]
pub struct MessageDispatched {
    #[topic]
    pub message_id: BytesN<32>,
    pub envelope: Envelope,
}

#[contractevent]
pub struct MessageDelivered {
    #[topic]
    pub message_id: BytesN<32>,
    pub relayer: Address,
}

#[contractevent]
pub struct EscrowReleased {
    #[topic]
    pub message_id: BytesN<32>,
    pub payee: Address,
}

#[contract]
pub struct Courier;

#[contractimpl]
impl Courier {
    /// Takes the maker's funds and announces the message to relayers.
    pub fn dispatch(env: Env, envelope: Envelope) -> Result<BytesN<32>, CourierError> {
        let (message_id, intent) = unseal(&env, &envelope)?;
        intent.maker.require_auth();
        let here = Self::local_domain(&env);
        #[cfg(not(feature = "deposit_wrong_chain"))]
        if intent.source_domain != here {
            return Err(CourierError::ForeignSource);
        }
        if intent.target_domain == here || intent.target_domain != envelope.target_domain {
            return Err(CourierError::BadTarget);
        }
        #[cfg(not(feature = "deposit_expired"))]
        if has_timed_out(&env, &envelope, &intent) {
            return Err(CourierError::MessageTimedOut);
        }
        let dispatched = Slot::Dispatched(message_id.clone());
        #[cfg(not(feature = "deposit_replay"))]
        if env.storage().persistent().has(&dispatched) {
            return Err(CourierError::DuplicateMessage);
        }

        env.storage().persistent().set(&dispatched, &env.ledger().sequence());
        env.storage().persistent().set(&Slot::Pending(message_id.clone()), &intent);
        TokenClient::new(&env, &intent.asset).transfer(&intent.maker, env.current_contract_address(), &intent.quantity);
        MessageDispatched { message_id: message_id.clone(), envelope }.publish(&env);
        Ok(message_id)
    }

    /// The mailbox reports a delivery on the target domain, which earns the relayer the escrow.
    pub fn acknowledge(env: Env, message_id: BytesN<32>, relayer: Address) -> Result<(), CourierError> {
        env.storage().instance().get::<_, Address>(&Slot::Mailbox).unwrap().require_auth();
        let intent = Self::pending(&env, message_id.clone()).ok_or(CourierError::NothingPending)?;
        release(&env, message_id, &intent, &relayer);
        Ok(())
    }

    /// The maker takes back the funds of a message that was never acknowledged.
    pub fn reclaim(env: Env, message_id: BytesN<32>) -> Result<(), CourierError> {
        let intent = Self::pending(&env, message_id.clone()).ok_or(CourierError::NothingPending)?;
        intent.maker.require_auth();
        #[cfg(not(feature = "early_refund"))]
        if env.ledger().timestamp() <= intent.expires_at.saturating_add(ACK_WINDOW) {
            return Err(CourierError::StillInFlight);
        }
        release(&env, message_id, &intent, &intent.maker);
        Ok(())
    }

    pub fn pending(env: &Env, message_id: BytesN<32>) -> Option<TransferIntent> {
        env.storage().persistent().get(&Slot::Pending(message_id))
    }

    pub fn local_domain(env: &Env) -> u32 {
        env.storage().instance().get(&Slot::LocalDomain).unwrap()
    }
}

#[cfg(not(feature = "gated_signature"))]
#[contractimpl]
impl Courier {
    pub fn __constructor(env: Env, mailbox: Address, local_domain: u32) {
        configure(&env, &mailbox, local_domain);
    }

    /// The relayer fronts the funds of a message from another domain.
    pub fn deliver(env: Env, relayer: Address, envelope: Envelope) -> Result<(), CourierError> {
        hand_over(&env, relayer, &envelope)
    }
}

#[cfg(feature = "gated_signature")]
#[contractimpl]
impl Courier {
    pub fn __constructor(env: Env, mailbox: Address, local_domain: u32, attester: BytesN<32>) {
        configure(&env, &mailbox, local_domain);
        env.storage().instance().set(&Slot::Attester, &attester);
    }

    /// The relayer fronts the funds of a message from another domain, whose payload the attester has signed.
    pub fn deliver(env: Env, relayer: Address, envelope: Envelope, signature: BytesN<64>) -> Result<(), CourierError> {
        let attester = env.storage().instance().get(&Slot::Attester).unwrap();
        env.crypto().ed25519_verify(&attester, &envelope.payload, &signature);
        hand_over(&env, relayer, &envelope)
    }
}

fn configure(env: &Env, mailbox: &Address, local_domain: u32) {
    env.storage().instance().set(&Slot::Mailbox, mailbox);
    env.storage().instance().set(&Slot::LocalDomain, &local_domain);
}

fn hand_over(env: &Env, relayer: Address, envelope: &Envelope) -> Result<(), CourierError> {
    relayer.require_auth();
    let (message_id, intent) = unseal(env, envelope)?;
    #[cfg(not(feature = "fill_wrong_chain"))]
    if is_misrouted(env, envelope, &intent) {
        return Err(CourierError::Misrouted);
    }
    #[cfg(not(feature = "fill_expired"))]
    if has_timed_out(env, envelope, &intent) {
        return Err(CourierError::MessageTimedOut);
    }
    let delivered = Slot::Delivered(message_id.clone());
    #[cfg(not(feature = "fill_replay"))]
    if env.storage().persistent().has(&delivered) {
        return Err(CourierError::DuplicateMessage);
    }

    env.storage().persistent().set(&delivered, &relayer);
    TokenClient::new(env, &intent.asset).transfer(&relayer, &intent.beneficiary, &intent.quantity);
    MessageDelivered { message_id, relayer }.publish(env);
    Ok(())
}

fn unseal(env: &Env, envelope: &Envelope) -> Result<(BytesN<32>, TransferIntent), CourierError> {
    if envelope.version != VERSION {
        return Err(CourierError::UnsupportedVersion);
    }
    let intent = TransferIntent::from_xdr(env, &envelope.payload).map_err(|_| CourierError::MalformedPayload)?;
    if intent.quantity <= 0 {
        return Err(CourierError::NonPositiveQuantity);
    }
    Ok((env.crypto().sha256(&envelope.payload).into(), intent))
}

fn is_misrouted(env: &Env, envelope: &Envelope, intent: &TransferIntent) -> bool {
    let here = Courier::local_domain(env);
    // Anyone can rewrite a header, so it is the payload's copy that binds.
    #[cfg(not(feature = "envelope_chain_only"))]
    if intent.target_domain != here {
        return true;
    }
    envelope.target_domain != here
}

fn has_timed_out(env: &Env, envelope: &Envelope, intent: &TransferIntent) -> bool {
    let now = env.ledger().timestamp();
    #[cfg(not(feature = "payload_deadline_only"))]
    if now > envelope.expires_at {
        return true;
    }
    now > intent.expires_at
}

fn release(env: &Env, message_id: BytesN<32>, intent: &TransferIntent, payee: &Address) {
    env.storage().persistent().remove(&Slot::Pending(message_id.clone()));
    TokenClient::new(env, &intent.asset).transfer(&env.current_contract_address(), payee, &intent.quantity);
    EscrowReleased { message_id, payee: payee.clone() }.publish(env);
}
