//! A club whose members leave a bond, which they get back when they resign.
#![no_std]

use soroban_sdk::{Address, Env, Vec, contract, contracterror, contractimpl, contracttype, token::TokenClient};

const MAX_MEMBERS: u32 = 20;

#[contracttype]
enum Slot {
    Token,
    Roll,
    Member(Address),
}

#[contracttype]
pub struct Membership {
    pub bond: i128,
    /// The member's place in the roll.
    pub index: u32,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum ClubError {
    InvalidAmount = 1,
    AlreadyMember = 2,
    NotMember = 3,
    ClubFull = 4,
}

#[contract]
pub struct MembersClub;

#[contractimpl]
impl MembersClub {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Slot::Token, &token);
    }

    pub fn enrol(env: Env, member: Address, amount: i128) -> Result<(), ClubError> {
        member.require_auth();
        let mut roll = roll(&env);
        if amount <= 0 {
            return Err(ClubError::InvalidAmount);
        }
        if membership(&env, &member).is_ok() {
            return Err(ClubError::AlreadyMember);
        }
        if roll.len() >= MAX_MEMBERS {
            return Err(ClubError::ClubFull);
        }
        token(&env).transfer(&member, env.current_contract_address(), &amount);
        env.storage().persistent().set(&Slot::Member(member.clone()), &Membership { bond: amount, index: roll.len() });
        roll.push_back(member);
        env.storage().persistent().set(&Slot::Roll, &roll);
        Ok(())
    }

    pub fn resign(env: Env, member: Address) -> Result<(), ClubError> {
        member.require_auth();
        let Membership { bond, index } = membership(&env, &member)?;
        let mut roll = roll(&env);
        let last = roll.pop_back_unchecked();
        if index != roll.len() {
            roll.set(index, last.clone());
            // The bug: the member who is moved into the gap keeps their old place, which is now past the end.
            if cfg!(feature = "fixed") {
                let moved = Membership { index, ..membership(&env, &last)? };
                env.storage().persistent().set(&Slot::Member(last), &moved);
            }
        }
        env.storage().persistent().set(&Slot::Roll, &roll);
        env.storage().persistent().remove(&Slot::Member(member.clone()));
        token(&env).transfer(&env.current_contract_address(), &member, &bond);
        Ok(())
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Slot::Token).unwrap())
}

fn roll(env: &Env) -> Vec<Address> {
    env.storage().persistent().get(&Slot::Roll).unwrap_or(Vec::new(env))
}

fn membership(env: &Env, member: &Address) -> Result<Membership, ClubError> {
    env.storage().persistent().get(&Slot::Member(member.clone())).ok_or(ClubError::NotMember)
}
