//! Takes signatures as arguments, on each curve and in each usual shape. The functions that say so have a flaw.
#![no_std]

use soroban_sdk::{
    Address, Bytes, BytesN, Env, IntoVal, Map, Val, Vec, contract, contracterror, contractimpl, contracttype,
    crypto::Hash, token::TokenClient, xdr::ToXdr,
};

const QUORUM: u32 = 2;

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    UnknownKey = 1,
    OutOfOrder = 2,
    NoQuorum = 3,
    BadAmount = 4,
    Malformed = 5,
}

#[contracttype]
pub enum Key {
    Admin,
    Token,
    Signer,
    Guardians,
    Attester,
    Validators,
    Relayer,
    Passkey,
    Nonce,
    Fee,
    Limit,
    Rate,
    Manager,
    Value,
    Paid(Address),
    Note(BytesN<32>),
}

#[contracttype]
#[derive(Clone)]
pub enum Seal {
    Absent,
    Signed(BytesN<64>),
}

#[contracttype]
#[derive(Clone)]
pub struct Vote {
    pub key: BytesN<32>,
    pub seal: Seal,
}

fn get<T: soroban_sdk::TryFromVal<Env, Val>>(env: &Env, key: Key) -> T {
    env.storage().instance().get(&key).unwrap()
}

fn set(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    env.storage().instance().set(&key, &value);
}

fn require(condition: bool, error: Error) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(error) }
}

/// It uses up the nonce, so that a signature works once.
fn message(env: &Env, terms: impl IntoVal<Env, Val>) -> Bytes {
    let nonce: u64 = get(env, Key::Nonce);
    set(env, Key::Nonce, nonce + 1);
    (nonce, terms.into_val(env)).to_xdr(env)
}

fn digest(env: &Env, value: u32) -> Hash<32> {
    env.crypto().keccak256(&message(env, value))
}

fn recover(env: &Env, digest: &Hash<32>, signature: Bytes, first_id: u8) -> Result<Bytes, Error> {
    require(signature.len() == 65, Error::Malformed)?;
    let id = signature.get_unchecked(64).checked_sub(first_id).ok_or(Error::Malformed)?;
    Ok(env.crypto().secp256k1_recover(digest, &signature.slice(..64).try_into().unwrap(), id.into()).into())
}

fn send(env: &Env, to: &Address, amount: i128) -> Result<(), Error> {
    require(amount > 0, Error::BadAmount)?;
    TokenClient::new(env, &get(env, Key::Token)).transfer(&env.current_contract_address(), to, &amount);
    Ok(())
}

#[contract]
pub struct Notary;

#[contractimpl]
impl Notary {
    #[allow(clippy::too_many_arguments)]
    pub fn __constructor(
        env: Env,
        admin: Address,
        token: Address,
        signer: BytesN<32>,
        guardians: Vec<BytesN<32>>,
        attester: BytesN<65>,
        validators: Vec<BytesN<20>>,
        relayer: BytesN<33>,
        passkey: BytesN<65>,
    ) -> Result<(), Error> {
        require(guardians.len() >= QUORUM && validators.len() >= QUORUM, Error::NoQuorum)?;
        require(guardians.iter().is_sorted_by(|left, right| left < right), Error::OutOfOrder)?;
        set(&env, Key::Admin, admin);
        set(&env, Key::Token, token);
        set(&env, Key::Signer, signer);
        set(&env, Key::Guardians, guardians);
        set(&env, Key::Attester, attester);
        set(&env, Key::Validators, validators);
        set(&env, Key::Relayer, relayer);
        set(&env, Key::Passkey, passkey);
        set(&env, Key::Nonce, 0u64);
        set(&env, Key::Fee, 30u32);
        set(&env, Key::Limit, 500u32);
        set(&env, Key::Rate, 7u32);
        set(&env, Key::Manager, get::<Address>(&env, Key::Admin));
        Ok(())
    }

    pub fn deposit(env: Env, from: Address, amount: i128) {
        from.require_auth();
        TokenClient::new(&env, &get(&env, Key::Token)).transfer(&from, env.current_contract_address(), &amount);
    }

    pub fn set_signer(env: Env, new_signer: BytesN<32>) {
        get::<Address>(&env, Key::Admin).require_auth();
        set(&env, Key::Signer, new_signer);
    }

    pub fn pay(env: Env, to: Address, amount: i128, signature: BytesN<64>) -> Result<(), Error> {
        env.crypto().ed25519_verify(&get(&env, Key::Signer), &message(&env, (&to, amount)), &signature);
        send(&env, &to, amount)
    }

    /// Flaw: the message has no nonce.
    pub fn pay_again(env: Env, to: Address, amount: i128, signature: BytesN<64>) -> Result<(), Error> {
        env.crypto().ed25519_verify(&get(&env, Key::Signer), &(to.clone(), amount).to_xdr(&env), &signature);
        let paid: i128 = env.storage().instance().get(&Key::Paid(to.clone())).unwrap_or(0);
        set(&env, Key::Paid(to.clone()), paid.saturating_add(amount));
        send(&env, &to, amount)
    }

