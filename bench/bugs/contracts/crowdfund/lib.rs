//! Raises pledges for a founder. A backer may pull out once, until the founder has taken the money.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype, token::TokenClient};

#[contracttype]
enum Item {
    Campaign,
    Pledge(Address),
    Refunded(Address),
}

#[contracttype]
pub struct Campaign {
    pub founder: Address,
    pub token: Address,
    pub goal: i128,
    pub raised: i128,
    pub funded: bool,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    BadAmount = 1,
    Finished = 2,
    AlreadyPledged = 3,
    NothingToRefund = 4,
    GoalNotMet = 5,
}

#[contract]
pub struct Crowdfund;

#[contractimpl]
impl Crowdfund {
    pub fn __constructor(env: Env, founder: Address, token: Address, goal: i128) -> Result<(), Error> {
        if goal <= 0 {
            return Err(Error::BadAmount);
        }
        env.storage().instance().set(&Item::Campaign, &Campaign { founder, token, goal, raised: 0, funded: false });
        Ok(())
    }

    pub fn pledge(env: Env, backer: Address, amount: i128) -> Result<(), Error> {
        backer.require_auth();
        let mut campaign = running(&env)?;
        if Self::pledged(env.clone(), backer.clone()) > 0 {
            return Err(Error::AlreadyPledged);
        }
        campaign.raised = campaign.raised.checked_add(amount).filter(|_| amount > 0).ok_or(Error::BadAmount)?;
        TokenClient::new(&env, &campaign.token).transfer(&backer, env.current_contract_address(), &amount);
        env.storage().persistent().set(&Item::Pledge(backer), &amount);
        env.storage().instance().set(&Item::Campaign, &campaign);
        Ok(())
    }

    /// The pledge stays on record, so that a backer cannot come and go to sway the total.
    pub fn refund(env: Env, backer: Address) -> Result<i128, Error> {
        backer.require_auth();
        let mut campaign = running(&env)?;
        let amount = Self::pledged(env.clone(), backer.clone());
        let mark = Item::Refunded(backer.clone());
        let mut refunded = false;
        let note = |old: Option<bool>| {
            refunded = old.is_some();
            true
        };
        if cfg!(feature = "fixed") {
            env.storage().persistent().update(&mark, note);
        } else {
            // The bug: the mark is temporary, and once it lapses the pledge is refunded again.
            env.storage().temporary().update(&mark, note);
        }
        if amount == 0 || refunded {
            return Err(Error::NothingToRefund);
        }
        campaign.raised -= amount;
        env.storage().instance().set(&Item::Campaign, &campaign);
        TokenClient::new(&env, &campaign.token).transfer(&env.current_contract_address(), &backer, &amount);
        Ok(amount)
    }

    pub fn finalize(env: Env) -> Result<(), Error> {
        let campaign = Campaign { funded: true, ..running(&env)? };
        campaign.founder.require_auth();
        if campaign.raised < campaign.goal {
            return Err(Error::GoalNotMet);
        }
        env.storage().instance().set(&Item::Campaign, &campaign);
        let token = TokenClient::new(&env, &campaign.token);
        token.transfer(&env.current_contract_address(), &campaign.founder, &campaign.raised);
        Ok(())
    }

    pub fn campaign(env: Env) -> Campaign {
        env.storage().instance().get(&Item::Campaign).unwrap()
    }

    pub fn pledged(env: Env, backer: Address) -> i128 {
        env.storage().persistent().get(&Item::Pledge(backer)).unwrap_or(0)
    }
}

fn running(env: &Env) -> Result<Campaign, Error> {
    Some(Crowdfund::campaign(env.clone())).filter(|campaign| !campaign.funded).ok_or(Error::Finished)
}
