//! Pays the claims of a Merkle tree, under each usual rule for pairing hashes.
#![no_std]

use soroban_sdk::{
    Address, Bytes, BytesN, Env, Vec, contract, contracterror, contractimpl, contracttype, token::TokenClient,
    xdr::ToXdr,
};

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    AlreadyClaimed = 1,
    InvalidProof = 2,
}

#[contracttype]
pub enum Key {
    Root,
    Token,
    Claimed(u32),
}

#[contracttype]
#[derive(Clone)]
pub struct Grant {
    pub index: u32,
    pub to: Address,
    pub amount: i128,
}

type Proof = Vec<BytesN<32>>;

fn verify(env: &Env, grant: &Grant, proof: Proof, is_sorted: bool) -> Result<(), Error> {
    let mut node: BytesN<32> = env.crypto().sha256(&grant.clone().to_xdr(env)).into();
    for (level, sibling) in proof.iter().enumerate() {
        let is_left = if is_sorted { node < sibling } else { grant.index.unbounded_shr(level as u32) & 1 == 0 };
        let (left, right) = if is_left { (node, sibling) } else { (sibling, node) };
        let mut pair: Bytes = left.into();
        pair.append(&right.into());
        node = env.crypto().keccak256(&pair).into();
    }
    let root: BytesN<32> = env.storage().instance().get(&Key::Root).unwrap();
    if node == root { Ok(()) } else { Err(Error::InvalidProof) }
}

fn pay(env: &Env, grant: &Grant) {
    env.storage().persistent().set(&Key::Claimed(grant.index), &true);
    let token = env.storage().instance().get(&Key::Token).unwrap();
    TokenClient::new(env, &token).transfer(&env.current_contract_address(), &grant.to, &grant.amount);
}

fn pay_once(env: &Env, grant: &Grant, proof: Proof, is_sorted: bool) -> Result<(), Error> {
    if env.storage().persistent().has(&Key::Claimed(grant.index)) {
        return Err(Error::AlreadyClaimed);
    }
    verify(env, grant, proof, is_sorted)?;
    pay(env, grant);
    Ok(())
}

#[contract]
pub struct Airdrop;

#[contractimpl]
impl Airdrop {
    pub fn __constructor(env: Env, root: BytesN<32>, token: Address, funder: Address, funding: i128) {
        funder.require_auth();
        TokenClient::new(&env, &token).transfer(&funder, env.current_contract_address(), &funding);
        env.storage().instance().set(&Key::Root, &root);
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn claim(env: Env, index: u32, to: Address, amount: i128, proof: Vec<BytesN<32>>) -> Result<(), Error> {
        pay_once(&env, &Grant { index, to, amount }, proof, true)
    }

    /// Flaw: it marks the claim, and never looks at the mark.
    pub fn claim_again(env: Env, index: u32, to: Address, amount: i128, proof: Vec<BytesN<32>>) -> Result<(), Error> {
        let grant = Grant { index, to, amount };
        verify(&env, &grant, proof, true)?;
        pay(&env, &grant);
        Ok(())
    }

    pub fn claim_by_index(env: Env, grant: Grant, path: Vec<BytesN<32>>) -> Result<(), Error> {
        pay_once(&env, &grant, path, false)
    }

    /// It shows no hash below the root, as a tree of a fixed depth does.
    pub fn claim_at_depth(env: Env, grant: Grant, path: Vec<BytesN<32>>) -> Result<(), Error> {
        if path.len() != 4 {
            return Err(Error::InvalidProof);
        }
        pay_once(&env, &grant, path, false)
    }
}