    /// Flaw: any key will do.
    pub fn pay_by(env: Env, to: Address, amount: i128, key: BytesN<32>, signature: BytesN<64>) -> Result<(), Error> {
        env.crypto().ed25519_verify(&key, &message(&env, (&to, amount)), &signature);
        send(&env, &to, amount)
    }

    /// Takes tokens through an allowance.
    pub fn charge(env: Env, from: Address, amount: i128, signature: BytesN<64>) {
        env.crypto().ed25519_verify(&get(&env, Key::Signer), &message(&env, (amount, &from)), &signature);
        let own = env.current_contract_address();
        TokenClient::new(&env, &get(&env, Key::Token)).transfer_from(&own, &from, &own, &amount);
    }

    pub fn set_fee(env: Env, fee: u32, votes: Vec<Vote>) -> Result<(), Error> {
        let guardians: Vec<BytesN<32>> = get(&env, Key::Guardians);
        require(votes.iter().is_sorted_by(|left, right| left.key < right.key), Error::OutOfOrder)?;
        let message = message(&env, fee);
        let mut count = 0;
        for Vote { key, seal } in votes {
            require(guardians.contains(&key), Error::UnknownKey)?;
            if let Seal::Signed(signature) = seal {
                env.crypto().ed25519_verify(&key, &message, &signature);
                count += 1;
            }
        }
        set(&env, Key::Fee, fee);
        require(count >= QUORUM, Error::NoQuorum)
    }

    pub fn pause(env: Env, signatures: Map<BytesN<32>, BytesN<64>>) -> Result<(), Error> {
        require(signatures.len() >= QUORUM, Error::NoQuorum)?;
        let message = message(&env, ());
        for (key, signature) in signatures {
            require(get::<Vec<BytesN<32>>>(&env, Key::Guardians).contains(&key), Error::UnknownKey)?;
            env.crypto().ed25519_verify(&key, &message, &signature);
        }
        Ok(())
    }

    /// Flaw: any key will do.
    pub fn set_limit(env: Env, limit: u32, public_key: BytesN<32>, signature: BytesN<64>) {
        env.crypto().ed25519_verify(&public_key, &message(&env, limit), &signature);
        set(&env, Key::Limit, limit);
    }

    /// Any key will do, and writes only its own note.
    pub fn set_note(env: Env, who: BytesN<32>, note: u32, signature: BytesN<64>) {
        env.crypto().ed25519_verify(&who, &message(&env, note), &signature);
        env.storage().persistent().set(&Key::Note(who), &note);
    }

    pub fn set_manager(env: Env, manager: Address, signature: Option<BytesN<64>>) -> Result<(), Error> {
        let signature = signature.ok_or(Error::Malformed)?;
        env.crypto().ed25519_verify(&get(&env, Key::Signer), &message(&env, &manager), &signature);
        set(&env, Key::Manager, manager);
        Ok(())
    }

    pub fn shut_down(env: Env) {
        get::<Address>(&env, Key::Manager).require_auth();
        set(&env, Key::Rate, 0u32);
    }

    /// secp256k1, with the recovery id apart and the whole key stored.
    pub fn attest(env: Env, value: u32, signature: BytesN<64>, recovery_id: u32) -> Result<(), Error> {
        let key = env.crypto().secp256k1_recover(&digest(&env, value), &signature, recovery_id);
        set(&env, Key::Value, value);
        require(key == get::<BytesN<65>>(&env, Key::Attester), Error::UnknownKey)
    }

    /// secp256k1 as on Ethereum: a 65th byte of 27 or 28, and addresses in ascending order.
    pub fn confirm(env: Env, value: u32, signatures: Vec<BytesN<65>>) -> Result<(), Error> {
        require(signatures.len() >= QUORUM, Error::NoQuorum)?;
        let digest = digest(&env, value);
        let mut last = BytesN::from_array(&env, &[0; 20]);
        for signature in signatures {
            let key = recover(&env, &digest, signature.into(), 27)?;
            let hash: Bytes = env.crypto().keccak256(&key.slice(1..)).into();
            let address: BytesN<20> = hash.slice(12..).try_into().unwrap();
            require(get::<Vec<BytesN<20>>>(&env, Key::Validators).contains(&address), Error::UnknownKey)?;
            require(last < address, Error::OutOfOrder)?;
            last = address;
        }
        set(&env, Key::Value, value);
        Ok(())
    }

    /// secp256k1 in bytes of any length, with a 65th of 0 or 1 and the key stored compressed.
    pub fn relay(env: Env, value: u32, signature: Bytes) -> Result<(), Error> {
        let key = recover(&env, &digest(&env, value), signature, 0)?;
        let mut compressed = key.slice(..33);
        compressed.set(0, 2 + key.get_unchecked(64) % 2);
        set(&env, Key::Value, value);
        require(compressed == get::<Bytes>(&env, Key::Relayer), Error::UnknownKey)
    }

    pub fn tap(env: Env, value: u32, signature: BytesN<64>) {
        env.crypto().secp256r1_verify(&get(&env, Key::Passkey), &digest(&env, value), &signature);
        set(&env, Key::Value, value);
    }
}
