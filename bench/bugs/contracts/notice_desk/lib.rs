//! Savings that are taken out after ten days' notice, for a fee. A strongbox holds the tokens.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractclient, contracterror, contractimpl, contracttype};

const NOTICE: u64 = 10 * 24 * 60 * 60;
const FEE_DIVISOR: i128 = 200;

#[contractclient(name = "StrongboxClient")]
pub trait Strongbox {
    fn take_in(env: Env, from: Address, amount: i128);
    fn hand_over(env: Env, to: Address, amount: i128);
}

#[contracttype]
enum Slot {
    Admin,
    Strongbox,
    Saved(Address),
    Notice(Address),
}

#[contracttype]
pub struct Notice {
    pub amount: i128,
    pub due_at: u64,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum DeskError {
    InvalidAmount = 1,
    NoticePending = 2,
    NothingDue = 3,
}

#[contract]
pub struct NoticeDesk;

#[contractimpl]
impl NoticeDesk {
    pub fn __constructor(env: Env, admin: Address, strongbox: Address) {
        env.storage().instance().set(&Slot::Admin, &admin);
        env.storage().instance().set(&Slot::Strongbox, &strongbox);
    }

    pub fn save(env: Env, saver: Address, amount: i128) -> Result<(), DeskError> {
        saver.require_auth();
        if amount <= 0 {
            return Err(DeskError::InvalidAmount);
        }
        strongbox(&env).take_in(&saver, &amount);
        env.storage().persistent().set(&Slot::Saved(saver.clone()), &(saved(&env, &saver) + amount));
        Ok(())
    }

    pub fn give_notice(env: Env, saver: Address, amount: i128) -> Result<(), DeskError> {
        saver.require_auth();
        let saved = saved(&env, &saver);
        if amount <= 0 || amount > saved {
            return Err(DeskError::InvalidAmount);
        }
        if env.storage().persistent().has(&Slot::Notice(saver.clone())) {
            return Err(DeskError::NoticePending);
        }
        env.storage().persistent().set(&Slot::Saved(saver.clone()), &(saved - amount));
        let notice = Notice { amount, due_at: env.ledger().timestamp().saturating_add(NOTICE) };
        env.storage().persistent().set(&Slot::Notice(saver), &notice);
        Ok(())
    }

    pub fn collect(env: Env, saver: Address) -> Result<(), DeskError> {
        saver.require_auth();
        let slot = Slot::Notice(saver.clone());
        let notice: Option<Notice> = env.storage().persistent().get(&slot);
        let notice = notice.filter(|notice| notice.due_at <= env.ledger().timestamp()).ok_or(DeskError::NothingDue)?;
        env.storage().persistent().remove(&slot);
        let fee = notice.amount / FEE_DIVISOR;
        // The bug: the fee is paid on top of the savings, and so out of those of whoever leaves last.
        let payout = if cfg!(feature = "fixed") { notice.amount - fee } else { notice.amount };
        strongbox(&env).hand_over(&env.storage().instance().get(&Slot::Admin).unwrap(), &fee);
        strongbox(&env).hand_over(&saver, &payout);
        Ok(())
    }
}

fn strongbox(env: &Env) -> StrongboxClient<'_> {
    StrongboxClient::new(env, &env.storage().instance().get(&Slot::Strongbox).unwrap())
}

fn saved(env: &Env, saver: &Address) -> i128 {
    env.storage().persistent().get(&Slot::Saved(saver.clone())).unwrap_or(0)
}
